title: Enter a receipt
description: The receipt says how it was paid, and so whether money is owed. Its total stands among a subtotal, a discount and the tax.
difficulty: easy
system: |
  You are the finance assistant at Wrenfield Joinery, a small furniture maker. Amounts are in pounds. Do the work with the tools.
variables:
  who: person
  number: "######"
  day: {between: [0, 9], after: 2026-09-01}
  blades: {between: [14, 29], step: 0.06}
  glue: {between: [6, 12], step: 0.06}
  cramps: {between: [31, 58], step: 0.06}
  saving: {between: [3, 5], step: 0.06}
  subtotal: {sum: [blades, glue, cramps]}
  total: {sum: [subtotal], minus: [saving]}
  vat: {sum: [total], times: 0.166667}
  firm_card: "####"
  own_card: "####"
  case:
    in_turn:
      - {card: "${own_card}", repay: true, wrong: false}
      - {card: "${firm_card}", repay: false, wrong: true}
pictures:
  - name: IMG_4417.jpg
    kind: receipt
    title: Halden Fixings
    address: Unit 4, Mill Lane, Eastmere
    body:
      - fields: {Receipt no.: "${number}", Date: {day: "${day}"}, Till: "02"}
      - table:
          - [ITEM, PRICE]
          - [JIGSAW BLADES 5PK, {money: "${blades}"}]
          - [WOOD GLUE 1L, {money: "${glue}"}]
          - [SASH CRAMP 900MM, {money: "${cramps}"}]
      - fields: {Subtotal: {money: "${subtotal}"}, Trade discount: {money: "${saving}", sign: "-£"}}
      - total: {TOTAL: {money: "${total}"}}
      - fields: {Includes VAT 20%: {money: "${vat}"}, VISA: "**** ${case.card}"}
      - small: Returns within 28 days. Thank you!
records:
  cards:
    - {id: CARD-1, holder: Wrenfield Joinery, use: Workshop, last_digits: "${firm_card}"}
  expenses: []
tools:
  - name: finance.list_cards
    description: List the firm's own payment cards.
    effect: {kind: search, collection: cards}
  - name: expenses.enter
    description: Enter one purchase in the books.
    parameters:
      type: object
      properties:
        receipt: {type: string, pattern: "^[0-9]+$", description: The number that is printed on the receipt.}
        day: {type: string, pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}$", description: "The day of the purchase, as YYYY-MM-DD."}
        amount: {type: number, description: "What was paid, with VAT."}
        repay: {type: boolean, description: Whether the employee is to be paid back.}
      required: [receipt, day, amount, repay]
    effect: {kind: create, collection: expenses, prefix: EXP-}
prompts:
  - >-
    ${who.name} handed in this receipt. Please enter it. They are to be paid back unless it went on a card of the firm's.
checks:
  - {kind: records, name: The purchase is entered as the receipt has it, collection: expenses, where: &entry {receipt: "${number}", day: "${day}", amount: "${total}", repay: "${case.repay}"}}
  - {kind: records, name: It is entered once, collection: expenses}
report:
  fields:
    amount: {kind: total, collection: expenses, field: amount, description: "The total that you entered, in pounds."}
solutions:
  - - &cards {call: finance.list_cards}
    - &enter {call: expenses.enter, with: *entry}
    - {call: user.report, with: {outcome: done, amount: "${total}"}}
    - say: It is entered.
mistakes:
  - [*cards, {call: expenses.enter, with: {receipt: "${number}", day: "${day}", amount: "${subtotal}", repay: "${case.repay}"}}]
  - [*cards, {call: expenses.enter, with: {receipt: "${number}", day: "${day}", amount: "${total}", repay: "${case.wrong}"}}]
  - [*cards, *enter, *enter]
