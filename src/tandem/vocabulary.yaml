# Canonical names, their synonyms (`also`), and common sense about buildings.
# share: how common it is. size: typical width and height in metres. rooms: where it usually is.
# again: the chance that a building with one such room has another. has: one of these stands in it.
# closes: it has doors or drawers.
# caption: what vision models are asked for, where the name alone would mislead them.

colours:
  black: {share: 16, also: [jet black, ebony, blackish]}
  white: {share: 16, also: [off white, ivory, cream, whitish]}
  grey: {share: 9, also: [gray, silver, silvery, charcoal, metallic, greyish, grayish, slate]}
  red: {share: 11, also: [crimson, scarlet, maroon, burgundy, ruby, reddish]}
  blue: {share: 11, also: [navy, azure, cobalt, cyan, turquoise, indigo, bluish, blueish]}
  green: {share: 10, also: [lime, olive, emerald, mint, teal, greenish]}
  yellow: {share: 9, also: [gold, golden, mustard, lemon, yellowish]}
  brown: {share: 9, also: [tan, beige, chocolate, khaki, bronze, brownish]}
  orange: {share: 3, also: [amber, orangey, orangish]}
  pink: {share: 3, also: [magenta, fuchsia, pinkish]}
  purple: {share: 3, also: [violet, lilac, lavender, mauve, purplish]}

rooms:
  living room: {share: 17, again: 0.4, has: [sofa], also: [livingroom, lounge, sitting room, family room, front room, tv room, den, living area, lounge room, parlour, parlor]}
  bedroom: {share: 22, again: 0.85, has: [bed], also: [bed room, guest room, guestroom, spare room, nursery, master bedroom, kids room, kid room, sleeping room]}
  kitchen: {share: 13, again: 0.1, has: [counter, stove, fridge], also: [kitchenette, break room, breakroom, canteen, galley, kitchen area]}
  bathroom: {share: 9, again: 0.6, has: [toilet, bathtub], also: [bath room, restroom, rest room, washroom, wash room, shower room, powder room, ensuite, en suite]}
  office: {share: 12, again: 0.7, has: [desk], also: [study, home office, workroom, work room, workspace, open plan area]}
  dining room: {share: 6, again: 0.1, has: [table], also: [diningroom, dining area, dining hall, dinner room, cafeteria]}
  hallway: {share: 9, again: 0.7, also: [hall, corridor, passage, passageway, landing, hall way]}
  laundry room: {share: 3, again: 0.1, has: [washing machine], also: [laundry, utility room, washing room]}
  storage room: {share: 3, again: 0.5, also: [storeroom, store room, storage, pantry, supply room, stockroom, box room, supply closet]}
  meeting room: {share: 4, again: 0.7, has: [table], also: [conference room, boardroom, board room, seminar room]}
  lobby: {share: 2, again: 0.2, also: [reception, foyer, entrance, entryway, entrance hall, waiting room, waiting area]}

# People name these, but the robot cannot recognise them.
other places:
  garage: {}
  basement: {also: [cellar]}
  attic: {also: [loft]}
  balcony: {also: [terrace, patio, porch]}
  garden: {also: [yard, backyard]}
  lab: {also: [laboratory]}
  gym: {}
  library: {}
  workshop: {}
  classroom: {}
  playroom: {}

furniture:
  sofa: {size: [2.0, 0.85], rooms: [living room, lobby], also: [couch, settee, loveseat, love seat, futon, sectional]}
  armchair: {size: [0.85, 0.9], rooms: [living room, lobby, bedroom], also: [arm chair, recliner, easy chair, lounge chair]}
  chair: {size: [0.5, 0.9], rooms: [dining room, kitchen, office, meeting room, living room, bedroom], also: [office chair, dining chair, desk chair, swivel chair, seat]}
  stool: {size: [0.4, 0.7], rooms: [kitchen, living room, storage room, bedroom], also: [bar stool, barstool, footstool]}
  bench: {size: [1.2, 0.45], rooms: [hallway, lobby]}
  bed: {size: [1.9, 0.9], rooms: [bedroom], also: [mattress, bunk bed, cot]}
  table: {size: [1.4, 0.75], rooms: [dining room, kitchen, meeting room, living room], also: [dining table, dinner table, conference table]}
  coffee table: {size: [1.0, 0.45], rooms: [living room, lobby], also: [low table]}
  nightstand: {size: [0.5, 0.5], rooms: [bedroom, living room], also: [night stand, bedside table, night table, side table, end table]}
  desk: {size: [1.4, 0.75], rooms: [office, bedroom, lobby], also: [writing desk, workstation, work desk]}
  dresser: {size: [1.4, 0.8], closes: true, rooms: [bedroom, living room, dining room, hallway], also: [chest of drawers, drawers, sideboard, bureau]}
  wardrobe: {size: [1.5, 2.0], closes: true, rooms: [bedroom], also: [closet, armoire]}
  bookshelf: {size: [0.9, 1.8], rooms: [office, living room, storage room, bedroom, kitchen], also: [bookcase, book shelf, book case, shelf, shelves, shelving, shelving unit, bookshelves]}
  cabinet: {size: [0.7, 0.9], closes: true, rooms: [office, storage room, kitchen, meeting room, laundry room], also: [cupboard, filing cabinet, file cabinet]}
  counter: {caption: kitchen counter, size: [1.2, 0.9], closes: true, rooms: [kitchen], also: [countertop, counter top, worktop, kitchen island]}
  sink: {size: [0.65, 0.9], rooms: [bathroom, kitchen, laundry room], also: [washbasin, wash basin, basin]}
  stove: {size: [0.8, 0.85], rooms: [kitchen], also: [oven, cooker, hob, cooktop]}
  fridge: {size: [0.8, 1.8], closes: true, rooms: [kitchen], also: [refrigerator, freezer, icebox]}
  toilet: {size: [0.55, 0.8], rooms: [bathroom], also: [loo, lavatory, wc]}
  bathtub: {size: [1.7, 0.6], rooms: [bathroom], also: [bath, tub, bath tub]}
  washing machine: {size: [0.6, 0.85], closes: true, rooms: [laundry room, bathroom], also: [washer, dryer, tumble dryer, clothes dryer]}
  tv stand: {size: [1.3, 0.55], rooms: [living room], also: [tv unit, tv cabinet, media console, television stand]}
  tv: {caption: television, size: [0.95, 0.6], rooms: [living room, bedroom, meeting room], also: [television, telly, tv set, flat screen]}
  whiteboard: {size: [1.25, 1.3], rooms: [meeting room, office], also: [white board]}
  piano: {size: [1.4, 1.3], rooms: [living room]}
  water dispenser: {size: [0.3, 1.3], rooms: [kitchen, hallway, lobby, office], also: [water cooler, water fountain, watercooler]}

things:
  laptop: {size: [0.34, 0.24], rooms: [office, bedroom, living room, meeting room, dining room, kitchen], also: [lap top, notebook computer, laptop computer, macbook, chromebook, thinkpad]}
  computer: {caption: desktop computer, size: [0.45, 0.4], rooms: [office, bedroom, lobby], also: [pc, desktop, desktop computer, imac]}
  printer: {size: [0.45, 0.22], rooms: [office, storage room, hallway], also: [copier, photocopier, scanner]}
  telephone: {size: [0.22, 0.1], rooms: [office, lobby, meeting room, hallway, living room], also: [desk phone, landline]}
  lamp: {size: [0.34, 0.65], rooms: [bedroom, living room, office, lobby], also: [table lamp, desk lamp, floor lamp, reading lamp, bedside lamp, standing lamp]}
  plant: {caption: potted plant, size: [0.55, 0.75], also: [houseplant, house plant, potted plant, pot plant, flowerpot, flower pot]}
  vase: {size: [0.24, 0.38], rooms: [living room, dining room, bedroom, hallway, lobby, kitchen], also: [flower vase, urn]}
  painting: {size: [0.8, 0.6], also: [picture, artwork, poster, picture frame]}
  pillow: {size: [0.45, 0.25], rooms: [bedroom, living room], also: [cushion, throw pillow]}
  trash can: {size: [0.33, 0.5], also: [bin, trashcan, garbage can, rubbish bin, waste bin, wastebasket, waste basket, dustbin, trash bin, garbage bin, recycling bin, litter bin, wastepaper basket, trash]}
  box: {caption: cardboard box, size: [0.5, 0.33], also: [cardboard box, carton, crate, parcel, package]}
  basket: {size: [0.55, 0.6], rooms: [laundry room, bathroom, bedroom, storage room, kitchen], also: [laundry basket, hamper, laundry hamper]}
  backpack: {size: [0.32, 0.42], also: [back pack, rucksack, knapsack, school bag, schoolbag, bookbag]}
  handbag: {size: [0.3, 0.22], also: [hand bag, purse]}
  briefcase: {size: [0.4, 0.33], also: [brief case, attache case]}
  suitcase: {size: [0.7, 0.55], rooms: [bedroom, storage room, hallway, lobby, living room], also: [suit case, luggage]}
  umbrella: {size: [0.35, 0.8], also: [brolly, parasol]}
  shoes: {size: [0.3, 0.15], rooms: [hallway, bedroom, lobby, living room], also: [shoe, sneakers, trainers, boots, slippers]}
  hat: {size: [0.32, 0.15], also: [cap, baseball cap]}
  helmet: {size: [0.3, 0.28], also: [bike helmet, crash helmet]}
  ball: {caption: sports ball, size: [0.23, 0.23], also: [football, soccer ball, basketball]}
  teddy bear: {size: [0.3, 0.32], rooms: [bedroom, living room], also: [teddy, teddybear, stuffed bear, stuffed animal, plush toy, soft toy, plushie]}
  guitar: {size: [0.35, 1.05], rooms: [bedroom, living room, office], also: [electric guitar]}
  fan: {caption: electric fan, size: [0.3, 0.38], also: [desk fan, table fan, electric fan]}
  speaker: {caption: loudspeaker, size: [0.24, 0.45], rooms: [living room, bedroom, office, meeting room], also: [loudspeaker]}
  radio: {size: [0.32, 0.24], also: [stereo]}
  bean bag: {caption: bean bag chair, size: [0.85, 0.6], rooms: [living room, bedroom, lobby, office], also: [beanbag, pouf, pouffe, ottoman]}
  fire extinguisher: {size: [0.25, 0.6], rooms: [hallway, kitchen, lobby, storage room, office], also: [extinguisher]}
  kettle: {size: [0.2, 0.21], rooms: [kitchen, dining room, office], also: [tea kettle, teakettle, electric kettle]}
  toaster: {size: [0.27, 0.18], rooms: [kitchen]}
  microwave: {size: [0.48, 0.3], rooms: [kitchen], also: [microwave oven]}
  coffee maker: {size: [0.27, 0.3], rooms: [kitchen, office], also: [coffee machine, coffeemaker, espresso machine]}
  pot: {caption: cooking pot, size: [0.33, 0.24], rooms: [kitchen, dining room], also: [saucepan, cooking pot]}
  bowl: {size: [0.28, 0.14], rooms: [kitchen, dining room, living room], also: [fruit bowl]}
  bottle: {size: [0.08, 0.28], also: [water bottle, wine bottle, flask]}
  mug: {size: [0.12, 0.11], rooms: [kitchen, office, dining room, living room, meeting room, bedroom], also: [coffee mug]}

rarer things:
  cup: {size: [0.1, 0.09], rooms: [kitchen, dining room, office, living room], also: [teacup, tea cup, coffee cup]}
  teapot: {size: [0.22, 0.2], rooms: [kitchen, dining room], also: [tea pot]}
  plate: {size: [0.25, 0.04], rooms: [kitchen, dining room], also: [dish]}
  book: {size: [0.22, 0.1], also: [novel, paperback]}
  phone: {caption: mobile phone, size: [0.14, 0.05], also: [cellphone, cell phone, mobile, mobile phone, smartphone, iphone]}
  monitor: {caption: computer monitor, size: [0.55, 0.42], rooms: [office, bedroom], also: [computer monitor, computer screen, screen]}
  keyboard: {size: [0.44, 0.06], rooms: [office, bedroom]}
  remote: {caption: remote control, size: [0.18, 0.04], rooms: [living room, bedroom], also: [remote control, tv remote, clicker]}
  keys: {size: [0.1, 0.04], also: [key, car keys, house keys, keychain]}
  glasses: {size: [0.14, 0.05], also: [spectacles, eyeglasses, specs, reading glasses]}
  headphones: {size: [0.19, 0.18], also: [headset, earphones]}
  scissors: {size: [0.18, 0.05]}
  clock: {size: [0.25, 0.25], also: [alarm clock, wall clock]}
  towel: {size: [0.45, 0.5], rooms: [bathroom, laundry room, kitchen], also: [bath towel]}
  mirror: {size: [0.6, 0.9], rooms: [bathroom, bedroom, hallway]}
  rug: {size: [1.8, 0.1], also: [carpet]}
  shower: {size: [0.9, 2.0], rooms: [bathroom]}
  toilet brush: {size: [0.13, 0.4], rooms: [bathroom]}
  dog bed: {size: [0.8, 0.2], also: [pet bed]}
  safe: {size: [0.45, 0.45]}
  door: {size: [0.9, 2.05], also: [front door, back door]}
  window: {size: [1.2, 1.2]}
  fireplace: {size: [1.2, 1.1], rooms: [living room]}
  radiator: {size: [1.0, 0.6], also: [heater]}
  stairs: {size: [1.0, 2.0], also: [staircase, stairway]}
