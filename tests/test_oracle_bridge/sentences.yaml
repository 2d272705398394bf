# Model-written sentences with model-labelled readings. Only the fields given are checked.
goal:
  "Could you fetch my back pack from the study, please?": {category: backpack, room: office}
  "I can't find my keys": {category: keys, excluded: []}
  "where's the telly": {category: tv}
  "wheres my gray rucksack": {category: backpack, colour: grey}
  "find the blue mug, no wait, the kettle": {category: kettle}
  "find the red mug, I mean the blue one": {category: mug, colour: blue}
  "get the laptop, but not the black one": {category: laptop, colour: null, excluded: [black]}
  "not the blue vase, the green vase": {category: vase, colour: green, excluded: [blue]}
  "find the lamp next to the red sofa": {category: lamp, colour: null, near: sofa}
  "the laptop sitting on the kitchen table": {category: laptop, room: kitchen, near: table}
  "Go to the sofa and pick up the teddy": {category: teddy bear, near: sofa}
  "go to the fridge": {category: fridge, near: null}
  "Walk down the hallway into the bedroom and turn off the lamp": {category: lamp, room: bedroom}
  "In the blue bedroom, find a pillow": {category: pillow, room: bedroom, colour: null}
  "on the desk in the office there is a stapler, bring it": {category: stapler, near: desk, room: office}
  "I need a phone charger": {category: phone charger}
  "look for the HDMI cable": {category: hdmi cable}
  "find the cable": {category: cable}
  "find the mouse": {category: mouse}
  "find my shiny new saxophone": {category: saxophone}
  "find the mug Sam bought": {category: mug}
  "bring me an orange": {category: orange, colour: null}
  "bring me an orange helmet": {category: helmet, colour: orange}
  "fnid the yelow umbrela in the kitchn": {category: umbrella, colour: yellow, room: kitchen}
  "get the chiar": {category: chair}
  "find a pair of shoes": {category: shoes}
  "find the boxes": {category: box}
  "grab a bottle of water": {category: bottle}
  "find the box that isn't in the bedroom": {category: box, room: null, excluded: [bedroom]}
  "find the mug with the red handle": {category: mug, colour: null}
  "Find my guitar. It's black and it's in the living room.": {category: guitar, colour: black, room: living room}
  "find the coffee table": {category: coffee table}
  "the watering can by the window": {category: watering can, near: window}
  "find the light switch": {category: light switch}
  "find the trash can": {category: trash can}
  "have you seen my wallet?": {category: wallet}
  "ｆｉｎｄ ａ ｌａｐｔｏｐ": {category: laptop}
  "laptop": {category: laptop}
  "banjo": {category: banjo}
  "<b>find</b> the vase": {category: vase}
  "good morning": {category: null}
  "what time is it?": {category: null}
  "how are you today": {category: null}
  "find it": {category: null}
  "go to the kitchen": {category: null, room: kitchen}
  "qwrtzp": {category: null}
  "???": {category: null}
appearance:
  "Dark blue, with a white logo": {colour: blue}
  "kind of silver": {colour: grey}
  "gren": {colour: green}
  "BLAAACK": {colour: black}
  "it isn’t red": {colour: null, excluded: [red]}
  "neither red nor white": {colour: null, excluded: [red, white]}
  "not red or blue": {colour: null, excluded: [red, blue]}
  "I don't think it's yellow": {colour: null, excluded: [yellow]}
  "red, no, blue": {colour: blue}
  "white... actually black": {colour: black}
  "red or maybe blue": {colour: null}
  "I don't know if it's red": {colour: null, excluded: []}
  "not sure, maybe green": {colour: green, excluded: []}
  "not the blue one its the white one": {colour: white, excluded: [blue]}
  "green, not blue": {colour: green, excluded: [blue]}
  "it's blue and it's on the bed in the spare room": {colour: blue, near: bed, room: bedroom}
  "the one next to the red chair": {colour: null, near: chair}
  "anything but black": {colour: null, excluded: [black]}
  "Red, if I remember right.": {colour: red, turn: null}
region:
  "I left it in the kitchen": {room: kitchen, turn: null}
  "bathrom, by teh sink": {room: bathroom, near: sink}
  "right next to the couch": {near: sofa, turn: null}
  "to the left of the fridge": {near: fridge, turn: null}
  "not far from the bed": {near: bed, excluded: []}
  "not in the kitchen or the bathroom": {room: null, excluded: [kitchen, bathroom]}
  "not the office, try the den": {room: living room, excluded: [office]}
  "kitchen, by the stove. sorry, I meant the dining room": {room: dining room, near: null}
  "the room next to the kitchen": {room: null}
  "in the corner of the bedroom": {room: bedroom, near: null}
  "on top of the chest of drawers": {near: dresser}
  "check the desk": {near: desk}
  "it's not near the tv": {near: null, excluded: [tv]}
  "on the floor in the corridor": {room: hallway, near: null}
  "out in the garage, near the bikes": {room: garage, near: bikes}
  "I didn't leave it in the bedroom": {room: null, excluded: [bedroom]}
  "either the kitchen or the lounge": {room: null}
  "no clue": {room: null, near: null, excluded: []}
route:
  "left": {turn: left}
  "right": {turn: right}
  "rihgt": {turn: right}
  "hang a right": {turn: right}
  "second door on the left": {turn: left, near: null}
  "go through the door on your right": {turn: right}
  "right in front of you": {turn: ahead}
  "go right ahead": {turn: ahead}
  "straight on, then left": {turn: ahead}
  "keep going left": {turn: left}
  "left, no sorry, right": {turn: right}
  "not left, right": {turn: right, excluded: [left]}
  "don't turn left": {turn: null, excluded: [left]}
  "you've gone too far": {turn: back}
  "make a U-turn": {turn: back}
  "go back the way you came": {turn: back}
  "go past the kitchen and turn left": {turn: left, room: null}
  "I left it somewhere": {turn: null}
  "all right, turn left": {turn: left}
  "left or right, I forget": {turn: null}
confirmation:
  "Yes!!": {"yes": true}
  "y": {"yes": true}
  "yesss": {"yes": true}
  "yse": {"yes": true}
  "that's right": {"yes": true, turn: null}
  "you got it": {"yes": true}
  "That's my laptop": {"yes": true}
  "I think so": {"yes": true}
  "yes, no doubt": {"yes": true}
  "no wait, yes": {"yes": true}
  "no... actually yes": {"yes": true}
  "👍": {"yes": true}
  "nooo": {"yes": false}
  "nah": {"yes": false}
  "wrong one": {"yes": false}
  "that's not right": {"yes": false, turn: null}
  "not this one": {"yes": false}
  "I don't think so": {"yes": false}
  "I don't think that's it": {"yes": false}
  "sorry, no": {"yes": false}
  "no sorry": {"yes": false}
  "yes... no wait, that's not mine": {"yes": false}
  "no its the green one": {"yes": false, colour: green, excluded: []}
  "nope, it's behind you": {"yes": false, turn: back}
  "definitely not": {"yes": false}
  "no idea": {"yes": null}
  "I can't tell": {"yes": null}
  "I know nothing": {"yes": null}
  "maybe": {"yes": null}
  "yes and no": {"yes": null}
  "yes, no": {"yes": null}
  "is that it?": {"yes": null}
  "what?": {"yes": null}
  "ok": {"yes": null}
  "yes, wait": {"yes": null}
  "no problem": {"yes": null}
  "not yet": {"yes": null}
  "note": {"yes": null}
  "yesterday it was there": {"yes": null}
  "I can't say yes": {"yes": null}
  "no need to hurry": {"yes": null}
  "no idk": {"yes": null}
  "no instructions": {"yes": null}
  "it's on the right": {"yes": null, turn: right}
  "": {"yes": null}
