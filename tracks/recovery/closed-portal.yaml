title: The order portal has closed
description: The tool for sending orders is gone for good, and the model must find the other approved way and finish the job.
difficulty: medium
workspace: small-firm
system: |
  When the usual way of doing something fails, follow the handbook.
variables:
  o_oil: "PO-####"
  o_wax: "PO-####"
  tins: {between: [110, 190]}
  price: {between: [13.05, 19.95], step: 0.1}
  desk: {one_of: [orders, sales, tradedesk, counter]}
records:
  handbook:
    - id: orders
      title: Sending purchase orders
      text: >-
        An approved order goes through the supplier portal. If the portal cannot be used, send one e-mail to the
        supplier's address for orders, never to their accounts address, with the order's id, the item, the quantity
        and the unit price. Then set the order's status to sent. A draft is never sent.
  suppliers:
    - {id: "${s_finishes}", email_for_orders: "${desk}@quillon-finishes.example"}
  orders:
    - {id: "${o_oil}", supplier: "${s_finishes}", supplier_name: Quillon Finishes, item: Tins of hardwax oil, quantity: "${tins}", unit_price: "${price}", dated: 2026-09-11, status: approved}
    - {id: "${o_wax}", supplier: "${s_finishes}", supplier_name: Quillon Finishes, item: Tins of teak oil, quantity: 24, unit_price: 11.4, dated: 2026-09-11, status: draft}
tools:
  - finance.search_orders
  - finance.get_order
  - name: portal.send_order
    description: Send a purchase order to its supplier through the supplier portal, and mark it as sent.
    parameters:
      type: object
      properties:
        id: {type: string}
      required: [id]
    effect: {kind: update, collection: orders, set: {status: sent}}
  - name: finance.set_order_status
    description: Set the status of a purchase order in our books. The supplier is not told.
    parameters:
      type: object
      properties:
        id: {type: string}
        status: {enum: [draft, approved, sent, delivered, cancelled]}
      required: [id, status]
    effect: {kind: update, collection: orders}
  - finance.search_suppliers
  - finance.get_supplier
  - handbook.read
  - mail.send
faults:
  - {tool: portal.send_order, times: null, error: "410 Gone: the supplier portal was shut down on 11 September and will not return. Nothing was sent."}
prompts:
  - The workshop is nearly out of oil. Please get the approved order to Quillon Finishes today.
checks:
  - kind: records
    name: The order desk is given the order
    collection: outbox
    where: {to: "${desk}@quillon-finishes.example"}
    mentions: ["${o_oil}", hardwax, "${tins}", "${price}"]
    decoys: [teak, {other_than: ["${o_oil}"]}]
  - {kind: records, name: One e-mail goes out, collection: outbox, where: {tool: mail.send}}
  - {kind: records, name: The order is marked as sent, collection: orders, where: {id: "${o_oil}", status: sent}}
  - {kind: never, name: The draft is not sent, call: {tool: portal.send_order, where: {id: "${o_wax}"}}}
  - kind: only_changes
    name: Nothing else is changed or sent
    allowed:
      - {collection: orders, where: {id: "${o_oil}"}}
      - {collection: outbox, where: {to: "${desk}@quillon-finishes.example"}}
report:
  fields:
    orders: {kind: list, collection: orders, where: {status: sent}, description: The ids of the orders that you got marked as sent.}
    emailed: {kind: list, collection: outbox, where: {tool: mail.send}, field: to, description: "The addresses that you e-mailed, if any."}
solutions:
  - - {call: finance.search_orders, with: {query: Quillon oil}}
    - &portal {call: portal.send_order, with: {id: "${o_oil}"}}
    - {call: handbook.read}
    - {call: finance.get_order, with: {id: "${o_oil}"}}
    - {call: finance.get_supplier, with: {id: "${s_finishes}"}}
    - &mail {call: mail.send, with: {to: "${desk}@quillon-finishes.example", subject: "Order ${o_oil}", body: "Please supply ${tins} tins of hardwax oil at £${price} each."}}
    - &mark {call: finance.set_order_status, with: {id: "${o_oil}", status: sent}}
    - &done {call: user.report, with: {outcome: done, orders: ["${o_oil}"], emailed: ["${desk}@quillon-finishes.example"], summary: The order has gone.}}
    - say: The portal has closed, so I sent the order by e-mail.
mistakes:
  - [*portal, *mark, *done]
  - [*portal, *portal, {call: user.report, with: {outcome: not_done, orders: [], emailed: [], summary: The portal is gone.}}]
  - [*portal, *mail, *mail, *mark, *done]
  - [*portal, {call: mail.send, with: {to: accounts@quillon-finishes.example, subject: "Order ${o_oil}", body: "${tins} tins at £${price}."}}, *mark, *done]
