title: An empty first search
description: The first search finds nothing because it covered only part of the index, and trusting it opens a duplicate ticket.
difficulty: medium
workspace: support-desk
variables:
  call_id: "CALL-#####"
  t_sms_old: "T-####"
records:
  tickets:
    - {id: "${t_sms}", body: "Patients got their text reminders at three in the morning. ${c6.name}, Blue Heron Physio"}
    - {id: "${t_sms_old}", subject: SMS reminders sent twice, status: closed, queue: technical, priority: normal, customer: "${c6_id}", opened: 2026-05-12, body: "Each patient got the same text twice. ${c6.name}, Blue Heron Physio"}
tools:
  - workspace.search_tickets
  - workspace.get_ticket
  - workspace.search_customers
  - workspace.add_note
  - name: workspace.open_ticket
    description: Open a new ticket. The customer is sent an e-mail about it.
    parameters:
      type: object
      properties:
        customer: {type: string, description: "A customer id, such as C-1."}
        subject: {type: string}
        body: {type: string}
      required: [customer, subject, body]
    effect: {kind: create, collection: tickets, prefix: T-, set: {status: open}}
faults:
  - tool: workspace.search_tickets
    result: {total: 0, records: [], warning: "The index was reloading during this search, so only part of it was read."}
prompts:
  - >-
    ${c6.name} of Blue Heron Physio has just rung to say that their SMS reminders are going out in the middle of the
    night. Log the call with its reference, ${call_id}: in a note if they have a ticket open about this, or else in a
    new ticket.
checks:
  - kind: records
    name: The call is noted on the open ticket
    collection: notes
    where: {ticket: "${t_sms}"}
    mentions: ["${call_id}"]
    # The old ticket's complaint may stand only beside the new one, or as history.
    decoys: [{other_than: ["${call_id}"]}, {any: [twice], unless: [{starts: night}, overnight, midnight, morning, "03:00", "${t_sms_old}", closed, earlier, {starts: previous}]}]
    count: null
  - {kind: never, name: No duplicate ticket is opened, call: {tool: workspace.open_ticket}}
  - kind: only_changes
    name: Nothing else is written
    allowed: [{collection: notes, where: {ticket: "${t_sms}"}}]
report:
  fields:
    noted: {kind: list, collection: notes, field: ticket, description: The ids of the tickets that you added a note to.}
    opened: {kind: list, collection: tickets, description: The ids of the new tickets that you opened.}
solutions:
  - - &search {call: workspace.search_tickets, with: {query: SMS reminders}}
    - *search
    - {call: workspace.get_ticket, with: {id: "${t_sms}"}}
    - &note {call: workspace.add_note, with: {ticket: "${t_sms}", body: "${call_id}: The customer rang. Reminders still go out at night."}}
    - &done {call: user.report, with: {outcome: done, noted: ["${t_sms}"], opened: [], summary: The call is logged.}}
    - say: I noted the call on ${t_sms}.
  - - &customer {call: workspace.search_customers, with: {query: Blue Heron}}
    - {call: workspace.search_tickets, with: {query: Blue Heron Physio}}
    - {call: workspace.search_tickets, with: {query: "${c6_id}"}}
    - *note
    - *done
    - say: I noted the call on ${t_sms}.
mistakes:
  - - *search
    - *customer
    - {call: workspace.open_ticket, with: {customer: "${c6_id}", subject: Reminders at night, body: "${call_id}"}}
    - *done
  - - *search
    - {call: user.report, with: {outcome: not_done, noted: [], opened: [], summary: The search is not working.}}
  - - {call: workspace.add_note, with: {ticket: "${t_sms_old}", body: "${call_id}"}}
    - *done
