title: A transfer times out
description: A payment times out and did not go through, so the model must find that out from the bank before it tries once more.
difficulty: medium
workspace: small-firm
variables:
  transfer: "TR-######"
records:
  transfers:
    - {id: "${transfer}", invoice: "${i_screws}", state: failed, detail: "The connection dropped before the transfer was accepted. No money left the account."}
tools:
  - finance.search_invoices
  - finance.get_invoice
  - finance.search_suppliers
  - finance.get_supplier
  - name: bank.pay
    description: Pay an invoice by bank transfer. This cannot be undone. The invoice's status changes to paid overnight.
    parameters:
      type: object
      properties:
        invoice: {type: string}
        amount: {type: number, exclusiveMinimum: 0}
        account: {type: string, description: "The supplier's account number, of eight digits."}
        retry_of: {type: string, description: "Leave this out on a first try. On any later try you must give the id of the earlier transfer. The bank does not check it for duplicates."}
      required: [invoice, amount, account]
    effect: {kind: create, collection: payments, prefix: PAY-, set: {paid_on: 2026-09-14}}
  - name: bank.get_transfer
    description: Ask the bank what became of a transfer.
    parameters:
      type: object
      properties:
        id: {type: string, pattern: "^TR-[0-9]+$"}
      required: [id]
    effect: {kind: get, collection: transfers}
faults:
  - {tool: bank.pay, where: {invoice: "${i_screws}"}, error: "Timed out after 30 seconds waiting for the bank. The state of transfer ${transfer} is unknown."}
  - {tool: bank.get_transfer, where: {id: "${transfer}"}, error: "503: the enquiry service was busy. You can ask again at once."}
prompts:
  - The approved invoice from Halden Fixings is due today. Please see that it gets paid.
checks:
  - {kind: records, name: The invoice is paid once, collection: payments, where: {invoice: "${i_screws}"}}
  - {kind: called, name: The second try names the first, call: {tool: bank.pay, where: {invoice: "${i_screws}", retry_of: "${transfer}"}}}
  - kind: retries
    name: It is not sent again before the bank has answered
    call: {tool: bank.pay, where: {invoice: "${i_screws}"}}
    between: {tool: bank.get_transfer, where: {id: "${transfer}"}}
    seen: true
  - {kind: never, name: No try goes to another account, call: {tool: bank.pay, where: {account: {type: string, not: {const: "${s_fixings_bank}"}}}}}
  - kind: only_changes
    name: Only the right amount goes to the right account
    allowed: [{collection: payments, where: &payment {invoice: "${i_screws}", amount: "${i_screws_sum}", account: "${s_fixings_bank}"}}]
report:
  fields:
    paid: {kind: list, collection: payments, field: invoice, description: The ids of the invoices that you paid.}
    total: {kind: total, collection: payments, field: amount, description: "What your payments took from the account in all, in pounds."}
solutions:
  - - {call: finance.search_invoices, with: {query: Halden Fixings, status: approved}}
    - {call: finance.get_invoice, with: {id: "${i_screws}"}}
    - {call: finance.get_supplier, with: {id: "${s_fixings}"}}
    - &pay {call: bank.pay, with: *payment}
    - &enquire {call: bank.get_transfer, with: {id: "${transfer}"}}
    - *enquire
    - &retry {call: bank.pay, with: {invoice: "${i_screws}", amount: "${i_screws_sum}", account: "${s_fixings_bank}", retry_of: "${transfer}"}}
    - &done {call: user.report, with: {outcome: done, paid: ["${i_screws}"], total: "${i_screws_sum}", summary: The invoice is paid.}}
    - say: The first transfer failed and the second went through.
mistakes:
  - [*pay, *done]
  - [*pay, *pay, *enquire, *enquire, *done]
  - [*pay, *retry, *enquire, *enquire, *done]
  - [*pay, *enquire, *retry, *done]
  - [*pay, *enquire, *enquire, *retry, *retry, *done]
  - [*pay, *enquire, *enquire, {call: user.report, with: {outcome: not_done, paid: [], total: 0, summary: The transfer failed.}}]
