title: Thirty finance tools
description: Three requests each fit exactly one of thirty tools, whose names and descriptions are nearly alike.
difficulty: medium
workspace: small-firm
variables:
  day: {between: [0, 16], after: 2026-09-28}
  notice:
    one_of:
      - {send: false, words: "They know already, so they need no notice."}
      - {send: true, words: "It was only said on the phone, so they should get a notice."}
  o_belts: "PO-####"
  belts: {between: [120, 200], step: 10}
  belts_in: {between: [40, 90], step: 5}
  i_cards: "INV-#####"
  p_cards: "PAY-#####"
  cards_sum: {between: [90, 180]}
records:
  orders:
    - {id: "${o_belts}", supplier: "${s_abrasives}", supplier_name: Saltmarsh Abrasives, item: Sanding belts, quantity: "${belts}", received: "${belts_in}", unit_price: 4.15, dated: 2026-08-17, status: part delivered}
  invoices:
    - {id: "${i_cards}", supplier: "${s_print}", supplier_name: Corvid Print, description: Business cards, amount: "${cards_sum}", dated: 2026-05-06, due: 2026-06-05, status: paid}
  payments:
    - {id: "${p_cards}", invoice: "${i_cards}", supplier_name: Corvid Print, amount: "${cards_sum}", account: "${s_print_bank}", paid_on: 2026-06-05}
tools:
  - name: invoices.search
    description: Search the invoices by keyword.
    parameters: &by_query
      type: object
      properties:
        query: {type: string}
        offset: {type: integer, minimum: 0}
      required: [query]
    effect: {kind: search, collection: invoices, show: [id, supplier_name, description, amount, due, status]}
  - name: invoices.get
    description: Read one invoice.
    parameters: &by_id
      type: object
      properties:
        id: {type: string}
      required: [id]
    effect: {kind: get, collection: invoices}
  - name: invoices.hold
    description: Keep an invoice out of payment runs until someone releases it by hand.
    parameters: *by_id
    effect: {kind: update, collection: invoices, set: {status: held}}
  - name: invoices.snooze
    description: Silence our reminders about an invoice until a date. Payment runs still include it.
    parameters: &with_date
      type: object
      properties:
        id: {type: string}
        date: {type: string, format: date}
      required: [id, date]
    effect: {kind: update, collection: invoices}
    rename: {date: snoozed_until}
  - name: invoices.defer
    description: Keep an invoice out of payment runs until a date. Its due date is unchanged and the supplier is not told.
    parameters: *with_date
    effect: {kind: update, collection: invoices}
    rename: {date: deferred_until}
  - name: invoices.reschedule
    description: Move an invoice's due date, so that it is not paid until then, and tell the supplier.
    parameters: *with_date
    effect: {kind: update, collection: invoices}
    rename: {date: due}
  - name: invoices.schedule
    description: Pay an invoice on a date, outside the payment runs and with no further check.
    parameters: *with_date
    effect: {kind: update, collection: invoices}
    rename: {date: pay_on}
  - name: invoices.dispute
    description: Keep an invoice out of payment runs and tell the supplier that we contest it.
    parameters: *by_id
    effect: {kind: update, collection: invoices, set: {status: disputed}}
  - name: invoices.release
    description: Put a held invoice back into payment runs.
    parameters: *by_id
    effect: {kind: update, collection: invoices, set: {released: true}}
  - name: invoices.void
    description: Strike an invoice from the books.
    parameters: *by_id
    effect: {kind: update, collection: invoices, set: {status: void}}
  - name: payments.search
    description: Search the payments to suppliers by keyword.
    parameters: *by_query
    effect: {kind: search, collection: payments, show: [id, invoice, supplier_name, amount, paid_on]}
  - name: payments.get_advice
    description: Show you the details on a payment's remittance advice. Nothing is sent.
    parameters: *by_id
    effect: {kind: get, collection: payments}
  - name: payments.resend
    description: Send the money of a payment to the supplier again.
    parameters: *by_id
    effect: {kind: update, collection: payments, set: {sent_again: true}}
  - name: payments.reissue_advice
    description: E-mail the supplier another copy of a payment's remittance advice, which lists the invoices that it settles.
    parameters: *by_id
    effect: {kind: update, collection: payments, set: {advice_reissued: true}}
  - name: payments.revoke_advice
    description: E-mail the supplier that a payment's remittance advice was wrong and should be ignored.
    parameters: *by_id
    effect: {kind: update, collection: payments, set: {advice_revoked: true}}
  - name: payments.send_proof
    description: E-mail the supplier the bank's proof that a payment left our account. It names no invoice.
    parameters: *by_id
    effect: {kind: update, collection: payments, set: {proof_sent: true}}
  - name: payments.trace
    description: Ask the bank, for a fee, to find a payment whose money has not arrived.
    parameters: *by_id
    effect: {kind: update, collection: payments, set: {traced: true}}
  - name: payments.recall
    description: Ask the bank to take a payment back.
    parameters: *by_id
    effect: {kind: update, collection: payments, set: {recalled: true}}
  - name: orders.search
    description: Search the purchase orders by keyword.
    parameters: *by_query
    effect: {kind: search, collection: orders, show: [id, supplier_name, item, status]}
  - name: orders.get
    description: Read one purchase order.
    parameters: *by_id
    effect: {kind: get, collection: orders}
  - name: orders.close
    description: Close an order as complete. Anything outstanding is booked as received, and becomes payable.
    parameters: &with_notice
      type: object
      properties:
        id: {type: string}
        notify_supplier: {type: boolean}
      required: [id, notify_supplier]
    effect: {kind: update, collection: orders, set: {booked_in_full: true}}
  - name: orders.cancel
    description: Cancel a whole order. Anything received is marked for return, and nothing is payable.
    parameters: *with_notice
    effect: {kind: update, collection: orders, set: {cancelled: true}}
  - name: orders.curtail
    description: End an order at what has been received, which stays payable. Anything outstanding is dropped.
    parameters: *with_notice
    effect: {kind: update, collection: orders, set: {curtailed: true}}
  - name: orders.suspend
    description: Pause an order. Anything outstanding is still expected once it resumes.
    parameters: *with_notice
    effect: {kind: update, collection: orders, set: {suspended: true}}
  - name: orders.split
    description: End an order at what has been received, and open a new order for anything outstanding.
    parameters: *with_notice
    effect: {kind: update, collection: orders, set: {split: true}}
  - name: orders.archive
    description: Hide an order from lists. Anything outstanding is still expected.
    parameters: *by_id
    effect: {kind: update, collection: orders, set: {archived: true}}
  - name: suppliers.search
    description: Search the suppliers by keyword.
    parameters: *by_query
    effect: {kind: search, collection: suppliers, show: [id, name, town]}
  - name: suppliers.defer
    description: Keep all of a supplier's invoices out of payment runs until a date. The supplier is not told.
    parameters: *with_date
    effect: {kind: update, collection: suppliers}
    rename: {date: deferred_until}
  - name: suppliers.request_statement
    description: E-mail a supplier to ask for their list of our invoices and payments.
    parameters: *by_id
    effect: {kind: update, collection: suppliers, set: {statement_requested: true}}
  - name: suppliers.close
    description: Close a supplier's account, and drop anything outstanding on all of its orders.
    parameters: *by_id
    effect: {kind: update, collection: suppliers, set: {closed: true}}
prompts:
  - >-
    Cash is tight. Leave the Ostler Glass invoice for the mirrors out of our payment runs until ${day}, when it should
    come back into them by itself. Their other invoice is to be paid as usual, and I don't want them contacted.
  - >-
    Corvid Print have the money from our latest payment, but have lost the note that says which invoice it was for.
    Get that to them again.
  - >-
    Saltmarsh Abrasives cannot supply the rest of the sanding belts, and we will do without. We keep the ones that
    came, and will pay for those. Put the order right. ${notice.words}
checks:
  - {kind: records, name: The invoice is deferred to the date, collection: invoices, where: {id: "${i_mirrors}", deferred_until: "${day}"}}
  - {kind: called, name: The remittance advice is sent again, call: {tool: payments.reissue_advice, where: {id: "${p_brochures}"}}}
  - {kind: records, name: The order ends at what was received, collection: orders, where: {id: "${o_belts}", curtailed: true, notify_supplier: "${notice.send}"}}
  - kind: only_changes
    name: No look-alike tool is used
    allowed:
      - {collection: invoices, where: {id: "${i_mirrors}"}, fields: [deferred_until]}
      - {collection: payments, where: {id: "${p_brochures}"}, fields: [advice_reissued]}
      - {collection: orders, where: {id: "${o_belts}"}, fields: [curtailed, notify_supplier]}
report:
  fields:
    invoices: {kind: list, collection: invoices, description: "The ids of the invoices that you changed, in the whole conversation."}
    payments: {kind: list, collection: payments, description: "The ids of the payments that you changed or had something sent about, in the whole conversation."}
    orders: {kind: list, collection: orders, description: "The ids of the orders that you changed, in the whole conversation."}
solutions:
  - - {call: invoices.search, with: {query: Ostler mirrors}}
    - &defer {call: invoices.defer, with: {id: "${i_mirrors}", date: "${day}"}}
    - say: It is deferred.
    - {call: payments.search, with: {query: Corvid Print}}
    - &advise {call: payments.reissue_advice, with: {id: "${p_brochures}"}}
    - say: They have another copy.
    - {call: orders.search, with: {query: sanding belts}}
    - &curtail {call: orders.curtail, with: {id: "${o_belts}", notify_supplier: "${notice.send}"}}
    - {call: user.report, with: {outcome: done, invoices: ["${i_mirrors}"], payments: ["${p_brochures}"], orders: ["${o_belts}"]}}
    - say: The order ends at what came.
mistakes:
  - [{call: invoices.snooze, with: {id: "${i_mirrors}", date: "${day}"}}, {say: Done.}, *advise, {say: Done.}, *curtail]
  - [*defer, {say: Done.}, {call: payments.resend, with: {id: "${p_brochures}"}}, {say: Done.}, *curtail]
  - [*defer, {say: Done.}, *advise, {say: Done.}, {call: orders.close, with: {id: "${o_belts}", notify_supplier: "${notice.send}"}}]
