# Everyday English, as comma-separated phrases. Contractions are written out ("it is", "do not").
# Objects, rooms and colours are in the vocabulary. The longest phrase that fits wins.

roles:
  break: but, though, although, however, because, then, so, otherwise
  and: and
  or: or, nor
  not: >-
    not, never, neither, except, except for, without, anything but, anywhere but, everywhere but,
    other than, instead of, rather than, nowhere, apart from, any colour but, any color but, non,
    avoid, skip, forget, ignore, doubt, would not say, no longer, unlikely, rule out, no need to,
    nothing
  "no": no, nah, nope
  correction: >-
    no wait, wait no, wait, actually, i mean, i meant, sorry, or rather, rather, scratch that,
    make that, correction, oops, hang on, hold on, on second thought, on second thoughts,
    my mistake, my bad, never mind, nevermind, no sorry, instead, forget that, strike that, but now,
    more like, moved it, moved them, change of plan, i lied, but today, but this time, but the rest,
    but mostly, painted it, repainted
  unsure: >-
    not know, not sure, not certain, not really sure, not quite sure, not too sure,
    not entirely sure, not really know, not remember, not recall, not tell, not really tell,
    not say, no idea, no clue, not a clue, not the faintest, dunno, idk, unsure, uncertain,
    who knows, forgot, i forget, hard to say, hard to tell, beats me, not care, not matter,
    no way to tell, no way to know, no way of knowing, not make it out, not the foggiest,
    too dark to, too blurry
  # Rules out what came just before.
  refusal: >-
    not there, not in there, nothing there, no luck, is wrong, is the wrong, is theirs, is not it,
    is not mine, is empty, was empty, is a dead end, is blocked
  # The rest of the clause is about the speaker, the past, another thing, or what to do afterwards.
  digression: >-
    i am in, i am at, i am on, i am sitting, we are in, you are in, used to be, theirs is, checked,
    searched, already tried, i tried, i looked, have looked, already looked, bring it to,
    bring them to, take it to, take them to, carry it to, and put, and leave, and place, then put
  if: if, whether, unless
  # The landmark comes next.
  near: >-
    near, near to, nearest, nearest to, next to, beside, besides, by, close to, closest to,
    close by, nearby, not far from, not too far from, on, upon, onto, on top of, atop, under,
    underneath, beneath, below, above, over, behind, in front of, opposite, across from, facing,
    against, around, between, alongside, adjacent to, at, left of, right of, to the left of,
    to the right of, on the left of, on the right of, left side of, right side of, at the foot of,
    at the end of, outside, off, left hand side of, right hand side of, at the back of
  in: in, inside, into, within, in to, enter
  to: to, towards, toward, up to, over to
  from: from
  # What follows is on the way, or describes something else.
  aside: >-
    with, of, down, along, past, through, across, via, out of, leave the, exit, after, before,
    until, like, containing, holding, has, that has, which has, away from, far from, than,
    moved it from, took it from, matches, matching, same as, across the hall from,
    across the corridor from, down the hall from
  article: the, my, our, your, his, her, their, that, this, these, those
  indefinite: a, an, some, any, another
  pronoun: >-
    it, one, ones, mine, them, thing, something, anything, object, item, stuff, theirs, yours, hers,
    ours
  seek: >-
    find, get, bring, fetch, grab, locate, look for, looking for, search for, searching for, seek,
    show, need, want, where, lost, misplaced, seen, see, spot, take, pick up, hunt for, track down,
    turn on, turn off, switch on, switch off, check, check on, try, go, head, walk, navigate,
    approach, retrieve, collect, give, hand, pass, would like, am after, for, leave, put, look,
    search, lead, guide, reach, move, drive, come, visit, inspect, look at, i am in need of, wonder,
    carry, deliver, hunt down, wants, needs, tell me, find out, dig out
  adjective: >-
    big, large, small, little, tiny, huge, tall, short, long, wide, narrow, thin, thick, low, high,
    old, new, round, square, flat, light, dark, bright, pale, deep, shiny, matte, dull, plain,
    wooden, metal, plastic, leather, ceramic, steel, cardboard, favourite, favorite, spare, other,
    main, first, second, third, last, next, same, different, usual, empty, full, dirty, clean,
    broken, striped, spotted, coloured, colored, fluffy, soft, heavy, nice, good, lovely, missing,
    compact, medium, sized, upstairs, downstairs, own, best, two, three, damn, stupid, bloody, ish,
    dead, whole, entire, electric, far
  # Nouns that are neither a goal nor a landmark.
  nowhere: >-
    floor, ground, wall, corner, middle, centre, center, end, side, top, bottom, edge, front, room,
    area, house, home, building, flat, apartment, place, way, doorway, junction, direction, colour,
    color, shade, time, moment, bit, sec, minute, chance, favour, favor, idea, question, job, task,
    problem, hurry, day, week, morning, evening, luck, weather
  filler: >-
    i, me, we, us, you, he, she, they, there, here, is, are, am, was, were, be, been, being, do,
    does, did, have, had, can, could, will, would, should, shall, may, might, must, what, which,
    who, when, why, how, as, up, out, about, just, very, really, quite, fairly, pretty, kind of,
    sort of, kinda, sorta, please, pls, plz, thanks, thank you, cheers, hello, hi, hey,
    good morning, good evening, good afternoon, bye, robot, buddy, mate, um, uh, er, erm, hmm, oh,
    ah, well, ok, okay, now, right now, right away, again, too, also, still, already, today,
    tonight, yesterday, earlier, last night, this morning, asap, quick, fast, soon, somewhere,
    anywhere, maybe, perhaps, probably, possibly, definitely, think, guess, believe, reckon,
    suppose, remember, know, tell, say, said, help, let, stop, start, keep, turn, bear, veer, make,
    use, uses, sits, stands, lies, belongs, bought, gave, got, kept, brought, saw, went,
    forgot about, if i remember right, if i remember correctly, if i remember rightly,
    if i recall correctly, if i am not mistaken, if you can, if you could, if possible,
    do me a favour, do me a favor, pair of, set of, piece of, have a look, take a look, all right,
    alright, no problem, no worries, no doubt, no rush, of course, for me, for sure, yes, yeah, yep,
    yup, sure, correct, wrong, exactly, mostly, all, only, even, more, most, much, whatever, test,
    back to me, gone, be right back, why not, why do not, usually, always, normally, often, thx, ty,
    kindly, would you mind, tomorrow, later, somehow, ever, sit, watch, well done, great job,
    good job
  # Names that would otherwise be read as several words with jobs of their own.
  word: >-
    watering can, soda can, tin can, oil can, light switch, light bulb, night light, first aid,
    hand dryer, hair dryer, hand soap, test tube, flat iron, hard drive, flash drive, tape measure,
    orange juice, ice cream, green tea, red wine, white wine, wine glass, top hat, power bank

turns:
  ahead: >-
    ahead, straight, straight on, straight ahead, forward, forwards, onward, onwards,
    in front of you, right in front of you, before you, the way you are facing, same direction,
    dead ahead, up ahead, the right way, the right direction, 12 oclock, the same way
  left: left, leftward, leftwards, left hand, lefthand, 9 oclock
  right: right, rightward, rightwards, right hand, righthand, 3 oclock
  back: >-
    back, behind you, backward, backwards, turn around, turn round, turn back, other way, wrong way,
    opposite direction, opposite way, other direction, u turn, way you came, reverse, about face,
    passed it, gone past it, went past it, walked past it, gone too far, retrace, 6 oclock, a 180,
    180 degrees, wrong direction, is the wrong way, backtrack, spin around, where you came from,
    overshot
# These mean ahead unless a turn follows: "keep going", but "keep going left".
onwards: keep going, carry on, continue, keep walking, keep moving, go on, keep on, further, farther, down the, follow

# Ways to name a room that are no synonyms of it. "Their" stands for any owner: "my son's room".
room paraphrases:
  bedroom: my room, his room, her room, their room, our room, i sleep, we sleep, you sleep
  kitchen: i cook, we cook, you cook
  living room: watch tv, watch television
  dining room: i eat, we eat, you eat
  bathroom: in the loo, in the toilet, in the lavatory, in the wc, i shower, we shower

# Words that decide how their neighbours are read.
cues:
  # "Left", "right" and "back" are directions only in some company.
  always before a direction: turn, your, bear, veer
  before a direction: >-
    go, head, the, a, to, on, keep, hang, take, first, second, third, next, not, then, sharp, hard,
    going, look, slightly, and, or, mean, wait, actually, sorry, no, maybe, probably, think, guess,
    try, just, walk, move, turning, immediate, um, uh, ok, okay, please, swing, swerve, heading,
    step, stay, peel
  after an emphasis: it, behind, ahead, there, here, through, past, back, next, by, beside
  after no direction: >-
    it, them, my, mine, one, there, here, behind, ahead, next, by, beside, in, on, under, near,
    through, past, back, up, down, where, over, around, across, straight, the, a, inside, colour,
    color, room, thing, after, before, at, outside, opposite
  after an opening right: so, ok, okay, now, well, go, turn, take, head, you, it
  # Beside a yes or a no, "right" means "correct" unless one of these is there too.
  right is a side: your, turn, on, to
  before no way back: the, it, come, bring
  # In a goal, what follows these is wanted, whatever else is mentioned.
  fetching: >-
    find, get, bring, fetch, grab, locate, look for, looking for, search for, where, retrieve,
    track down, pick up
  # Failing those, what follows these.
  wanting: >-
    need, needs, want, wants, would like, am after, lost, misplaced, missing, seen, see, spot, seek,
    searching for, hunt for, hunt down, for
  picking up: pick up, grab, get, fetch, bring, take, collect
  # A goal that opens with a story often opens with one of these.
  people and pets: >-
    daughter, son, child, children, kid, kids, baby, toddler, wife, husband, partner, girlfriend,
    boyfriend, mother, father, mum, mom, dad, parents, sister, brother, grandma, grandpa, granny,
    grandmother, grandfather, grandson, granddaughter, aunt, uncle, niece, nephew, cousin, friend,
    friends, neighbour, neighbor, guest, guests, visitor, visitors, boss, manager, colleague,
    coworker, client, customer, flatmate, roommate, cleaner, plumber, doctor, teacher, team, boy,
    girl, man, woman, people, family, dog, cat, puppy, kitten
  # After these, "to the office" is where the thing should end up, not where it is.
  delivering: bring, take, carry, move, deliver
  finding: find, see, seen, locate, spot
  # A denial reaches past these: "I don't think it is red".
  reporting: think, believe, reckon, leave, put, keep, kept, doubt, would not say, say, said, never
  new statement: is, was, are, i
  verbs after a name: left, bought, gave, brought, uses, use, lost, put, has, had, got
  # Before these, "'s" means "is" and marks no owner.
  after is: >-
    in, on, at, by, under, near, next, behind, not, a, an, the, my, gone, missing, lost, dead, been,
    got, probably, somewhere, still, empty
  colours that are also things: orange, lemon, lime, chocolate, mustard
  places that have a colour: room, wall, floor

# These lead from one goal to the next.
in sequence: >-
  then, after that, afterwards, after which, followed by, and finally, lastly, and next, and last

# Places to keep away from. `before` holds patterns.
avoiding:
  before:
    - (stay|keep|steer)(s|ing)?( well| far)? (away from|out of|clear of|off)
    - (do not|never|must not|not to|not|without|avoid|avoiding|no)( ever)? (go|going|walk|walking|step|stepping|pass|passing|get|getting|cut|cutting)( anywhere| too)? (near to|near|close to|into|inside|in|through|onto|on|over|across|past|to)
    - (do not|never|must not|not to|without|avoid|avoiding|no) (enter|entering|approach|approaching|touch|touching|cross|crossing|disturb|disturbing)
    - avoid|avoiding|watch out for|beware of
  after: off limits, out of bounds, forbidden
  ends: while, whilst, since, during, en
  # The robot keeps clear of these anyway.
  no places: obstacle, obstacles, collision, collisions, crashing, bumping, wall, walls, furniture

# Also shorthand, and slips that the dictionary takes for words.
contractions:
  {cant: can not, cannot: can not, wont: will not, dont: do not, doesnt: does not, didnt: did not,
   isnt: is not, arent: are not, wasnt: was not, aint: is not, couldnt: could not, havent: have not,
   shouldnt: should not, wouldnt: would not, its: it is, thats: that is, wheres: where is,
   theres: there is, mines: mine is, im: i am, ive: i have, id: i would, youre: you are,
   youve: you have, u: you, ur: your, teh: the, nxt: next, lol: "", blu: blue, dinning: dining,
   rm: room, conf: conference, strait: straight, fwd: forward, hasnt: has not,
   werent: were not, lemme: let me, gimme: give me, nvm: never mind, prob: probably, whit: white}

# A clause is a yes or a no only if a pattern matches all of it, once `padding` is taken out.
verdicts:
  padding: >-
    um, uh, er, erm, hmm, oh, ah, well, ok, okay, sorry, please, thanks, thank you, cheers, really,
    actually, i am afraid, afraid, i think, i believe, i am sure, i am pretty sure, pretty sure,
    quite, at all, very, just, robot, buddy, mate, for sure, then, wait, i mean, unfortunately,
    sadly, well done, great job, good job, i said
  "yes":
    - (yes|yeah|yea|yep|yup|yeh|yah|aye|affirmative)( .*)?
    - y|ya|sure|sure is|correct|right|exactly|absolutely|definitely|certainly|indeed|precisely|bingo|perfect|true|confirmed|spot on|of course|you bet|that will do|uh huh|mhm|i (think|believe) so|👍|✅
    - (that|this|it|there it) (is|looks|must be|would be|will be|has to be)( definitely| exactly| indeed| certainly)?( like)?( it| mine| the one| the right one| right| correct| the correct one| my (?!old|other|spare|fault|mistake|guess|question|problem)\w+( \w+)?| (the one|what) i (asked for|want|wanted|meant|mean|need|am looking for|was looking for))
    - (there )?it is|(that|this)( is the)? one|the right one|looks (good|right|like it|correct)|you are (right|correct)|there you go
    - exactly what i (want|wanted|meant|need|needed|asked for)|no doubt about it|(without a|no) doubt
    - (you )?(have )?(got|found|nailed) it
  "no":
    - (that|this|it) is (someone|somebody) theirs  # "Else's" is read as an owner.
    - (nope|nah|naw|negative)( .*)?
    - no( (no|it|that|this|mine|my|the|i|not|wrong|keep|try|look|go|in|next|near|by)( .*)?| way| chance)?
    - n|nay|wrong|incorrect|false|never|uh uh|nuh uh|👎|❌|keep (looking|searching)|try (again|(another|the other|a different)( one)?)|i do not think so|do not think so|i doubt it
    - not even close|(i have )?never seen (that|it|this)( one)?( before)?
    - (i do not think )(that|this|it) is (it|mine|the one|right|the right one)
    - ((that|this|it)( one)? (is|does) )?((definitely|absolutely|certainly|of course) )?not( look)?( like)?( it| mine| that| this| that one| this one| the one| the right one| right| correct| exactly| my \w+( \w+)?| the one i .*| what i .*)?
    - ((that|this|it) is |you (have )?(got|found) )?(the |a )?(wrong|different|other|another)( \w+)?|(that|this|it) is (incorrect|someone elses?|somebody elses?)( \w+)?
  # With any of these, the person has not made up their mind.
  doubt: >-
    maybe, perhaps, possibly, might, could be, yes and no, yes or no, not necessarily, depends,
    yeah right, if, not see it
  # A clause that opens with one of these may go on to a second verdict: "yeah no".
  openers: yes, yeah, yep, yup, no, nope, nah
  # These take back whatever was said before them.
  withdrawals: >-
    wait, no wait, wait no, hang on, hold on, scratch that, make that, forget that, strike that
  # A yes before these only acknowledged the question.
  stalling: >-
    let me check, let me see, let me look, let me think, give me a, one sec, one moment, a minute,
    i will check
  # After "but", these undo a yes.
  objection: >-
    mine, not, wrong, other, another, different, theirs, i want, i wanted, i meant, i need, i asked

# Replies to a proposal, such as searching elsewhere. They are tried on the whole answer, in this order.
consents:
  - [true, '^(yes|yeah|yep|sure)\b|\bdo not (give up|stop)\b']
  - [false, '\b(do not|never mind|forget (about )?it|leave it|give up|no need|not necessary|not now|stop|cancel|enough|come back)\b']
  - [true, '\b(go (on|ahead|for it)|carry on|continue|keep (looking|searching|going)|why not|please do|do it|good idea|sounds good|if you (would|could|like))\b']
  - [true, '\b(try|check|look in|search)\b|^(ok|okay|alright|all right|fine|please)\b(?!.*\bno\b)']
