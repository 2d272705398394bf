# What people put where.
#
# rooms: for each type of room, groups in the order in which they claim space.
#   piece: from catalogue.yaml. count: the least and the most tries. at: wall (default) or centre.
#   with: companions that stand beside, before (facing it, this many metres off) or around it.
#   top: something that always stands on it. per_m2: one group for each this much floor, if more.
# loose: things that lie about. spots: what they stand on. rooms: where; any room if absent.

rooms:
  living room:
    - {piece: sofa, count: [1, 2], with: [{piece: coffee table, before: 0.45}]}
    - {piece: tv stand, top: tv}
    - {piece: armchair, count: [1, 2]}
    - {piece: bookshelf, count: [0, 1]}
    - {piece: dresser, count: [0, 1]}
    - {piece: nightstand}
    - {piece: piano, count: [-3, 1]}
    - {piece: floor lamp, count: [0, 1]}
    - {piece: plant, count: [1, 2]}
    - {piece: rug, at: centre}
  bedroom:
    - {piece: bed, with: [{piece: nightstand, beside: 2}]}
    - {piece: wardrobe}
    - {piece: desk, count: [0, 1], with: [{piece: office chair, before: 0.02}]}
    - {piece: dresser, count: [0, 1]}
    - {piece: armchair, count: [-1, 1]}
  kitchen:
    - {piece: kitchen sink, with: [{piece: counter, beside: 2}]}
    - {piece: stove, with: [{piece: counter, beside: 1}]}
    - {piece: fridge}
    - {piece: counter, count: [0, 1]}
    - {piece: table, with: [{piece: stool, beside: 1}]}
  dining room:
    - {piece: table, at: centre, with: [{piece: chair, around: 4}]}
    - {piece: dresser}
    - {piece: plant, count: [0, 1]}
  bathroom:
    - {piece: toilet}
    - {piece: sink}
    - {piece: bathtub}
    - {piece: toilet brush}
  office:
    - {piece: desk, at: centre, count: [0, 0], per_m2: 22, with: [{piece: office chair, before: 0.02}]}
    - {piece: desk, top: computer, with: [{piece: office chair, before: 0.02}]}
    - {piece: desk, count: [0, 1], per_m2: 25, with: [{piece: office chair, before: 0.02}]}
    - {piece: bookshelf}
    - {piece: cabinet, count: [1, 2]}
    - {piece: plant, count: [0, 1]}
  hallway:
    - {piece: bench, count: [0, 1]}
    - {piece: plant, count: [0, 1]}
  laundry room:
    - {piece: washing machine, count: [1, 2]}
    - {piece: sink, count: [0, 1]}
    - {piece: basket}
    - {piece: cabinet}
  storage room:
    - {piece: bookshelf, count: [2, 3]}
    - {piece: cabinet}
    - {piece: box, count: [1, 2]}
  meeting room:
    - {piece: table, at: centre, with: [{piece: office chair, around: 4}]}
    - {piece: whiteboard}
    - {piece: tv stand, top: tv}
    - {piece: cabinet}
  lobby:
    - {piece: desk, top: computer, with: [{piece: office chair, before: 0.02}]}
    - {piece: sofa, count: [1, 2], with: [{piece: coffee table, before: 0.45}]}
    - {piece: armchair, count: [1, 2]}
    - {piece: plant, count: [1, 3]}

# Every office floor has a few of these.
office fixtures: [water dispenser, printer, trash can, fire extinguisher]

loose:
  laptop: {spots: [desk, table, coffee table, bed, dresser]}
  printer: {spots: [desk, cabinet, dresser], rooms: [office, bedroom, storage room, lobby, living room]}
  telephone: {spots: [desk, nightstand, dresser, cabinet]}
  lamp: {spots: [nightstand, desk, dresser, cabinet]}
  vase: {spots: [table, dresser, coffee table, nightstand, cabinet, floor]}
  pillow: {spots: [bed, sofa, bench]}
  trash can: {spots: [floor]}
  box: {spots: [floor]}
  basket: {spots: [floor], rooms: [bedroom, bathroom, laundry room, storage room, kitchen, living room]}
  backpack: {spots: [floor, floor, bed, bench], rooms: [bedroom, living room, office, hallway, lobby, meeting room, dining room, kitchen]}
  handbag: {spots: [table, dresser, bed, desk, coffee table, bench]}
  briefcase: {spots: [floor, desk], rooms: [bedroom, living room, office, hallway, lobby, meeting room]}
  suitcase: {spots: [floor], rooms: [bedroom, storage room, hallway, lobby, living room, office]}
  umbrella: {spots: [floor], rooms: [hallway, lobby, living room, office, storage room, bedroom, laundry room]}
  shoes: {spots: [floor], rooms: [hallway, bedroom, living room, laundry room, lobby]}
  hat: {spots: [bed, dresser, table, desk, coffee table, bench]}
  helmet: {spots: [floor, dresser, desk, table, cabinet], rooms: [bedroom, living room, office, hallway, storage room, kitchen]}
  ball: {spots: [floor], rooms: [bedroom, living room, hallway, storage room, office]}
  teddy bear: {spots: [bed, sofa, dresser, floor], rooms: [bedroom, living room]}
  guitar: {spots: [floor], rooms: [bedroom, living room, office, storage room]}
  fan: {spots: [desk, dresser, nightstand, cabinet, table]}
  speaker: {spots: [floor, dresser, desk], rooms: [living room, bedroom, office, meeting room, dining room]}
  radio: {spots: [dresser, desk, nightstand, table, cabinet, counter]}
  bean bag: {spots: [floor], rooms: [living room, bedroom, lobby, office]}
  stool: {spots: [floor], rooms: [kitchen, living room, bedroom, storage room, bathroom, office]}
  fire extinguisher: {spots: [floor], rooms: [hallway, kitchen, lobby, storage room, laundry room, living room]}
  water dispenser: {spots: [floor], rooms: [kitchen, hallway, lobby, office]}
  kettle: {spots: [counter, table, desk], rooms: [kitchen, dining room, office, meeting room]}
  toaster: {spots: [counter, table], rooms: [kitchen, dining room]}
  microwave: {spots: [counter, table], rooms: [kitchen]}
  coffee maker: {spots: [counter, table, cabinet], rooms: [kitchen, dining room, office, meeting room]}
  pot: {spots: [counter, table], rooms: [kitchen, dining room]}
  bowl: {spots: [table, coffee table, counter, dresser], rooms: [kitchen, dining room, living room, lobby]}
  bottle: {spots: [table, counter, desk, coffee table, nightstand]}
  mug: {spots: [table, desk, coffee table, nightstand]}
