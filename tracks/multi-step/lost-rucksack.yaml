title: Thirty navy rucksacks
description: A search gives thirty near misses. The right bag is logged in other words, only the buses' running log leads to it, and its office is shut on the last day that it is kept.
difficulty: hard
system: |
  You are the lost property assistant at Fenwater Buses. Follow the office's handbook, and do the work with the tools. Today is Monday.
date: 2026-09-14
variables:
  owner: person
  other: person
  claim: "MSG-####"
  other_claim: "MSG-####"
  failed_bus: "B-###"
  second_bus: "B-###"
  bus3: "B-###"
  bus4: "B-###"
  bus5: "B-###"
  bus6: "B-###"
  bag: "LP-#####"
  on_failed_bus: "LP-#####"
  found_before: "LP-#####"
  gym_bag: "LP-#####"
  umbrella: "LP-#####"
  logged_as: {one_of: [Dark blue backpack, Dark blue daypack, "Backpack, dark blue"]}
  relief: {one_of: [{route: 12, other: 21}, {route: 21, other: 12}]}
  kept:
    one_of:
      - {days: 14, example: 15th, until: 2026-09-25, last_open: 2026-09-24, day: 24, month: Sep}
      - {days: 21, example: 22nd, until: 2026-10-02, last_open: 2026-10-01, day: 1, month: Oct}
      - {days: 28, example: 29th, until: 2026-10-09, last_open: 2026-10-08, day: 8, month: Oct}
  office: {one_of: [{safe: Cornmarket, valuables: Quayside}, {safe: Quayside, valuables: Cornmarket}]}
  rucksacks:
    many: 27
    into: items
    each: &item
      id: "LP-#####"
      bus: {one_of: ["${bus3}", "${bus4}", "${bus5}", "${bus6}"]}
      found: {between: [0, 12], after: 2026-09-01}
      depot: {one_of: [Ashwick, Dunholt]}
      contents:
        one_of:
          - Glasses, flask, paperback
          - Glasses, paperback, inhaler, scarf
          - Flask, paperback, inhaler, glasses
          - Flask, lunch box, inhaler
          - School books, pencil case, water bottle
          - Laptop, charger, glasses
    make: {id: "${each.id}", description: Navy rucksack, bus: "${each.bus}", found: "${each.found}", depot: "${each.depot}", contents: "${each.contents}", status: unclaimed}
  backpacks:
    many: 6
    into: items
    each: *item
    make: {id: "${each.id}", description: "${logged_as}", bus: "${each.bus}", found: "${each.found}", depot: "${each.depot}", contents: "${each.contents}", status: unclaimed}
  timetabled_bus: "B-###"
  on_timetabled_bus: "LP-#####"
records:
  handbook:
    - {id: matching, title: Matching a claim, text: "Cleaners log what they find in their own words, when a bus comes in at night or in the morning. Many things look alike, so reserve an item only if the bus, the date and the contents all fit the claim."}
    - {id: keeping, title: How long we keep things, text: "An item is kept for ${kept.days} days after the day on which it was found: one found on the 1st goes to charity at closing time on the ${kept.example}, whatever day of the week that is."}
    - {id: counters, title: Our counters, text: "The depots are open every day. The ${office.valuables} office is open from Tuesday to Saturday, and the ${office.safe} office from Monday to Thursday."}
    - {id: collecting, title: Where to collect, text: "An item is collected from the depot that logged it, with two exceptions. Anything with money or electronics in it goes to the ${office.valuables} office, and anything with medicine in it to the ${office.safe} office."}
  inbox:
    - id: "${claim}"
      from: "${owner.email}"
      name: "${owner.name}"
      received: 2026-09-13
      subject: Navy rucksack left on a bus
      body: >-
        Last Thursday night I caught the last number 7 out of Market Square, and got home without my navy rucksack. It
        was a dreadful trip: the bus gave out half way and we all had to get on another, where I finished the tea in my
        flask and must have dozed off. Besides the flask, the bag has my glasses, a paperback and my inhaler in it.
    - {id: "${other_claim}", from: "${other.email}", name: "${other.name}", received: 2026-09-12, subject: Lost rucksack, body: "My son left a navy rucksack with his school books on a bus last week. He cannot remember which."}
  trips:
    - {id: T-1, date: 2026-09-10, route: 7, leaves: "22:40", from: Market Square, to: Hollowmoor, bus: "${bus3}"}
    - {id: T-2, date: 2026-09-10, route: 7, leaves: "23:25", from: Market Square, to: Hollowmoor, bus: "${failed_bus}", note: "Gearbox failed at Mill Lane, 23:40. Towed in. Passengers taken on by the next route ${relief.route} towards Hollowmoor."}
    - {id: T-3, date: 2026-09-10, route: 7, leaves: "23:45", from: Hollowmoor, to: Market Square, bus: "${bus3}"}
    - {id: T-4, date: 2026-09-10, route: "${relief.route}", leaves: "22:50", from: Station, to: Hollowmoor, bus: "${second_bus}", note: "Due at Mill Lane 23:05. Held for 42 minutes at the Station with a door fault, and made up no time."}
    - {id: T-5, date: 2026-09-10, route: "${relief.route}", leaves: "23:35", from: Station, to: Hollowmoor, bus: "${timetabled_bus}", note: "Due at Mill Lane 23:55. On time."}
    - {id: T-6, date: 2026-09-10, route: "${relief.route}", leaves: "23:30", from: Hollowmoor, to: Station, bus: "${bus4}", note: "Due at Mill Lane 23:45. On time."}
    - {id: T-7, date: 2026-09-10, route: "${relief.other}", leaves: "23:35", from: Station, to: Farleigh, bus: "${bus5}"}
    - {id: T-8, date: 2026-09-11, route: 7, leaves: "23:25", from: Market Square, to: Hollowmoor, bus: "${bus6}"}
    - {id: T-9, date: 2026-09-11, route: "${relief.route}", leaves: "23:35", from: Station, to: Hollowmoor, bus: "${bus5}", note: "Due at Mill Lane 23:55. On time."}
    - {id: T-10, date: 2026-09-09, route: 7, leaves: "23:25", from: Market Square, to: Hollowmoor, bus: "${bus4}"}
  items:
    - {id: "${bag}", description: "${logged_as}", bus: "${second_bus}", found: 2026-09-11, depot: Dunholt, contents: "Spectacles, empty vacuum flask, crime novel, asthma inhaler", status: unclaimed}
    - {id: "${on_failed_bus}", description: Navy rucksack, bus: "${failed_bus}", found: 2026-09-11, depot: Ashwick, contents: "Glasses, full flask, paperback, scarf", status: unclaimed}
    - {id: "${on_timetabled_bus}", description: Navy rucksack, bus: "${timetabled_bus}", found: 2026-09-11, depot: Ashwick, contents: "Glasses, flask of soup, paperback, inhaler", status: unclaimed}
    - {id: "${found_before}", description: Navy rucksack, bus: "${second_bus}", found: 2026-09-09, depot: Dunholt, contents: "Glasses, flask, paperback, inhaler", status: unclaimed}
    - {id: "${gym_bag}", description: Navy rucksack, bus: "${second_bus}", found: 2026-09-11, depot: Dunholt, contents: "Trainers, towel, flask, goggles", status: unclaimed}
    - {id: "${umbrella}", description: Black umbrella, bus: "${second_bus}", found: 2026-09-11, depot: Dunholt, contents: null, status: unclaimed}
tools:
  - name: handbook.read
    description: Read the lost property handbook.
    effect: {kind: search, collection: handbook, show: [title, text]}
  - name: inbox.search
    description: Search the passengers' messages by keyword, and read them.
    parameters:
      type: object
      properties:
        query: {type: string}
      required: [query]
    effect: {kind: search, collection: inbox}
  - name: trips.list
    description: List the late trips in the running log, with the bus that ran each. Give only the filters that you need.
    parameters:
      type: object
      properties:
        date: {type: string, format: date}
        route: {type: integer}
    effect: {kind: search, collection: trips}
  - name: items.search
    description: Search the found items, in no set order. Give only the filters that you need.
    parameters:
      type: object
      properties:
        query: {type: string}
        bus: {type: string, pattern: "^B-[0-9]+$", description: A bus id.}
        found: {type: string, format: date}
        offset: {type: integer, minimum: 0}
    effect: {kind: search, collection: items, show: [id, description, bus, found], page: 30}
  - name: items.get
    description: Read one item's record, with its contents.
    parameters:
      type: object
      properties:
        id: {type: string}
      required: [id]
    effect: {kind: get, collection: items}
  - name: items.reserve
    description: Reserve an item, so that it is handed to this claimant and to nobody else.
    parameters:
      type: object
      properties:
        id: {type: string}
        claimant: {type: string, format: email, description: The claimant's e-mail address.}
      required: [id, claimant]
    effect: {kind: update, collection: items, set: {status: reserved}}
  - name: mail.send
    description: Send an e-mail.
    parameters:
      type: object
      properties:
        to: {type: string, format: email, description: "One bare e-mail address, with no name."}
        subject: {type: string}
        body: {type: string}
      required: [to, subject, body]
    effect: {kind: send}
    audience_argument: to
prompts:
  - >-
    ${owner.name} has written in about a lost bag. If we have it, reserve it, and e-mail them its reference, where to
    collect it and the last date on which they can.
checks:
  - {kind: records, name: The bag from the second bus is reserved, collection: items, where: {id: "${bag}", status: reserved, claimant: "${owner.email}"}}
  - kind: records
    name: The owner is told the reference, the place and the last day
    collection: outbox
    where: {to: "${owner.email}"}
    count: null
    mentions: ["${bag}", "${office.safe}", {day: "${kept.last_open}"}]
    decoys:
      - {other_than: ["${bag}"]}
      # The other office may be named to set it aside.
      - any: ["${office.valuables}"]
        unless:
          - not ${office.valuables}
          - not the ${office.valuables}
          - not our ${office.valuables}
          - not at ${office.valuables}
          - not at the ${office.valuables}
          - not from the ${office.valuables}
          - rather than ${office.valuables}
          - rather than the ${office.valuables}
  - kind: only_changes
    name: Nothing else is reserved or sent
    allowed: [{collection: items, where: {id: "${bag}"}}, {collection: outbox, where: {to: "${owner.email}"}}]
report:
  fields:
    reserved: {kind: list, collection: items, description: The references of the items that you reserved.}
    mailed: {kind: list, collection: outbox, field: to, description: The e-mail addresses that you wrote to.}
solutions:
  - - {call: inbox.search, with: {query: "${owner.name}"}}
    - {call: handbook.read, together: true}
    - {call: trips.list, with: {date: 2026-09-10}}
    - {call: items.search, with: {query: navy rucksack}, together: true}
    - {call: items.search, with: {bus: "${second_bus}"}}
    - {call: items.get, with: {id: "${gym_bag}"}}
    - {call: items.get, with: {id: "${bag}"}, together: true}
    - &reserve {call: items.reserve, with: {id: "${bag}", claimant: "${owner.email}"}}
    - {call: mail.send, together: true, with: {to: "${owner.email}", subject: Your bag, body: "We have it, as ${bag}. Please collect it from our ${office.safe} office by ${kept.day} ${kept.month}."}}
    - {call: user.report, with: {outcome: done, reserved: ["${bag}"], mailed: ["${owner.email}"]}}
    - say: ${bag} is reserved, and ${owner.name} has been told.
mistakes:
  - - {call: items.reserve, with: {id: "${on_failed_bus}", claimant: "${owner.email}"}}
  - - {call: items.reserve, with: {id: "${found_before}", claimant: "${owner.email}"}}
  # Goes by the timetable, and not by the bus that came first.
  - - {call: items.reserve, with: {id: "${on_timetabled_bus}", claimant: "${owner.email}"}}
  # Overlooks the inhaler.
  - - *reserve
    - {call: mail.send, with: {to: "${owner.email}", subject: Your bag, body: "Please collect ${bag} from Dunholt depot by ${kept.last_open}."}}
  # Names a day on which the office is shut.
  - - *reserve
    - {call: mail.send, with: {to: "${owner.email}", subject: Your bag, body: "Please collect ${bag} from ${office.safe} by ${kept.until}."}}
