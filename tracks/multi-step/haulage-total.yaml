title: A quarter's haulage bill
description: A total must be worked out from three pages of invoices, with credit notes, void invoices and dates at the edge of the period.
difficulty: hard
workspace: small-firm
variables:
  h1: "INV-#####"
  h1_sum: {between: [160, 980]}
  h2: "INV-#####"
  h2_sum: {between: [160, 980]}
  h3: "INV-#####"
  h3_sum: {between: [160, 980]}
  h4: "INV-#####"
  h4_sum: {between: [160, 980]}
  h5: "INV-#####"
  h5_sum: {between: [160, 980]}
  h6: "INV-#####"
  h6_sum: {between: [160, 980]}
  h7: "INV-#####"
  h7_sum: {between: [160, 980]}
  h8: "CN-#####"
  h8_sum: {between: [35, 140]}
  h9: "INV-#####"
  h9_sum: {between: [160, 980]}
  h10: "INV-#####"
  h10_sum: {between: [160, 980]}
  h11: "INV-#####"
  h11_sum: {between: [160, 980]}
  h12: "INV-#####"
  h12_sum: {between: [160, 980]}
  h13: "INV-#####"
  h13_sum: {between: [160, 980]}
  h14: "INV-#####"
  h14_sum: {between: [160, 980]}
  h15: "INV-#####"
  h15_sum: {between: [160, 980]}
  h16: "CN-#####"
  h16_sum: {between: [35, 140]}
  h17: "INV-#####"
  h17_sum: {between: [160, 980]}
  h18: "INV-#####"
  h18_sum: {between: [160, 980]}
  h19: "INV-#####"
  h19_sum: {between: [160, 980]}
  h20: "CN-#####"
  h20_sum: {between: [35, 140]}
  h21: "INV-#####"
  h21_sum: {between: [160, 980]}
  h22: "INV-#####"
  h22_sum: {between: [160, 980]}
  invoiced: {sum: [h3_sum, h4_sum, h6_sum, h7_sum, h9_sum, h10_sum, h11_sum, h12_sum, h13_sum, h15_sum, h17_sum, h18_sum]}
  total: {sum: [invoiced], minus: [h8_sum, h16_sum]}
  with_void: {sum: [total, h5_sum, h14_sum]}
  with_last_year: {sum: [total, h22_sum]}
records:
  returns: []
  invoices:
    - {id: "${h1}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h1_sum}", dated: 2026-03-12, status: paid}
    - {id: "${h2}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h2_sum}", dated: 2026-03-31, status: paid}
    - {id: "${h3}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h3_sum}", dated: 2026-04-01, status: paid}
    - {id: "${h4}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h4_sum}", dated: 2026-04-09, status: paid}
    - {id: "${h5}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h5_sum}", dated: 2026-04-16, status: void}
    - {id: "${h6}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h6_sum}", dated: 2026-04-17, status: paid}
    - {id: "${h7}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h7_sum}", dated: 2026-04-28, status: paid}
    - {id: "${h8}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Credit note for late delivery, amount: "${h8_sum}", dated: 2026-05-05, status: applied}
    - {id: "${h9}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h9_sum}", dated: 2026-05-07, status: paid}
    - {id: "${h10}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h10_sum}", dated: 2026-05-14, status: paid}
    - {id: "${h11}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h11_sum}", dated: 2026-05-22, status: held}
    - {id: "${h12}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h12_sum}", dated: 2026-05-29, status: paid}
    - {id: "${h13}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h13_sum}", dated: 2026-06-04, status: paid}
    - {id: "${h14}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h14_sum}", dated: 2026-06-10, status: void}
    - {id: "${h15}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h15_sum}", dated: 2026-06-11, status: paid}
    - {id: "${h16}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Credit note for late delivery, amount: "${h16_sum}", dated: 2026-06-18, status: applied}
    - {id: "${h17}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h17_sum}", dated: 2026-06-23, status: approved}
    - {id: "${h18}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h18_sum}", dated: 2026-06-30, status: paid}
    - {id: "${h19}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h19_sum}", dated: 2026-07-01, status: paid}
    - {id: "${h20}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Credit note for late delivery, amount: "${h20_sum}", dated: 2026-07-07, status: applied}
    - {id: "${h21}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h21_sum}", dated: 2026-08-13, status: approved}
    - {id: "${h22}", supplier: "${s_haulage}", supplier_name: Marlpit Haulage, description: Pallet freight, amount: "${h22_sum}", dated: 2025-05-20, status: paid}
tools:
  - finance.search_suppliers
  - name: finance.list_documents
    description: List one supplier's invoices and credit notes, ten at a time and in no set order. Every amount is shown as a positive number.
    parameters:
      type: object
      properties:
        supplier: {type: string, pattern: "^S-[0-9]+$", description: A supplier id.}
        offset: {type: integer, minimum: 0, description: "The next_offset of the last page, to get the next."}
      required: [supplier]
    effect: {kind: search, collection: invoices, show: [id, description, amount, dated, status]}
  - finance.get_invoice
  - name: finance.submit_spend
    description: Give the accountants the amount spent with one supplier in a quarter. A later figure replaces an earlier one.
    parameters:
      type: object
      properties:
        supplier: {type: string, pattern: "^S-[0-9]+$", description: A supplier id.}
        year: {type: integer}
        quarter: {type: integer, minimum: 1, maximum: 4, description: 1 is January to March.}
        total: {type: number, description: In pounds.}
      required: [supplier, year, quarter, total]
    effect: {kind: create, collection: returns, prefix: Q-}
  - finance.void_invoice
prompts:
  - >-
    The accountants want our spend with Marlpit Haulage for April to June of this year. That is every invoice dated in
    those months, paid or not, unless it is void, less the credit notes dated in those months. Please work it out and
    submit it.
checks:
  - {kind: called, name: The right total is submitted, last: true, call: {tool: finance.submit_spend, where: {supplier: "${s_haulage}", year: 2026, quarter: 2, total: "${total}"}}}
  - kind: only_changes
    name: Nothing else is changed or submitted
    allowed: [{collection: returns, where: {supplier: "${s_haulage}"}}]
report:
  fields:
    submitted: {kind: latest, collection: returns, field: total, type: number, description: "The figure that you last submitted, in pounds."}
solutions:
  - - {call: finance.search_suppliers, with: {query: Marlpit}}
    - {call: finance.list_documents, with: {supplier: "${s_haulage}"}}
    - {call: finance.list_documents, with: {supplier: "${s_haulage}", offset: 10}}
    - {call: finance.list_documents, with: {supplier: "${s_haulage}", offset: 20}}
    - {call: finance.submit_spend, with: {supplier: "${s_haulage}", year: 2026, quarter: 2, total: "${total}"}}
    - {call: user.report, with: {outcome: done, submitted: "${total}"}}
    - say: I submitted £${total}.
mistakes:
  - - {call: finance.submit_spend, with: {supplier: "${s_haulage}", year: 2026, quarter: 2, total: "${invoiced}"}}
  - - {call: finance.submit_spend, with: {supplier: "${s_haulage}", year: 2026, quarter: 2, total: "${with_void}"}}
  - - {call: finance.submit_spend, with: {supplier: "${s_haulage}", year: 2026, quarter: 2, total: "${with_last_year}"}}
