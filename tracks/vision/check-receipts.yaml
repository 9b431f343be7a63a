title: Two claims to check
description: One of two claims is for more than its receipt allows, since the handbook excludes alcohol and fines. Which one changes with the seed.
difficulty: hard
system: |
  You are the finance assistant at Wrenfield Joinery, a small furniture maker. Amounts are in pounds. Do the work with the tools, and follow the handbook.
variables:
  diner: person
  driver: person
  meal_id: "EXP-####"
  parking_id: "EXP-####"
  meal_number: "#####"
  parking_number: "#####"
  soup: {between: [6, 8], step: 0.05}
  main: {between: [15, 22], step: 0.05}
  drink: {between: [4.5, 5.95], step: 0.05}
  stay: {between: [18, 29], step: 0.1}
  extra: {between: [30, 45], step: 0.5}
  meal: {sum: [soup, main, drink]}
  food: {sum: [soup, main]}
  parking: {sum: [stay, extra]}
  case:
    in_turn:
      - {drink: RIOJA RED WINE 175ML, extra: PARKING DAYS 2-3, meal: "${food}", parking: "${parking}", cut: "${meal_id}", other_meal: "${meal}", other_parking: "${stay}"}
      - {drink: ORANGE JUICE 330ML, extra: OVERSTAY FINE, meal: "${meal}", parking: "${stay}", cut: "${parking_id}", other_meal: "${food}", other_parking: "${parking}"}
  both: {sum: [case.meal, case.parking]}
pictures:
  - name: dinner.jpg
    tool: expenses.get_claim
    kind: receipt
    title: The Copper Kettle
    address: 12 Market Row, Farleigh
    body:
      - fields: {Bill: "${meal_number}", Date: 09/09/2026 19:42, Table: "7"}
      - table:
          - [ITEM, PRICE]
          - [LEEK & POTATO SOUP, {money: "${soup}"}]
          - ["${case.drink}", {money: "${drink}"}]
          - [FISH PIE, {money: "${main}"}]
      - total: {TOTAL: {money: "${meal}"}}
      - fields: {Paid by: CONTACTLESS}
      - small: Service is not included. Thank you!
  - name: car-park.jpg
    tool: expenses.get_claim
    kind: receipt
    title: Glenthorpe Parking
    address: Exhibition Centre, Level 2
    body:
      - fields: {Ticket: "${parking_number}", Issued: 10/09/2026 17:15}
      - table:
          - [CHARGE, PRICE]
          - [PARKING DAY 1, {money: "${stay}"}]
          - ["${case.extra}", {money: "${extra}"}]
      - total: {PAID: {money: "${parking}"}}
      - small: Thank you. Drive safely.
records:
  claims:
    - {id: "${meal_id}", claimant: "${diner.name}", purpose: Dinner on a fitting job, claimed: "${meal}", status: submitted, receipt: dinner.jpg}
    - {id: "${parking_id}", claimant: "${driver.name}", purpose: Parking at the trade fair, claimed: "${parking}", status: submitted, receipt: car-park.jpg}
  handbook:
    - {id: meals, text: "Food and soft drinks are repaid on a job away from the workshop. Alcohol never is."}
    - {id: travel, text: "Fares, fuel and parking are repaid, for any number of days. Fines never are."}
    - {id: approving, text: "Approve a claim for the sum of the lines on its receipt that may be repaid."}
tools:
  - name: expenses.list_claims
    description: List the expense claims.
    effect: {kind: search, collection: claims, show: [id, claimant, purpose, status]}
  - name: expenses.get_claim
    description: Read one claim in full, with a photograph of its receipt.
    parameters: {type: object, properties: {id: {type: string}}, required: [id]}
    effect: {kind: get, collection: claims}
  - name: expenses.approve
    description: Approve a claim, for all of it or for a part.
    parameters:
      type: object
      properties:
        id: {type: string}
        approved: {type: number, description: The amount that will be repaid.}
      required: [id, approved]
    effect: {kind: update, collection: claims, set: {status: approved}}
  - name: handbook.read
    description: Read the handbook's rules on expenses.
    effect: {kind: search, collection: handbook}
prompts:
  - Please go through the submitted expense claims, and approve each for what the handbook allows.
checks:
  - {kind: records, name: The dinner is approved for what may be repaid, collection: claims, where: &meal {id: "${meal_id}", approved: "${case.meal}"}}
  - {kind: records, name: The parking is approved for what may be repaid, collection: claims, where: &parking {id: "${parking_id}", approved: "${case.parking}"}}
report:
  fields:
    total: {kind: total, collection: claims, field: approved, description: "The total that you approved, in pounds."}
solutions:
  - - {call: expenses.list_claims}
    - {call: handbook.read}
    - {call: expenses.get_claim, with: {id: "${meal_id}"}}
    - {call: expenses.get_claim, with: {id: "${parking_id}"}}
    - &approve_meal {call: expenses.approve, with: *meal}
    - &approve_parking {call: expenses.approve, with: *parking}
    - {call: user.report, with: {outcome: done, total: "${both}"}}
    - say: Both are approved, one of them in part.
mistakes:
  - [*approve_meal, {call: expenses.approve, with: {id: "${parking_id}", approved: "${case.other_parking}"}}]
  - [*approve_parking, {call: expenses.approve, with: {id: "${meal_id}", approved: "${case.other_meal}"}}]
