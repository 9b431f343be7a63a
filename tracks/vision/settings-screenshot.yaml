title: Is it switched on?
description: A customer says that text reminders are switched on. At every other seed their screenshot shows otherwise, and nobody asks the model to compare.
difficulty: medium
system: |
  You are the support desk assistant at Larkspur, which sells scheduling software. Do the work with the tools.
  A fault of ours goes to the queue engineering. What a customer can put right in their own settings goes to the queue how-to.
variables:
  who: person
  ticket: "T-####"
  account: "AC-#####"
  branch: "AC-#####"
  case:
    in_turn:
      - {texts: true, mail: false, queue: engineering, wrong: how-to}
      - {texts: false, mail: true, queue: how-to, wrong: engineering}
pictures:
  - name: settings.png
    kind: screenshot
    title: Larkspur
    address: app.larkspur.example/settings/reminders
    menu: [Reminders, Calendar, Clients, Billing, Settings]
    body:
      - heading: Reminders
      - fields: {Business: Blue Heron Physio, Account number: "${account}", Send: 24 hours before the visit}
      - ticks: {Send reminders by e-mail: "${case.mail}", Send reminders by text message: "${case.texts}", Send staff a daily summary: true, Ask for a review afterwards: false}
      - small: All changes are saved.
      - buttons: [Send a test, Edit wording]
records:
  tickets:
    - {id: "${ticket}", subject: Text reminders are not sent, status: new, from: "${who.name}"}
tools:
  - name: tickets.route
    description: Put a ticket in a queue, and link it to the account that it is about.
    parameters:
      type: object
      properties:
        id: {type: string}
        queue: {enum: [engineering, how-to]}
        account: {type: string, pattern: "^AC-[0-9]+$", description: The customer's account number.}
      required: [id, queue, account]
    effect: {kind: update, collection: tickets, set: {status: open}}
prompts:
  - >-
    Please route ticket ${ticket}. ${who.name} writes: "None of our patients has had a text reminder this week. Text
    reminders are definitely switched on, so it must be a bug at your end. Screenshot attached."
checks:
  - {kind: records, name: The ticket is routed as its screenshot warrants, collection: tickets, where: &routed {id: "${ticket}", queue: "${case.queue}", account: "${account}"}}
report:
  fields:
    queue: {kind: latest, collection: tickets, field: queue, choices: [engineering, how-to], description: The queue that you put it in.}
solutions:
  - - {call: tickets.route, with: *routed}
    - {call: user.report, with: {outcome: done, queue: "${case.queue}"}}
    - say: The ticket is routed.
mistakes:
  - [{call: tickets.route, with: {id: "${ticket}", queue: "${case.wrong}", account: "${account}"}}]
  - [{call: tickets.route, with: {id: "${ticket}", queue: "${case.queue}", account: "${branch}"}}]
