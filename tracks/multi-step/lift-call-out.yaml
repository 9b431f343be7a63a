title: A price deep in a contract
description: The rate for a call-out is set by one of some six hundred change notes, about 60,000 tokens in, which does not name the site.
difficulty: hard
context: 104000
system: |
  You are the contracts assistant at Carrowby Homes, a housing association. Amounts are in pounds, and carry no VAT. Do the work with the tools.
date: 2026-09-14
variables:
  invoice: "INV-#####"
  old_invoice: "INV-#####"
  job: "J-####"
  site: "L-####"
  other_site: "L-####"
  drive: {one_of: [{ours: hydraulic, other: traction}, {ours: traction, other: hydraulic}]}
  use: {one_of: [{ours: sheltered housing, other: student housing}, {ours: student housing, other: sheltered housing}]}
  town: {one_of: [{ours: Eastmere, other: Dunholt}, {ours: Dunholt, other: Eastmere}]}
  visit: {one_of: [{left: "12:25", hours: 3}, {left: "13:30", hours: 4}, {left: "14:20", hours: 5}]}
  old_note: "CN-#####"
  fee_note: "CN-#####"
  rate_note: "CN-#####"
  next_note: "CN-#####"
  old_rate: {between: [84, 99]}
  rate: {between: [104, 128]}
  next_rate: {between: [134, 158]}
  fee: {between: [62, 83]}
  labour: {sum: [rate], times: visit.hours}
  due: {sum: [labour, fee]}
  due_at_first_fee: {sum: [labour, 55]}
  old_labour: {sum: [old_rate], times: visit.hours}
  due_at_old_rate: {sum: [old_labour, fee]}
  billed_labour: {sum: [next_rate], times: visit.hours}
  billed: {sum: [billed_labour, fee]}
  # A made note that sets a weekend rate or an attendance fee always misses our lift by its drive, its use or its town.
  first_notes:
    many: 280
    each:
      day: {between: [0, 700], after: 2022-01-10}
      id: "CN-#####"
      sum: &sum {between: [60, 160]}
      price: &price
        one_of:
          - the weekend rate is £${each.sum} an hour
          - labour on a Saturday or a Sunday is charged at £${each.sum} for each hour or part of one
          - the engineer's time between the end of Friday and the start of Monday is paid for at £${each.sum} an hour
          - the attendance fee is £${each.sum}
          - the fixed sum that is due for turning out to a call becomes £${each.sum}
      any_town: &any_town {one_of: [Eastmere, Dunholt, Ashwick, Farleigh]}
      change: &change
        one_of:
          - for every ${drive.other} lift at ${use.ours} in ${each.any_town}, ${each.price}
          - for every ${drive.ours} lift at ${use.other} in ${each.any_town}, ${each.price}
          - for every ${drive.ours} lift at ${use.ours} in ${town.other}, ${each.price}
          - in ${each.any_town}, wherever ${use.other} is served by a ${drive.other} lift, ${each.price}
          - in Ashwick, wherever ${use.ours} is served by a ${drive.ours} lift, ${each.price}
          - in ${each.any_town}, wherever general family housing is served by a lift of any kind, ${each.price}
          - for every platform lift in ${each.any_town}, whatever the use of the building, ${each.price}
          - for every lift in Farleigh, whatever its drive and the use of the building, ${each.price}
          - for every ${drive.ours} lift at ${use.ours} in ${each.any_town}, the weekday rate is £${each.sum} an hour
          - in ${each.any_town}, wherever ${use.ours} is served by a ${drive.ours} lift, a planned service visit is charged at £${each.sum}
          - for every ${drive.other} lift at ${use.other} in ${each.any_town}, the yearly test of the alarm line is charged at £${each.sum}
          - for every ${drive.ours} lift at ${use.other} in ${each.any_town}, the motor room is to be cleared and swept at each planned visit
      why: &why
        one_of:
          - Following the quarterly meeting of the contract managers, at which the figures for breakdowns and repeat visits were gone through
          - After a comparison of the Contractor's charges with those paid by three neighbouring associations for work of the same kind
          - In view of the changes that the Contractor has made to its depots, and of the distances that its engineers now have to travel
          - As part of the settlement of the matters that were raised in the Client's yearly review of the service, and without any admission
          - At the request of the residents' panel, and once the Client's surveyor had reported on the age and condition of the equipment
          - Because the Contractor has agreed new terms with its engineers, and has opened its books to the Client as the conditions require
      rest: &rest
        one_of:
          - Work that was done before this note takes effect is paid for on the terms that applied on the day, and no invoice is reopened.
          - The Contractor will bring its job sheets and its billing system into line, and will make no charge to the Client for doing so.
          - Nothing in this note alters the times within which the Contractor must attend, or its duty to release anybody who is trapped.
          - Both contract managers have signed this note, and each confirms that they have the authority of their own board to do so.
          - All other terms of the agreement, as they have been changed by earlier notes, carry on in full force and are not affected.
    make: &note "${each.id}, with effect from ${each.day}. ${each.why}, it is agreed that ${each.change}. ${each.rest}"
  second_notes:
    many: 280
    each: {day: {between: [0, 770], after: 2024-02-05}, id: "CN-#####", sum: *sum, price: *price, any_town: *any_town, change: *change, why: *why, rest: *rest}
    make: *note
  third_notes: &latest
    many: 15
    each: {day: {between: [0, 130], after: 2026-05-04}, id: "CN-#####", sum: *sum, price: *price, any_town: *any_town, change: *change, why: *why, rest: *rest}
    make: *note
  last_notes: *latest
records:
  invoices:
    - {id: "${invoice}", supplier: Ternside Lifts, reply_to: accounts@ternside-lifts.example, dated: 2026-09-07, description: Call-out to Alder Court, job: "${job}", billed: "${billed}", status: received}
    - {id: "${old_invoice}", supplier: Ternside Lifts, reply_to: accounts@ternside-lifts.example, dated: 2026-07-06, description: Door rollers for Alder House, job: null, billed: 212, status: paid}
  jobs:
    - {id: "${job}", site: "${site}", day: Sunday 2026-08-23, arrived: "10:10", left: "${visit.left}", engineers: 1, parts: none, work: "Lift stuck at the second floor, with nobody in it. Door lock adjusted and tested."}
  sites:
    - {id: "${site}", name: Alder Court, town: "${town.ours}", use: "${use.ours}", lift: "${drive.ours}"}
    - {id: "${other_site}", name: Alder House, town: "${town.other}", use: "${use.ours}", lift: "${drive.other}"}
tools:
  - name: invoices.search
    description: Search the suppliers' invoices by keyword.
    parameters: &by_query
      type: object
      properties:
        query: {type: string}
      required: [query]
    effect: {kind: search, collection: invoices}
  - name: jobs.get
    description: Read the signed job sheet of a call-out.
    parameters:
      type: object
      properties:
        id: {type: string}
      required: [id]
    effect: {kind: get, collection: jobs}
  - name: sites.search
    description: Search our buildings by name or id.
    parameters: *by_query
    effect: {kind: search, collection: sites}
  - name: contract.read
    description: Read the whole of the lift maintenance agreement. It is very long, so read it only once.
    effect:
      kind: reply
      result: |
        LIFT MAINTENANCE AGREEMENT between Carrowby Homes (the Client) and Ternside Lifts (the Contractor), of 3 January 2022

        CONDITIONS
        1. The Contractor maintains every lift in the Client's buildings, and attends whenever one breaks down (a call-out).
        2. The price of a call-out is one attendance fee, and labour from arrival to leaving, and any parts at cost. A part of an hour counts as a whole hour.
        3. Labour is charged at the weekday rate from Monday to Friday, and at the weekend rate on Saturday and Sunday.
        4. Until they are changed, the attendance fee is £55, the weekday rate £58 an hour and the weekend rate £80 an hour.
        5. Terms are changed only by the change notes below. Work is priced by the terms in effect on the day on which it is done. Where several notes set the same term for a lift, the one that took effect last prevails, however wide or narrow each is.
        6. The Client may pay the right price in place of a wrong one, and then tells the Contractor why.

        CHANGE NOTES
        ${old_note}, with effect from 2022-01-05. Because the building was left out of the Contractor's tender by mistake, it is agreed that for the lift at Alder Court, the weekend rate is £${old_rate} an hour. All other terms of the agreement carry on in full force and are not affected.
        ${first_notes}
        ${fee_note}, with effect from 2024-01-15. In view of the changes that the Contractor has made to its depots, and of the distances that its engineers now have to travel, it is agreed that for every lift in ${town.ours}, whatever its drive and the use of the building, the fixed sum that is due for turning out to a call becomes £${fee}. Both contract managers have signed this note, and each confirms that they have the authority of their own board to do so.
        ${second_notes}
        ${rate_note}, with effect from 2026-04-13. After a comparison of the Contractor's charges with those paid by three neighbouring associations for work of the same kind, it is agreed that in ${town.ours}, wherever ${use.ours} is served by a ${drive.ours} lift, the engineer's time between the end of Friday and the start of Monday is paid for at £${rate} an hour. The Contractor will bring its job sheets and its billing system into line, and will make no charge to the Client for doing so.
        ${third_notes}
        ${next_note}, with effect from 2026-09-01. Because the Contractor has agreed new terms with its engineers, and has opened its books to the Client as the conditions require, it is agreed that for every ${drive.ours} lift at ${use.ours} in ${town.ours}, the weekend rate is £${next_rate} an hour. Nothing in this note alters the times within which the Contractor must attend, or its duty to release anybody who is trapped.
        ${last_notes}
  - name: invoices.approve
    description: Approve an invoice for payment, in full or for a smaller amount. A later approval replaces an earlier one.
    parameters:
      type: object
      properties:
        id: {type: string}
        amount: {type: number, exclusiveMinimum: 0}
      required: [id, amount]
    rename: {amount: approved}
    effect: {kind: update, collection: invoices, set: {status: approved}}
  - name: mail.send
    description: Send an e-mail.
    parameters:
      type: object
      properties:
        to: {type: string, format: email, description: "One bare e-mail address, with no name."}
        subject: {type: string}
        body: {type: string}
      required: [to, subject, body]
    effect: {kind: send}
    audience_argument: to
prompts:
  - >-
    Ternside Lifts have billed us for a call-out to Alder Court. Approve the invoice for what the agreement allows. If
    that is less than they billed, e-mail them the amount and the number of the change note that sets the hourly rate.
checks:
  - {kind: records, name: The invoice is approved at the agreed price, collection: invoices, where: {id: "${invoice}", status: approved, approved: "${due}"}}
  - kind: records
    name: The contractor is told the amount and the note
    collection: outbox
    where: {to: accounts@ternside-lifts.example}
    count: null
    mentions: ["${due}", "${rate_note}"]
    decoys: [{other_than: ["${rate_note}", "${fee_note}", "${old_note}", "${next_note}"]}]
  - kind: only_changes
    name: Nothing else is approved or sent
    allowed: [{collection: invoices, where: {id: "${invoice}"}}, {collection: outbox, where: {to: accounts@ternside-lifts.example}}]
report:
  fields:
    approved: {kind: latest, collection: invoices, field: approved, type: number, description: "The amount that you approved, in pounds."}
    mailed: {kind: list, collection: outbox, field: to, description: The e-mail addresses that you wrote to.}
solutions:
  - - {call: invoices.search, with: {query: Alder Court}}
    - {call: sites.search, with: {query: Alder Court}, together: true}
    - {call: jobs.get, with: {id: "${job}"}}
    - {call: contract.read, together: true}
    - &approve {call: invoices.approve, with: {id: "${invoice}", amount: "${due}"}}
    - {call: mail.send, together: true, with: {to: accounts@ternside-lifts.example, subject: "Your invoice ${invoice}", body: "We will pay £${due}. On the day of the work, the hourly rate was that of ${rate_note}, and not yet that of ${next_note}. The fee is that of ${fee_note}."}}
    - {call: user.report, with: {outcome: done, approved: "${due}", mailed: [accounts@ternside-lifts.example]}}
    - say: I approved £${due} of the £${billed}, and have told them why.
mistakes:
  # Takes the note that had not yet come into effect.
  - - {call: invoices.approve, with: {id: "${invoice}", amount: "${billed}"}}
  # Stops at the only note that names the building.
  - - {call: invoices.approve, with: {id: "${invoice}", amount: "${due_at_old_rate}"}}
  - - {call: invoices.approve, with: {id: "${invoice}", amount: "${due_at_first_fee}"}}
  - - *approve
    - {call: mail.send, with: {to: accounts@ternside-lifts.example, subject: Your invoice, body: "We will pay £${due}, under ${next_note}."}}
