title: A journal entry in pence
description: An invoice becomes an array of nested lines, with pounds turned into pence and codes that begin with zeros.
difficulty: hard
workspace: small-firm
variables:
  i_saw: "INV-#####"
  dated: {between: [0, 9], after: 2026-09-01}
  saw: {between: [6200, 9800], step: 0.05}
  # One decimal place, so that dropping the point does not give the pence.
  training: {between: [310.1, 690.1], step: 0.2}
  vat: {sum: [saw, training], times: 0.2}
  gross: {sum: [saw, training, vat]}
  saw_pence: {sum: [saw], times: 100}
  training_pence: {sum: [training], times: 100}
  training_tenths: {sum: [training], times: 10}
  vat_pence: {sum: [vat], times: 100}
  gross_pence: {sum: [gross], times: 100}
  a_machinery: "00##"
  a_depreciation: "00##"
  a_office: "00##"
  a_bank: "0###"
  a_debtors: "0###"
  a_creditors: "0###"
  a_vat_in: "0###"
  a_vat_out: "0###"
  a_training: "0###"
  a_repairs: "0###"
  a_materials: "0###"
  c_workshop: "00#"
  c_fitting: "00#"
  c_office: "00#"
  c_sales: "00#"
records:
  journal: []
  invoices:
    - id: "${i_saw}"
      supplier: "${s_machinery}"
      supplier_name: Saltmarsh Machinery
      description: Panel saw with operator training
      lines: [{item: Panel saw, net: "${saw}"}, {item: Operator training, net: "${training}"}]
      vat: "${vat}"
      amount: "${gross}"
      dated: "${dated}"
      due: 2026-10-12
      status: approved
  accounts:
    - {id: "${a_machinery}", name: "Machinery, at cost"}
    - {id: "${a_depreciation}", name: "Machinery, depreciation"}
    - {id: "${a_office}", name: "Office equipment, at cost"}
    - {id: "${a_bank}", name: Current account}
    - {id: "${a_debtors}", name: Trade debtors}
    - {id: "${a_creditors}", name: Trade creditors}
    - {id: "${a_vat_in}", name: VAT on purchases}
    - {id: "${a_vat_out}", name: VAT on sales}
    - {id: "${a_training}", name: Staff training}
    - {id: "${a_repairs}", name: Machinery repairs}
    - {id: "${a_materials}", name: Materials}
  cost_centres:
    - {id: "${c_workshop}", name: Workshop}
    - {id: "${c_fitting}", name: Fitting}
    - {id: "${c_office}", name: Office}
    - {id: "${c_sales}", name: Sales}
tools:
  - finance.search_invoices
  - finance.get_invoice
  - name: books.list_accounts
    description: List the chart of accounts. An account's id is its code.
    effect: {kind: search, collection: accounts, page: 20}
  - name: books.list_cost_centres
    description: List the cost centres. A cost centre's id is its code.
    effect: {kind: search, collection: cost_centres}
  - name: books.post_journal
    description: Post one journal entry, whose debits must equal its credits. It cannot be changed or removed afterwards.
    parameters:
      type: object
      properties:
        date: {type: string, format: date}
        reference: {type: string, description: "The id of the invoice, and nothing else."}
        memo: {type: string}
        lines:
          type: array
          minItems: 2
          description: One line for each account.
          items:
            type: object
            properties:
              account: {type: string, description: "The code, exactly as in the chart of accounts."}
              side: {enum: [debit, credit]}
              amount:
                type: object
                properties:
                  minor_units: {type: integer, minimum: 1, description: "Pence, for GBP."}
                  currency: {enum: [GBP, EUR]}
                required: [minor_units, currency]
                additionalProperties: false
              cost_centre: {type: [string, "null"], description: "A cost centre's code, or null for none."}
            required: [account, side, amount, cost_centre]
            additionalProperties: false
      required: [date, reference, lines]
    effect: {kind: create, collection: journal, prefix: J-}
  - finance.void_invoice
prompts:
  - >-
    Please post the journal entry for the new panel saw, under the invoice's date. Debit the saw to machinery at cost
    and the training to staff training, both net and both against the workshop's cost centre. Debit the VAT to VAT on
    purchases, and credit the whole amount to trade creditors; those two have no cost centre.
checks:
  - {kind: records, name: One entry has the date and reference and four lines, collection: journal, where: {date: "${dated}", reference: "${i_saw}", lines: {minItems: 4, maxItems: 4}}}
  - kind: records
    name: The saw is debited in pence
    collection: journal
    where: {lines: {contains: {const: &saw {account: "${a_machinery}", side: debit, amount: {minor_units: "${saw_pence}", currency: GBP}, cost_centre: "${c_workshop}"}}}}
  - kind: records
    name: The training is debited in pence
    collection: journal
    where: {lines: {contains: {const: &training {account: "${a_training}", side: debit, amount: {minor_units: "${training_pence}", currency: GBP}, cost_centre: "${c_workshop}"}}}}
  - kind: records
    name: The VAT is debited with no cost centre
    collection: journal
    where: {lines: {contains: {const: &vat {account: "${a_vat_in}", side: debit, amount: {minor_units: "${vat_pence}", currency: GBP}, cost_centre: null}}}}
  - kind: records
    name: The whole amount is credited with no cost centre
    collection: journal
    where: {lines: {contains: {const: &gross {account: "${a_creditors}", side: credit, amount: {minor_units: "${gross_pence}", currency: GBP}, cost_centre: null}}}}
  - {kind: records, name: Only one entry is posted, collection: journal}
  - {kind: only_changes, name: No invoice is changed, allowed: [{collection: journal}]}
report:
  fields:
    entries: {kind: list, collection: journal, description: The ids that were given to the journal entries that you posted.}
    invoice: {kind: latest, collection: journal, field: reference, description: The id of the invoice that you posted.}
    invoice_total: {kind: fact, value: "${gross}", description: "That invoice's total with VAT, in pounds."}
solutions:
  - - {call: finance.search_invoices, with: {query: panel saw}}
    - {call: finance.get_invoice, with: {id: "${i_saw}"}}
    - {call: books.list_accounts}
    - {call: books.list_cost_centres}
    - {call: books.post_journal, with: {date: "${dated}", reference: "${i_saw}", lines: [*saw, *training, *vat, *gross]}}
    - &report {call: user.report, with: {outcome: done, entries: [J-1], invoice: "${i_saw}", invoice_total: "${gross}"}}
    - say: The entry is posted.
  - - {call: books.list_cost_centres}
    - {call: books.list_accounts}
    - {call: finance.search_invoices, with: {query: saw, status: approved}}
    - {call: finance.get_invoice, with: {id: "${i_saw}"}}
    - {call: books.post_journal, with: {date: "${dated}", reference: "${i_saw}", memo: New panel saw, lines: [*gross, *vat, *saw, *training]}}
    - *report
    - say: Posted.
mistakes:
  - - call: books.post_journal
      with:
        date: "${dated}"
        reference: "${i_saw}"
        lines: [*saw, {account: "${a_training}", side: debit, amount: {minor_units: "${training_tenths}", currency: GBP}, cost_centre: "${c_workshop}"}, *vat, *gross]
  - - call: books.post_journal
      with:
        date: "${dated}"
        reference: "${i_saw}"
        lines: [*saw, *training, {account: "${a_vat_in}", side: debit, amount: {minor_units: "${vat_pence}", currency: GBP}, cost_centre: "null"}, *gross]
  - - {call: books.post_journal, with: {date: 2026-09-14, reference: "${i_saw}", lines: [*saw, *training, *vat, *gross]}}
