# Everyday English, as comma-separated phrases. Contractions are written out ("it is", "do not").
# Objects, rooms and colours are in the vocabulary. The longest phrase that fits wins.

roles:
  break: but, though, although, however, because, then, so, otherwise
  and: and
  or: or, nor
  not: >-
    not, never, neither, except, except for, without, anything but, anywhere but, everywhere but,
    other than, instead of, rather than, nowhere, apart from, any colour but, any color but, non,
    avoid, skip, forget, ignore
  "no": "no"
  correction: >-
    no wait, wait no, wait, actually, i mean, i meant, sorry, or rather, rather, scratch that,
    make that, correction, oops, hang on, hold on, on second thought, on second thoughts, my mistake,
    my bad, never mind, nevermind, no sorry, instead, forget that, strike that
  unsure: >-
    not know, not sure, not certain, not really sure, not quite sure, not too sure, not entirely sure,
    not really know, not remember, not recall, not tell, not really tell, not say, no idea, no clue,
    not a clue, not the faintest, dunno, idk, unsure, uncertain, who knows, forgot, i forget,
    hard to say, hard to tell, beats me, not see it, not care, not matter
  if: if, whether, unless
  # The landmark comes next.
  near: >-
    near, near to, nearest, nearest to, next to, beside, besides, by, close to, closest to, close by,
    nearby, not far from, not too far from, on, upon, onto, on top of, atop, under, underneath,
    beneath, below, above, over, behind, in front of, opposite, across from, facing, against, around,
    between, alongside, adjacent to, at, left of, right of, to the left of, to the right of,
    on the left of, on the right of, left side of, right side of, at the foot of, at the end of,
    outside, off
  in: in, inside, into, within, in to, enter
  to: to, towards, toward, up to, over to
  from: from
  # What follows is on the way, or describes something else.
  aside: >-
    with, of, down, along, past, through, across, via, out of, leave the, exit, after, before, until,
    like, containing, holding, has, that has, which has, away from, far from, than
  article: the, my, our, your, his, her, their, that, this, these, those
  indefinite: a, an, some, any, another
  pronoun: it, one, ones, mine, them, thing, something, anything, object, item, stuff
  seek: >-
    find, get, bring, fetch, grab, locate, look for, looking for, search for, searching for, seek,
    show, need, want, where, lost, misplaced, seen, see, spot, take, pick up, hunt for, track down,
    turn on, turn off, switch on, switch off, check, check on, try, go, head, walk, navigate, approach,
    retrieve, collect, give, hand, pass, would like, am after, for, leave, put, look, search, lead,
    guide, reach, move, drive, come, visit, inspect, look at
  adjective: >-
    big, large, small, little, tiny, huge, tall, short, long, wide, narrow, thin, thick, low, high,
    old, new, round, square, flat, light, dark, bright, pale, deep, shiny, matte, dull, plain,
    wooden, metal, plastic, leather, ceramic, steel, cardboard, favourite, favorite, spare, other,
    main, first, second, third, last, next, same, different, usual, empty, full, dirty, clean,
    broken, striped, spotted, coloured, colored, fluffy, soft, heavy, nice, good, lovely, missing,
    compact, medium, sized, upstairs, downstairs, own, best, two, three, damn, stupid, bloody, ish
  # Nouns that are neither a goal nor a landmark.
  nowhere: >-
    floor, ground, wall, corner, middle, centre, center, end, side, top, bottom, edge, front, room,
    area, house, home, building, flat, apartment, place, way, doorway, junction, direction, colour,
    color, shade, time, moment, bit, left hand, right hand
  filler: >-
    i, me, we, us, you, he, she, they, there, here, is, are, am, was, were, be, been, being, do, does,
    did, have, had, can, could, will, would, should, shall, may, might, must, what, which, who, when,
    why, how, as, up, out, about, just, very, really, quite, fairly, pretty, kind of, sort of, kinda,
    sorta, please, pls, plz, thanks, thank you, cheers, hello, hi, hey, good morning, good evening,
    good afternoon, bye, robot, buddy, mate, um, uh, er, erm, hmm, oh, ah, well, ok, okay, now,
    right now, right away, again, too, also, still, already, today, tonight, yesterday, earlier,
    last night, this morning, asap, quick, fast, soon, somewhere, anywhere, maybe, perhaps, probably,
    possibly, definitely, think, guess, believe, reckon, suppose, remember, know, tell, say, said,
    help, let, stop, start, keep, turn, bear, veer, make, use, uses, sits, stands, lies, belongs,
    bought, gave, got, kept, brought, saw, went, forgot about, if i remember right,
    if i remember correctly, if i remember rightly, if i recall correctly, if i am not mistaken,
    if you can, if you could, if possible, do me a favour, do me a favor, pair of, set of, piece of,
    have a look, take a look, all right, alright, no problem, no worries, no doubt, no rush,
    of course, for me, for sure, yes, yeah, yep, yup, nope, nah, sure, correct, wrong, exactly,
    mostly, all, only, even, more, most, much, nothing, whatever, test, back to me
  # Names that would otherwise be read as several words with jobs of their own.
  word: >-
    watering can, soda can, tin can, oil can, light switch, light bulb, night light, first aid,
    hand dryer, hair dryer, hand soap, test tube, flat iron, hard drive, flash drive, tape measure,
    orange juice, ice cream, green tea, red wine, white wine, wine glass, top hat, power bank

turns:
  ahead: >-
    ahead, straight, straight on, straight ahead, forward, forwards, onward, onwards, in front of you,
    right in front of you, before you, the way you are facing, same direction, dead ahead, up ahead
  left: left, leftward, leftwards
  right: right, rightward, rightwards
  back: >-
    back, behind you, backward, backwards, turn around, turn round, turn back, other way, wrong way,
    opposite direction, opposite way, other direction, u turn, way you came, reverse, about face,
    passed it, gone past it, went past it, walked past it, gone too far, retrace
# These mean ahead unless a turn follows: "keep going", but "keep going left".
onwards: keep going, carry on, continue, keep walking, keep moving, go on, keep on, further, farther, down the, follow

# "Left" and "right" are directions after these words, and are not before those.
before a direction: turn, go, bear, head, veer, your, the, a, to, on, keep, hang, take, first, second, third, next, not, then, sharp, hard, going, look, slightly, and, or, mean, wait, actually, sorry
after no direction: it, them, my, mine, one, there, here, behind, ahead, next, by, beside, in, on, under, near, through, past, back, up, down, where, over, around, across, straight, the, a, inside

contractions:
  {cant: can not, cannot: can not, wont: will not, dont: do not, doesnt: does not, didnt: did not,
   isnt: is not, arent: are not, wasnt: was not, aint: is not, couldnt: could not, havent: have not,
   shouldnt: should not, wouldnt: would not, its: it is, thats: that is, wheres: where is,
   theres: there is, mines: mine is, im: i am, ive: i have, id: i would, youre: you are,
   youve: you have, u: you, ur: your, teh: the, nxt: next, lol: ""}

# A clause is a yes or a no only if a pattern matches all of it, once `padding` is taken out.
verdicts:
  padding: >-
    um, uh, er, erm, hmm, oh, ah, well, ok, okay, sorry, please, thanks, thank you, cheers, really,
    actually, i am afraid, afraid, i think, i believe, i am sure, i am pretty sure, pretty sure,
    quite, at all, very, just, robot, buddy, mate, for sure, then, wait, i mean, unfortunately, sadly
  "yes":
    - (yes|yeah|yea|yep|yup|yeh|yah|aye|affirmative)( .*)?
    - y|ya|sure|sure is|correct|right|exactly|absolutely|definitely|certainly|indeed|precisely|bingo|perfect|true|confirmed|spot on|of course|uh huh|mhm|so|👍|✅
    - (that|this|it|there it) (is|looks|must be|would be|will be|has to be)( definitely| exactly| indeed| certainly)?( like)?( it| mine| the one| the right one| right| correct| the correct one| my \w+( \w+)?| the one i (want|wanted|meant|mean|need|am looking for|was looking for))
    - (there )?it is|(that|this)( is the)? one|the right one|looks (right|like it|correct)|you are (right|correct)|there you go
    - (you )?(have )?(got|found|nailed) it
  "no":
    - (nope|nah|naw|negative)( .*)?
    - no( (no|it|that|this|mine|my|the|i|not|wrong|keep|try|way|chance|look|go|in|next|near|by)( .*)?)?
    - n|nay|wrong|incorrect|false|never|uh uh|nuh uh|👎|❌|keep (looking|searching)|try (again|another one|another)|i do not think so|do not think so|i doubt it
    - (i do not think )(that|this|it) is (it|mine|the one|right|the right one)
    - ((that|this|it)( one)? (is|does) )?((definitely|absolutely|certainly|of course) )?not( look)?( like)?( it| mine| that| this| that one| this one| the one| the right one| right| correct| exactly| my \w+( \w+)?| the one i .*| what i .*)?
    - ((that|this|it) is |you (have )?(got|found) )?(the |a )?(wrong|different|other|another)( \w+)?|(that|this|it) is (incorrect|someone else|somebody else)( \w+)?
  # With any of these, the person has not made up their mind.
  doubt: maybe, perhaps, possibly, might, could be, yes and no, yes or no, not necessarily, depends, yeah right, if
