# The simulated person's wordings. One of each list is drawn for an answer.
appearance:
  - "It's the {colour} one."
  - "It's {colour}, and {look}."
  - "Mine is {colour}."
  - "A {colour} one, {look}."
  - "I'm after the {colour} {category}."
  - "{colour}, if I remember right."
  - "Look for something {colour} and {look}."
region:
  - "It's in the {room}, near the {near}."
  - "In the {room}, close to the {near}."
  - "Try the {room}. It should be by the {near}."
  - "I left it in the {room}, not far from the {near}."
  - "Near the {near}, in the {room}."
  - "The {room}. Have a look around the {near}."
bare region:
  - "It's in the {room}."
  - "Try the {room}."
route:
  ahead: ["Keep going straight.", "Straight ahead.", "Carry on the way you're facing."]
  left: ["Turn left.", "Head off to your left.", "Go left from here."]
  right: ["Turn right.", "Head off to your right.", "Bear right from where you are."]
  back: ["Turn around.", "It's back behind you.", "You need to go the other way."]
doorway:
  ahead: ["Go through the doorway in front of you.", "Take the door straight ahead."]
  left: ["Take the door on your left.", "Go through the doorway to the left."]
  right: ["Take the door on your right.", "Go through the doorway to the right."]
  back: ["Go through the door behind you.", "Turn around and take that doorway."]
"yes": ["Yes.", "Yes, that's the one.", "That's it!", "Yep, that's mine.", "Correct."]
"no": ["No.", "No, not that one.", "That's not it.", "Nope, a different one.", "That isn't mine."]
cannot tell: ["I can't tell.", "I can't tell which one you mean.", "I can't tell from here."]
unknown: ["I don't know.", "No idea, sorry.", "I'm not sure.", "I can't remember."]
