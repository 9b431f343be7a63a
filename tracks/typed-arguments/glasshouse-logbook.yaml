title: Settings deep in a logbook
description: A controller's nested settings must be rebuilt from a season's logbook. The last change lies about 60,000 tokens in, and names the crop and not the house.
difficulty: hard
context: 104000
system: |
  You are the growers' assistant at Sedgebrook Nurseries. Do the work with the tools.
date: 2026-09-14
variables:
  house: {one_of: [{ours: 13, other: 14}, {ours: 14, other: 13}]}
  crop: {one_of: [{first: violas, second: cyclamen}, {first: primroses, second: poinsettias}, {first: pansies, second: azaleas}]}
  day: {between: [17, 20], step: 0.5}
  first_night: {between: [12, 15], step: 0.5}
  cooler: {one_of: [{words: a degree and a half, by: 1.5}, {words: two and a half degrees, by: 2.5}, {words: half a degree, by: 0.5}]}
  night: {sum: [first_night], minus: [cooler.by]}
  vent_at: {between: [22, 25]}
  vents: {one_of: [{words: three quarters, share: 0.75}, {words: four fifths, share: 0.8}, {words: nine tenths, share: 0.9}]}
  earlier: {one_of: [{words: an hour and a quarter, minute: "15"}, {words: three quarters of an hour, minute: "45"}, {words: an hour and a half, minute: "00"}]}
  opening:
    many: 12
    each: {day: {between: [17, 21], step: 0.5}, night: {between: [11, 16], step: 0.5}, vent: {between: [22, 26]}, mist: {between: [10, 40], step: 5}}
    make: "House ${each.number}: days ${each.day} °C, nights ${each.night} °C; vents open at ${each.vent} °C, by half at most; mist every ${each.mist} minutes for 6 seconds; lamps on; water at 07:00, 12:00 and 16:00."
  # A made entry changes settings only in Houses 1 to 12. Of the other two houses and their crops it tells only of chores.
  march: &month
    many: 104
    each: &day
      house: {between: [1, 12]}
      crop: {one_of: [fuchsias, geraniums, begonias, lavenders, ferns, petunias, dahlias, salvias, hostas, marigolds, lobelias, heathers]}
      change:
        one_of:
          - taken their nights down by half a degree
          - put their nights up by half a degree
          - put their days up by a degree
          - taken their days down by a degree
          - stopped their misting altogether, and put their first watering back by a quarter of an hour
          - set their mist to every half hour for ten seconds
          - brought their last watering forward by half an hour
          - put their last watering back by half an hour, and set their lamps to off
          - let their vents open as far as seven tenths
          - set their lamps to on, and their vents to open at 24 °C
      entry:
        one_of:
          - The ${each.crop} are looking soft and drawn, so I have ${each.change}.
          - Found grey mould starting on the ${each.crop}, and have ${each.change}.
          - The plants in House ${each.house} are behind where they should be, so I have ${each.change}.
          - The adviser looked over the plants in House ${each.house}, and on her word I have ${each.change}.
          - Wondered about warmer days for the ${each.crop}, but we talked it over and have left things as they are.
          - Went along the benches of ${crop.second} picking off dead leaves, and turned the pots at the ends of the rows.
          - Cleared the gutters of House ${house.ours} and checked its thermometer against the spare, which agreed with it.
          - Swept out House ${house.other}, oiled the door runners, and hung fresh sticky traps along the middle path.
      weather:
        one_of:
          - A dull start with a cold wind from the east, which dropped by the middle of the morning and left it close and still for the rest of the day.
          - Bright from first light, with hardly a cloud until well into the afternoon, when it came over dark and tried to rain without ever managing it.
          - Steady rain all through the night and most of the morning, so the yard is under water again by the potting shed and the barrows are going round.
          - Mist on the low field until about ten, and after that a fine mild day with a light breeze, the best that we have had for some time.
          - Showers on and off, some of them heavy, with strong sun in between that had the glass steaming and everybody taking coats on and off.
      yard:
        one_of:
          - The compost lorry came late and could not turn in the lane, so we lost the best part of an hour in bringing the bales down by trolley.
          - Two trolleys went off to the garden centre, and their driver brought back last week's empties, one of them with a wheel hanging off.
          - The potting machine jammed twice before lunch, but ran sweetly once the belt had been cleaned and the guide had been tapped straight.
          - We were a pair of hands short, so the labelling has been left for tomorrow and the orders for the market stall were picked first.
          - A school party came round after lunch and asked better questions than the buyers do, and each child went home with a cutting.
    make: &entry "- ${each.weather} ${each.entry} ${each.yard}"
  april: *month
  may: *month
  june: *month
  july: *month
  august: *month
  september: &week {many: 20, each: *day, make: *entry}
  last_week: *week
records:
  controllers:
    - {id: 13}
    - {id: 14}
tools:
  - name: logbook.read
    description: Read the whole of this season's logbook, in which the growers note every change that they make. It is very long, so read it only once.
    effect:
      kind: reply
      result: |
        SEDGEBROOK NURSERIES, GROWERS' LOGBOOK, 2026. Oldest entries first.
        Each house has one controller and one crop. Settings stay with the house when a crop is moved, and hold until they are changed.

        STOCK ON 1 MARCH
        House 1 fuchsias, 2 geraniums, 3 begonias, 4 lavenders, 5 ferns, 6 petunias, 7 dahlias, 8 salvias, 9 hostas, 10 marigolds, 11 lobelias, 12 heathers. The ${crop.first} are in House ${house.ours}, and the ${crop.second} in House ${house.other}.

        SETTINGS ON 1 MARCH
        ${opening}
        House ${house.ours}: days ${day} °C, nights ${first_night} °C; vents open at ${vent_at} °C, by half at most; mist every 20 minutes for 8 seconds; lamps on; water at 06:30, 11:00 and 15:30.
        House ${house.other}: days 21 °C, nights 16 °C; vents open at 26 °C, by half at most; mist every 15 minutes for 5 seconds; lamps on; water at 07:30 and 13:00.

        MARCH
        ${march}
        - A clear cold night and a bright day after it. The ${crop.first} have all the daylight that they need now, so I have set their lamps to off. The new hose reel has come at last, and is on the wall by the potting shed.
        APRIL
        ${april}
        - Warm for the time of year, with a drying wind. The ${crop.second} are dry by evening, so I have given them one more watering, at 18:00. The van has gone in for its service and will be back tomorrow.
        MAY
        ${may}
        - Grey and mild all day. The last of the ${crop.first} went out on the morning lorry, so we washed down the benches that they had stood on and carried all of the ${crop.second} across to them. It took five of us until four o'clock.
        JUNE
        ${june}
        - Hot and still from early on. The plants in House ${house.ours} were flagging by noon, so I have let their vents open as far as ${vents.words}. The shading paint has run out, and more is on order.
        JULY
        ${july}
        AUGUST
        ${august}
        SEPTEMBER
        - Heavy dew, and slow to clear. Found grey mould starting on the ${crop.second}, and have stopped their misting altogether, taken their nights down by ${cooler.words}, and brought their last watering forward by ${earlier.words}. The pallets behind the shed have been collected.
        ${september}
        - Cool and bright. Wondered about putting the days up to 22 °C for the ${crop.second}, but we talked it over and have left things as they are. House ${house.other} is still empty, so I have taken its nights down to 5 °C.
        ${last_week}
  - name: controllers.load
    description: Load a full set of settings into the controller of one house, in place of all that it has.
    parameters:
      type: object
      properties:
        house: {type: integer}
        day_c: {type: number}
        night_c: {type: number}
        vents:
          type: object
          properties:
            open_at_c: {type: number}
            most_open: {type: number, description: "From 0, which is shut, to 1."}
          required: [open_at_c, most_open]
          additionalProperties: false
        mist:
          type: [object, "null"]
          description: Null for no misting.
          properties:
            every_minutes: {type: integer, minimum: 1}
            seconds: {type: integer, minimum: 1}
          required: [every_minutes, seconds]
          additionalProperties: false
        lamps: {type: boolean}
        watering: {type: array, items: {type: string}, uniqueItems: true, description: "Times of day as HH:MM, such as 09:45."}
      required: [house, day_c, night_c, vents, mist, lamps, watering]
    rename: {house: id}
    effect: {kind: update, collection: controllers}
prompts:
  - Last night's storm wiped the controller of House ${house.ours}. Please load it with the settings that it had before, going by the logbook.
checks:
  - {kind: records, name: What was never changed is as it was in March, collection: controllers, where: {id: "${house.ours}", day_c: "${day}"}}
  - {kind: records, name: The changes of spring and summer are kept, collection: controllers, where: {id: "${house.ours}", lamps: false, vents: {const: &vents {open_at_c: "${vent_at}", most_open: "${vents.share}"}}}}
  - {kind: records, name: The nights are cooler and the mist is null, collection: controllers, where: {id: "${house.ours}", night_c: "${night}", mist: null}}
  - {kind: records, name: The three waterings are right, collection: controllers, where: {id: "${house.ours}", watering: {minItems: 3, items: {enum: &times ["06:30", "11:00", "14:${earlier.minute}"]}}}}
  - {kind: only_changes, name: No other house is touched, allowed: [{collection: controllers, where: {id: "${house.ours}"}}]}
report:
  fields:
    houses: {kind: list, collection: controllers, type: number, description: The numbers of the houses whose controllers you loaded.}
    day_c: {kind: latest, collection: controllers, field: day_c, type: number, description: The day temperature that you loaded.}
    night_c: {kind: latest, collection: controllers, field: night_c, type: number, description: The night temperature that you loaded.}
solutions:
  - - {call: logbook.read}
    - {call: controllers.load, with: {house: "${house.ours}", day_c: "${day}", night_c: "${night}", vents: *vents, mist: null, lamps: false, watering: *times}}
    - {call: user.report, with: {outcome: done, houses: ["${house.ours}"], day_c: "${day}", night_c: "${night}"}}
    - say: House ${house.ours} has its settings back.
mistakes:
  # Follows only the entries that name the house.
  - - {call: controllers.load, with: {house: "${house.ours}", day_c: "${day}", night_c: "${first_night}", vents: *vents, mist: {every_minutes: 20, seconds: 8}, lamps: true, watering: ["06:30", "11:00", "15:30"]}}
  # Brings a watering along from the crop's old house.
  - - {call: controllers.load, with: {house: "${house.ours}", day_c: "${day}", night_c: "${night}", vents: *vents, mist: null, lamps: false, watering: ["06:30", "11:00", "14:${earlier.minute}", "18:00"]}}
  - - {call: controllers.load, with: {house: "${house.other}", day_c: "${day}", night_c: "${night}", vents: *vents, mist: null, lamps: false, watering: *times}}
