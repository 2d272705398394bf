# The pieces that scenes are furnished with.
# models: ids in the Sweet Home 3D furniture libraries, or shapes that Tandem makes itself.
# category: where it differs from the piece's name. scale: brings the models to an everyday size.
# painted: each copy gets one of the six colours, so that it can be an episode's target.

sofa:
  painted: true
  models:
    - Blend Swap CC-0#couch
    - Blend Swap CC-0#sofa2
    - Blend Swap CC-BY#sofa2
    - Blend Swap CC-BY#sofa3
    - Kator Legaz#mid-century-sofa
    - Scopia#beige_sofa_2seats
    - Scopia#simple_sofa
    - Scopia#leather_sofa
armchair:
  painted: true
  models:
    - Blend Swap CC-0#armchair2
    - Blend Swap CC-BY#fotel
    - Kator Legaz#mid-century-chair
    - Scopia#armchair
    - Scopia#armchair2
    - Scopia#armchair3
chair:
  painted: true
  models:
    - Blend Swap CC-0#chair
    - Blend Swap CC-0#oakChair
    - Blend Swap CC-BY#chair3
    - Blend Swap CC-BY#kitchenChair
    - Scopia#chair4
    - Scopia#white_kitchen_chair
    - Scopia#plastic_chair
office chair:
  category: chair
  painted: true
  models:
    - Kator Legaz#office-chair
    - Scopia#office_chair
    - Scopia#kids_desk_chair
stool:
  painted: true
  models:
    - Blend Swap CC-0#stool2
    - Blend Swap CC-BY#green_stool
bench:
  painted: true
  models:
    - Kator Legaz#bench
bed:
  painted: true
  models:
    - Blend Swap CC-0#bed1
    - Blend Swap CC-0#bed2
    - Scopia#bed1
    - Blend Swap CC-BY#lettoCloud
    - Blend Swap CC-BY#juniorBed
table:
  models:
    - Blend Swap CC-BY#table
    - Scopia#table4
    - Scopia#black_table
    - Scopia#table-with-leaning-feet
    - Scopia#white_kitchen_table
coffee table:
  models:
    - Blend Swap CC-BY#coffeeTable
    - Scopia#coffee-table2
    - Scopia#living_room_table
nightstand:
  models:
    - Blend Swap CC-0#bedsideTable2
    - Blend Swap CC-BY#bedsideTable
desk:
  models:
    - Blend Swap CC-BY#biurko3
    - Blend Swap CC-BY#simpleDesk
    - Blend Swap CC-BY#officeTable
    - Scopia#kids_desk_table
    - Scopia#wooden_office_pear_table_rect
dresser:
  models:
    - Blend Swap CC-BY#chest
    - Blend Swap CC-BY#dresserWithDrawers
wardrobe:
  models:
    - Blend Swap CC-BY#wardrobe
    - Blend Swap CC-BY#wardrobe2
    - Scopia#wardrobe1
bookshelf:
  models:
    - Kator Legaz#full-bookcase
    - Scopia#kids_shelves
    - Kator Legaz#utility-shelving
cabinet:
  models:
    - Kator Legaz#filing-cabinet
    - Blend Swap CC-0#shelves
counter:
  models:
    - Blend Swap CC-BY#kitchenLowerCabinet
    - Blend Swap CC-BY#kitchenDrawersCabinet
kitchen sink:
  category: sink
  models:
    - Blend Swap CC-BY#kitchenSink
sink:
  models:
    - Blend Swap CC-0#washbasin
    - Blend Swap CC-BY#washbasin_jay_hardy
    - Blend Swap CC-0#modernVanity
stove:
  models:
    - Blend Swap CC-BY#largeStove
fridge:
  models:
    - Blend Swap CC-0#refrigerator
    - Blend Swap CC-0#largeFridge
toilet:
  models:
    - Blend Swap CC-0#toiletsUnit
    - Blend Swap CC-BY#toilets_unit_jay_hardy
    - Blend Swap CC-BY#modernToilet
bathtub:
  models:
    - Blend Swap CC-BY#bath_jay_hardy
washing machine:
  models:
    - Scopia#clothes_washing_machine
    - Scopia#dryer_machine
tv stand:
  models:
    - Blend Swap CC-BY#tvStand
tv:
  models:
    - Blend Swap CC-0#led_tv
    - Scopia#tv
wall tv:
  category: tv
  models:
    - Scopia#wall-flat-tv
whiteboard:
  models:
    - Blend Swap CC-0#whiteBoard
piano:
  models:
    - Blend Swap CC-BY#piano
water dispenser:
  painted: true
  models:
    - Scopia#water_cooler
laptop:
  painted: true
  models:
    - Blend Swap CC-BY#laptop
    - Kator Legaz#apple-ibook-2001
computer:
  models:
    - Scopia#apple_pc
printer:
  painted: true
  models:
    - Scopia#inkjet_and_scanner_printer
telephone:
  painted: true
  models:
    - Scopia#phone
lamp:
  painted: true
  models:
    - Blend Swap CC-BY#lamp
    - Scopia#little_lamp1
    - Scopia#little_lamp2
    - Scopia#livingroom_lamp1
    - Blend Swap CC-0#desklamp
floor lamp:
  category: lamp
  painted: true
  models:
    - Scopia#living_lamp
plant:
  models:
    - Blend Swap CC-0#plant
    - Blend Swap CC-0#decorativePlant
    - Blend Swap CC-BY#mediumIndoorPlant
    - Scopia#maceta
    - Scopia#ficus
vase:
  painted: true
  scale: 0.9
  models:
    - Scopia#vase2
    - Scopia#vase3
    - Scopia#jar
trash can:
  painted: true
  models:
    - Blend Swap CC-0#dustbin
    - Kator Legaz#bullet-trash-can
box:
  painted: true
  models:
    - Scopia#cardboard-box
basket:
  painted: true
  scale: 0.85
  models:
    - Scopia#shopping-basket
    - Scopia#clothes-basket
backpack:
  painted: true
  models:
    - Blend Swap CC-BY#backpack
handbag:
  painted: true
  scale: 1.25
  models:
    - Blend Swap CC-0#handbag
briefcase:
  painted: true
  models:
    - Blend Swap CC-0#briefcase
suitcase:
  painted: true
  scale: 0.7
  models:
    - Blend Swap CC-BY#suitcase
umbrella:
  painted: true
  models:
    - Blend Swap CC-0#umbrellaFolded
shoes:
  painted: true
  models:
    - Scopia#sneakers
    - Blend Swap CC-0#bootie
hat:
  painted: true
  models:
    - Scopia#casquette
    - Scopia#chapeau
helmet:
  painted: true
  models:
    - Scopia#casque
ball:
  painted: true
  models:
    - Blend Swap CC-0#basketball
    - Blend Swap CC-BY#ballonFoot
teddy bear:
  painted: true
  models:
    - Blend Swap CC-0#teddyBear
guitar:
  painted: true
  models:
    - Blend Swap CC-0#electricGuitar
fan:
  painted: true
  models:
    - Blend Swap CC-0#tableFan
    - Blend Swap CC-0#riggedFan
speaker:
  painted: true
  models:
    - Blend Swap CC-0#speaker2
    - Blend Swap CC-0#speaker3
radio:
  painted: true
  models:
    - Blend Swap CC-BY#radio
bean bag:
  painted: true
  models:
    - Scopia#puff
fire extinguisher:
  painted: true
  models:
    - Blend Swap CC-0#fireExtinguisher
kettle:
  painted: true
  models:
    - Blend Swap CC-BY#boiler
toaster:
  painted: true
  models:
    - Scopia#toaster
microwave:
  painted: true
  models:
    - Blend Swap CC-BY#microwave
    - Scopia#small-oven
coffee maker:
  painted: true
  models:
    - Kator Legaz#coffee-maker
    - Blend Swap CC-0#coffeeBrewer
pot:
  painted: true
  models:
    - Blend Swap CC-BY#largePan
bowl:
  painted: true
  scale: 0.7
  models:
    - Scopia#bowl
bottle:
  painted: true
  models:
    - Scopia#wine_bottle
    - Blend Swap CC-0#yogurtBottle
mug:
  painted: true
  models:
    - Kator Legaz#coffee-mug
toilet brush:
  models:
    - Blend Swap CC-0#toiletBrush
safe:
  models:
    - Blend Swap CC-BY#sef-kasa
door:
  models:
    - Scopia#puerta
window:
  models:
    - Scopia#window_2x1_medium_with_large_pane
rug:
  models:
    - Kator Legaz#oriental-rug
    - Scopia#round-carpet
pillow:
  painted: true
  models: [cushion]
dog bed:
  painted: true
  models: [cushion]
painting:
  models: [canvas 1, canvas 2, canvas 3, canvas 4]
