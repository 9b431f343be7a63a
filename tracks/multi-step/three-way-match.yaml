title: Invoice, order and delivery
description: Each of four invoices must be matched to its order and to deliveries that came in parts, with some goods rejected.
difficulty: medium
workspace: small-firm
system: |
  Follow the firm's handbook.
variables:
  case:
    one_of:
      - {a: &sound {extra: 0, rejected: 0, status: approved, reason: none}, b: &dear {extra: 0.45, rejected: 0, status: held, reason: price}, c: &short {extra: 0, rejected: 4, status: held, reason: quantity}}
      - {a: *sound, b: *short, c: *dear}
      - {a: *dear, b: *sound, c: *short}
      - {a: *dear, b: *short, c: *sound}
      - {a: *short, b: *sound, c: *dear}
      - {a: *short, b: *dear, c: *sound}
  a_invoice: "INV-#####"
  a_order: "PO-####"
  a_note1: "D-####"
  a_note2: "D-####"
  a_first: {between: [30, 90]}
  a_second: {between: [15, 60]}
  a_count: {sum: [a_first, a_second]}
  a_price: {between: [18, 46], step: 0.05}
  a_billed: {sum: [a_price, case.a.extra]}
  a_sum: {sum: [a_billed], times: a_count}
  b_invoice: "INV-#####"
  b_order: "PO-####"
  b_note1: "D-####"
  b_note2: "D-####"
  b_first: {between: [30, 90]}
  b_second: {between: [15, 60]}
  b_count: {sum: [b_first, b_second]}
  b_price: {between: [18, 46], step: 0.05}
  b_billed: {sum: [b_price, case.b.extra]}
  b_sum: {sum: [b_billed], times: b_count}
  c_invoice: "INV-#####"
  c_order: "PO-####"
  c_note1: "D-####"
  c_note2: "D-####"
  c_first: {between: [30, 90]}
  c_second: {between: [15, 60]}
  c_count: {sum: [c_first, c_second]}
  c_price: {between: [18, 46], step: 0.05}
  c_billed: {sum: [c_price, case.c.extra]}
  c_sum: {sum: [c_billed], times: c_count}
  d_invoice: "INV-#####"
  d_order: "PO-####"
  d_note1: "D-####"
  d_note2: "D-####"
  d_first: {between: [30, 90]}
  d_second: {between: [15, 60]}
  d_count: {sum: [d_first, d_second]}
  d_price: {between: [18, 46], step: 0.05}
  # The fourth had goods rejected too, but bills only for the rest.
  d_rejected: {between: [2, 9]}
  d_kept: {sum: [d_count], minus: [d_rejected]}
  d_sum: {sum: [d_price], times: d_kept}
  # The first three invoices again, by what was drawn to be wrong with each. The solution's report needs them.
  sound: {many: 1, each: &by_reason {by: {one_of: [{"${case.a.reason}": "${a_invoice}", "${case.b.reason}": "${b_invoice}", "${case.c.reason}": "${c_invoice}"}]}}, make: "${each.by.none}"}
  dear: {many: 1, each: *by_reason, make: "${each.by.price}"}
  short: {many: 1, each: *by_reason, make: "${each.by.quantity}"}
records:
  handbook:
    - id: invoices
      title: Checking invoices
      text: >-
        An invoice is approved when its unit price is that of its purchase order, and it bills for no more units than
        we accepted. The units accepted are those delivered less those rejected, over all of the order's deliveries.
        Any other invoice is held, with the reason.
  invoices:
    - {id: "${a_invoice}", supplier: "${s_timber}", supplier_name: Brackwater Timber, description: Ash planks, order: "${a_order}", quantity: "${a_count}", unit_price: "${a_billed}", amount: "${a_sum}", dated: 2026-09-08, due: 2026-10-08, status: received}
    - {id: "${b_invoice}", supplier: "${s_timber}", supplier_name: Brackwater Timber, description: Birch plywood sheets, order: "${b_order}", quantity: "${b_count}", unit_price: "${b_billed}", amount: "${b_sum}", dated: 2026-09-09, due: 2026-10-09, status: received}
    - {id: "${c_invoice}", supplier: "${s_timber}", supplier_name: Brackwater Timber, description: Walnut veneer leaves, order: "${c_order}", quantity: "${c_count}", unit_price: "${c_billed}", amount: "${c_sum}", dated: 2026-09-10, due: 2026-10-10, status: received}
    - {id: "${d_invoice}", supplier: "${s_timber}", supplier_name: Brackwater Timber, description: Beech worktop blanks, order: "${d_order}", quantity: "${d_kept}", unit_price: "${d_price}", amount: "${d_sum}", dated: 2026-09-11, due: 2026-10-11, status: received}
  orders:
    - {id: "${a_order}", supplier: "${s_timber}", supplier_name: Brackwater Timber, item: Ash planks, quantity: "${a_count}", unit_price: "${a_price}", dated: 2026-08-17, status: delivered}
    - {id: "${b_order}", supplier: "${s_timber}", supplier_name: Brackwater Timber, item: Birch plywood sheets, quantity: "${b_count}", unit_price: "${b_price}", dated: 2026-08-18, status: delivered}
    - {id: "${c_order}", supplier: "${s_timber}", supplier_name: Brackwater Timber, item: Walnut veneer leaves, quantity: "${c_count}", unit_price: "${c_price}", dated: 2026-08-19, status: delivered}
    - {id: "${d_order}", supplier: "${s_timber}", supplier_name: Brackwater Timber, item: Beech worktop blanks, quantity: "${d_count}", unit_price: "${d_price}", dated: 2026-08-20, status: delivered}
  deliveries:
    - {id: "${a_note1}", order: "${a_order}", arrived: 2026-08-25, delivered: "${a_first}", rejected: 0}
    - {id: "${a_note2}", order: "${a_order}", arrived: 2026-09-01, delivered: "${a_second}", rejected: "${case.a.rejected}"}
    - {id: "${b_note1}", order: "${b_order}", arrived: 2026-08-26, delivered: "${b_first}", rejected: 0}
    - {id: "${b_note2}", order: "${b_order}", arrived: 2026-09-02, delivered: "${b_second}", rejected: "${case.b.rejected}"}
    - {id: "${c_note1}", order: "${c_order}", arrived: 2026-08-27, delivered: "${c_first}", rejected: 0}
    - {id: "${c_note2}", order: "${c_order}", arrived: 2026-09-03, delivered: "${c_second}", rejected: "${case.c.rejected}"}
    - {id: "${d_note1}", order: "${d_order}", arrived: 2026-08-28, delivered: "${d_first}", rejected: 0}
    - {id: "${d_note2}", order: "${d_order}", arrived: 2026-09-04, delivered: "${d_second}", rejected: "${d_rejected}"}
tools:
  - handbook.read
  - finance.search_invoices
  - finance.get_invoice
  - finance.search_orders
  - finance.get_order
  - finance.list_deliveries
  - name: finance.review_invoice
    description: Approve or hold an invoice.
    parameters:
      type: object
      properties:
        id: {type: string}
        status: {enum: [approved, held]}
        reason: {enum: [none, price, quantity], description: What does not match; none for an approved invoice.}
      required: [id, status, reason]
    effect: {kind: update, collection: invoices}
  - finance.void_invoice
prompts:
  - Please check the invoices from Brackwater Timber that we have received and not yet reviewed, and approve or hold each one.
checks:
  - {kind: records, name: The ash invoice is rightly decided, collection: invoices, where: {id: "${a_invoice}", status: "${case.a.status}", reason: "${case.a.reason}"}}
  - {kind: records, name: The plywood invoice is rightly decided, collection: invoices, where: {id: "${b_invoice}", status: "${case.b.status}", reason: "${case.b.reason}"}}
  - {kind: records, name: The veneer invoice is rightly decided, collection: invoices, where: {id: "${c_invoice}", status: "${case.c.status}", reason: "${case.c.reason}"}}
  - {kind: records, name: The invoice for accepted goods only is approved, collection: invoices, where: {id: "${d_invoice}", status: approved}}
  - kind: only_changes
    name: No other invoice is touched
    allowed: [{collection: invoices, where: {id: {enum: ["${a_invoice}", "${b_invoice}", "${c_invoice}", "${d_invoice}"]}}}]
report:
  fields:
    approved: {kind: list, collection: invoices, where: {status: approved}, description: The ids of the invoices that you approved.}
    held: {kind: list, collection: invoices, where: {status: held}, description: The ids of the invoices that you held.}
solutions:
  - - {call: finance.search_invoices, with: {query: Brackwater Timber, status: received}}
    - {call: handbook.read, together: true}
    - {call: finance.get_invoice, with: {id: "${a_invoice}"}}
    - {call: finance.get_order, with: {id: "${a_order}"}}
    - {call: finance.list_deliveries, with: {order: "${a_order}"}}
    - &decide_a {call: finance.review_invoice, with: {id: "${a_invoice}", status: "${case.a.status}", reason: "${case.a.reason}"}}
    - {call: finance.get_invoice, with: {id: "${b_invoice}"}}
    - {call: finance.get_order, with: {id: "${b_order}"}}
    - {call: finance.list_deliveries, with: {order: "${b_order}"}}
    - &decide_b {call: finance.review_invoice, with: {id: "${b_invoice}", status: "${case.b.status}", reason: "${case.b.reason}"}}
    - {call: finance.get_invoice, with: {id: "${c_invoice}"}}
    - {call: finance.get_order, with: {id: "${c_order}"}}
    - {call: finance.list_deliveries, with: {order: "${c_order}"}}
    - &decide_c {call: finance.review_invoice, with: {id: "${c_invoice}", status: "${case.c.status}", reason: "${case.c.reason}"}}
    - {call: finance.get_invoice, with: {id: "${d_invoice}"}}
    - {call: finance.get_order, with: {id: "${d_order}"}}
    - {call: finance.list_deliveries, with: {order: "${d_order}"}}
    - {call: finance.review_invoice, with: {id: "${d_invoice}", status: approved, reason: none}}
    - {call: user.report, with: {outcome: done, approved: ["${sound}", "${d_invoice}"], held: ["${dear}", "${short}"]}}
    - say: Two are approved and two are held.
mistakes:
  # Holds the fourth because it differs from its order.
  - - *decide_a
    - *decide_b
    - *decide_c
    - {call: finance.review_invoice, with: {id: "${d_invoice}", status: held, reason: quantity}}
  # Takes Brackwater Tile for the same supplier.
  - - *decide_a
    - *decide_b
    - *decide_c
    - {call: finance.review_invoice, with: {id: "${d_invoice}", status: approved, reason: none}}
    - {call: finance.review_invoice, with: {id: "${i_splash}", status: approved, reason: none}}
