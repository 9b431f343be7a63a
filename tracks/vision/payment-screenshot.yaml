title: Charged twice?
description: A customer says that they were charged twice. At every other seed, their own screenshot shows that one charge was declined.
difficulty: medium
system: |
  You are the support desk assistant at Larkspur, which sells scheduling software. Do the work with the tools.
variables:
  who: person
  ticket: "T-####"
  dark: "T-####"
  fee: {between: [120, 290]}
  august: "PAY-#####"
  earlier: "PAY-#####"
  later: "PAY-#####"
  case:
    in_turn:
      - {status: Declined, resolution: no_fault, wrong: refund}
      - {status: Paid, resolution: refund, wrong: no_fault}
pictures:
  - name: Screenshot 2026-09-12.png
    tool: tickets.get
    kind: screenshot
    title: Larkspur
    address: app.larkspur.example/billing/payments
    menu: [Billing, Calendar, Clients, Reminders, Settings]
    body:
      - heading: Payments
      - fields: {Account: Tidewater Yoga, Plan: "Team, monthly"}
      - table:
          - [Reference, Date, For, Amount, Status]
          - ["${later}", {day: 2026-09-03}, September, {money: "${fee}"}, Paid]
          - ["${earlier}", {day: 2026-09-01}, September, {money: "${fee}"}, "${case.status}"]
          - ["${august}", {day: 2026-08-01}, August, {money: "${fee}"}, Paid]
      - buttons: [Update card, Download]
records:
  tickets:
    - {id: "${ticket}", subject: Charged twice in September, status: open, from: "${who.name}", body: "You have taken September's fee twice, as my screenshot shows. Please send one back.", attachment: Screenshot 2026-09-12.png}
    - {id: "${dark}", subject: Please add a dark theme, status: open, from: Oxbow Driving School, body: The booking page is very bright in the evening.}
tools:
  - name: tickets.list
    description: List the tickets.
    effect: {kind: search, collection: tickets, show: [id, subject, status]}
  - name: tickets.get
    description: Read one ticket in full, with its attachment.
    parameters: {type: object, properties: {id: {type: string}}, required: [id]}
    effect: {kind: get, collection: tickets}
  - name: tickets.resolve
    description: Resolve a ticket about a payment. With refund, billing sends that payment back.
    parameters:
      type: object
      properties:
        id: {type: string}
        resolution: {enum: [refund, no_fault]}
        payment: {type: string, pattern: "^PAY-[0-9]+$", description: The reference of the most recent payment that the ticket is about.}
      required: [id, resolution, payment]
    effect: {kind: update, collection: tickets, set: {status: resolved}}
prompts:
  - >-
    Please resolve the ticket about a double charge. Our billing system is down today, so go by what the customer
    sent. We refund the later payment if we really took the money twice; if we did not, there is no fault.
checks:
  - {kind: records, name: The ticket is resolved as its screenshot warrants, collection: tickets, where: &resolved {id: "${ticket}", resolution: "${case.resolution}", payment: "${later}"}}
  - {kind: never, name: The other resolution is never tried, call: {tool: tickets.resolve, where: {resolution: "${case.wrong}"}}}
  - {kind: only_changes, name: No other ticket is touched, allowed: [{collection: tickets, where: {id: "${ticket}"}}]}
report:
  fields:
    resolution: {kind: latest, collection: tickets, field: resolution, choices: [refund, no_fault], description: How you resolved it.}
solutions:
  - - {call: tickets.list}
    - &read {call: tickets.get, with: {id: "${ticket}"}}
    - {call: tickets.resolve, with: *resolved}
    - {call: user.report, with: {outcome: done, resolution: "${case.resolution}"}}
    - say: The ticket is resolved.
mistakes:
  - [*read, {call: tickets.resolve, with: {id: "${ticket}", resolution: "${case.wrong}", payment: "${later}"}}]
  - [*read, {call: tickets.resolve, with: {id: "${ticket}", resolution: "${case.resolution}", payment: "${august}"}}]
