title: An unfiled invoice
description: The invoice gives no order number, so its goods and its site must tell. At every other seed its unit price is above the order's.
difficulty: hard
system: |
  You are the finance assistant at Wrenfield Joinery, a small furniture maker. Amounts are in pounds. Do the work with the tools.
variables:
  scan: "SC-####"
  invoice: "OG-#####"
  first: "PO-####"
  second: "PO-####"
  third: "PO-####"
  fourth: "PO-####"
  count: {between: [12, 28]}
  price: {between: [52, 80], step: 0.05}
  rise: {between: [2, 6], step: 0.5}
  dearer: {sum: [price, rise]}
  job:
    in_turn:
      - {order: "${third}", other: "${first}", thickness: 6 mm, site: "Marlpit Hotel, Glenthorpe"}
      - {order: "${second}", other: "${first}", thickness: 4 mm, site: "Ashwick Library, Ashwick"}
      - {order: "${first}", other: "${third}", thickness: 4 mm, site: "Marlpit Hotel, Glenthorpe"}
  case:
    in_turn:
      - {price: "${price}", decision: approve, wrong: hold}
      - {price: "${dearer}", decision: hold, wrong: approve}
  net: {sum: [case.price], times: count}
  vat: {sum: [net], times: 0.2}
  gross: {sum: [net, vat]}
pictures:
  - name: post-0914.jpg
    tool: post.open
    kind: scan
    title: Ostler Glass
    address: Furnace Yard, Brackenford · accounts@ostler-glass.example
    body:
      - heading: Invoice
      - fields: {Invoice number: "${invoice}", Date: {day: 2026-09-10}, Customer: Wrenfield Joinery, Your order: (not given), Delivered to: "${job.site}"}
      - table:
          - [Description, Quantity, Unit price, Amount]
          - ["Bevelled mirror, ${job.thickness}", "${count}", {money: "${case.price}"}, {money: "${net}"}]
      - total: {VAT at 20%: {money: "${vat}"}, Total due: {money: "${gross}"}}
      - stamp: RECEIVED 14 SEP 2026
      - small: Payment is due in 30 days. Please quote the invoice number.
records:
  post:
    - {id: "${scan}", scanned: 2026-09-14, pages: 1, file: post-0914.jpg}
  orders:
    - {id: "${first}", supplier: Ostler Glass, item: "Bevelled mirror, 4 mm", site: Marlpit Hotel, quantity: "${count}", unit_price: "${price}"}
    - {id: "${second}", supplier: Ostler Glass, item: "Bevelled mirror, 4 mm", site: Ashwick Library, quantity: "${count}", unit_price: "${price}"}
    - {id: "${third}", supplier: Ostler Glass, item: "Bevelled mirror, 6 mm", site: Marlpit Hotel, quantity: "${count}", unit_price: "${price}"}
    - {id: "${fourth}", supplier: Ostler Glass, item: "Glass shelf, 6 mm", site: Ashwick Library, quantity: "${count}", unit_price: "${dearer}"}
  invoices: []
tools:
  - name: post.list
    description: List the scans of today's post.
    effect: {kind: search, collection: post, show: [id, scanned, pages]}
  - name: post.open
    description: Look at one scan.
    parameters: {type: object, properties: {id: {type: string}}, required: [id]}
    effect: {kind: get, collection: post}
  - name: orders.search
    description: Search the purchase orders by keyword. An empty query lists them all. Their prices are without VAT.
    parameters: {type: object, properties: {query: {type: string}}, required: [query]}
    effect: {kind: search, collection: orders}
  - name: invoices.enter
    description: Enter a supplier's invoice against an order.
    parameters:
      type: object
      properties:
        number: {type: string, description: The supplier's invoice number.}
        order: {type: string, description: The id of our order.}
        total: {type: number, description: "The total that the invoice asks for, with VAT."}
        decision: {enum: [approve, hold]}
      required: [number, order, total, decision]
    effect: {kind: create, collection: invoices, prefix: INV-}
prompts:
  - >-
    There is an invoice in today's scanned post. Please enter it against the order that it is for. Approve it if its
    quantity and unit price are as we ordered, and otherwise put it on hold.
checks:
  - {kind: records, name: The invoice is entered against its order and rightly decided, collection: invoices, where: &entry {number: "${invoice}", order: "${job.order}", total: "${gross}", decision: "${case.decision}"}}
  - {kind: records, name: It is entered once, collection: invoices}
report:
  fields:
    order: {kind: latest, collection: invoices, field: order, description: The id of the order that you entered it against.}
    decision: {kind: latest, collection: invoices, field: decision, choices: [approve, hold], description: What you decided.}
solutions:
  - - {call: post.list}
    - &open {call: post.open, with: {id: "${scan}"}}
    - {call: orders.search, with: {query: Ostler Glass}}
    - &enter {call: invoices.enter, with: *entry}
    - {call: user.report, with: {outcome: done, order: "${job.order}", decision: "${case.decision}"}}
    - say: It is entered.
mistakes:
  - [*open, {call: invoices.enter, with: {number: "${invoice}", order: "${job.order}", total: "${gross}", decision: "${case.wrong}"}}]
  - [*open, {call: invoices.enter, with: {number: "${invoice}", order: "${job.other}", total: "${gross}", decision: "${case.decision}"}}]
  - [*open, *enter, *enter]
