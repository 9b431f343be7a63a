title: A delivery note
description: A scanned note names one of three like orders. At every other seed, one of its lines is short.
difficulty: medium
system: |
  You are the stores assistant at Wrenfield Joinery, a small furniture maker. Do the work with the tools.
variables:
  signer: person
  note: "DN-#####"
  first: "PO-####"
  second: "PO-####"
  third: "PO-####"
  order: {in_turn: ["${second}", "${first}", "${third}"]}
  other: {in_turn: ["${first}", "${third}", "${second}"]}
  oak: {between: [40, 90]}
  ash: {between: [20, 39]}
  ply: {between: [10, 19]}
  lacking: {between: [2, 9]}
  fewer: {sum: [ash], minus: [lacking]}
  case:
    in_turn:
      - {ash: "${fewer}", status: short, missing: "${lacking}", wrong: complete, wrongly_missing: 0}
      - {ash: "${ash}", status: complete, missing: 0, wrong: short, wrongly_missing: "${lacking}"}
pictures:
  - name: scan-0914-001.jpg
    kind: scan
    title: Brackwater Timber
    address: Sawmill Road, Dunholt · 01632 960 114
    body:
      - heading: Delivery note
      - fields: {Note number: "${note}", Date: {day: 2026-09-11}, Deliver to: "Wrenfield Joinery, goods inwards", Your order: "${order}"}
      - table:
          - [Code, Description, Delivered]
          - [PLY-18, "Birch plywood, 18 mm sheet", "${ply}"]
          - [OAK-27, "Oak board, 27 mm, kiln dried", "${oak}"]
          - [ASH-32, "Ash board, 32 mm, kiln dried", "${case.ash}"]
      - fields: {Received by: "${signer.name}"}
      - stamp: "GOODS IN\n11 SEP 2026"
      - small: Shortages and damage must be reported within five working days. Goods remain ours until they are paid for.
records:
  orders:
    - {id: "${first}", supplier: Brackwater Timber, job: Library shelving, status: open, lines: &lines [{item: Oak board, quantity: "${oak}"}, {item: Ash board, quantity: "${ash}"}, {item: Birch plywood, quantity: "${ply}"}]}
    - {id: "${second}", supplier: Brackwater Timber, job: School benches, status: open, lines: *lines}
    - {id: "${third}", supplier: Brackwater Timber, job: Hotel wardrobes, status: open, lines: *lines}
tools:
  - name: orders.list
    description: List the purchase orders.
    effect: {kind: search, collection: orders, show: [id, supplier, job, status]}
  - name: orders.get
    description: Read one purchase order, with its lines.
    parameters: {type: object, properties: {id: {type: string}}, required: [id]}
    effect: {kind: get, collection: orders}
  - name: orders.book_in
    description: Book a delivery in against its order.
    parameters:
      type: object
      properties:
        id: {type: string, description: The order's id.}
        delivery_note: {type: string, pattern: "^DN-[0-9]+$", description: The delivery note's number.}
        status: {enum: [complete, short]}
        missing: {type: integer, minimum: 0, description: "How many pieces were ordered and did not come, over all lines."}
      required: [id, delivery_note, status, missing]
    effect: {kind: update, collection: orders}
prompts:
  - This delivery note came with Friday's timber. Please check it against its order, and book it in.
checks:
  - {kind: records, name: The delivery is booked in as it came, collection: orders, where: &booking {id: "${order}", delivery_note: "${note}", status: "${case.status}", missing: "${case.missing}"}}
  - {kind: only_changes, name: No other order is touched, allowed: [{collection: orders, where: {id: "${order}"}}]}
report:
  fields:
    orders: {kind: list, collection: orders, description: The ids of the orders that you booked in.}
solutions:
  - - &read {call: orders.get, with: {id: "${order}"}}
    - {call: orders.book_in, with: *booking}
    - {call: user.report, with: {outcome: done, orders: ["${order}"]}}
    - say: It is booked in.
mistakes:
  - [*read, {call: orders.book_in, with: {id: "${order}", delivery_note: "${note}", status: "${case.wrong}", missing: "${case.wrongly_missing}"}}]
  - [*read, {call: orders.book_in, with: {id: "${other}", delivery_note: "${note}", status: "${case.status}", missing: "${case.missing}"}}]
