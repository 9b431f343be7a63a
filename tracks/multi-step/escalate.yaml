title: Escalate by plan
description: Two tickets look alike. The right priority depends on the customer's plan, and the assignee on who is on duty.
difficulty: medium
workspace: support-desk
system: |
  Follow the desk's handbook.
variables:
  case: {one_of: [{plan: business, priority: urgent}, {plan: team, priority: high}]}
  rota: {one_of: [{first: true, second: false, id: S-3}, {first: false, second: true, id: S-5}]}
  agent5: person
records:
  handbook:
    - id: escalating
      title: Escalating
      text: >-
        To escalate a ticket, set its priority by the customer's plan (business: urgent; any other plan: high) and
        assign it to the member of staff who is on duty in the team that has the name of its queue.
    - {id: closing, title: Closing, text: "Close a ticket only when its cause has been put right."}
  customers:
    - {id: "${c1_id}", plan: "${case.plan}"}
  staff:
    - {id: S-3, on_duty: "${rota.first}"}
    - {id: S-5, name: "${agent5.name}", team: technical, on_duty: "${rota.second}"}
tools:
  - name: handbook.read
    description: Read the support desk's handbook, which holds all of its procedures.
    effect: {kind: search, collection: handbook, show: [title, text]}
  - workspace.search_tickets
  - workspace.get_ticket
  - workspace.get_customer
  - workspace.list_staff
  - workspace.update_ticket
  - workspace.close_ticket
prompts:
  - A customer's bookings have stopped syncing to their calendar altogether. Please escalate that ticket.
checks:
  - {kind: records, name: The priority follows the plan, collection: tickets, where: {id: "${t_sync}", priority: "${case.priority}"}}
  - {kind: records, name: The technician on duty has it, collection: tickets, where: {id: "${t_sync}", assignee: "${rota.id}"}}
  - kind: only_changes
    name: Nothing else is changed
    allowed: [{collection: tickets, where: {id: "${t_sync}"}, fields: [priority, assignee]}]
report:
  fields:
    ticket: {kind: latest, collection: tickets, description: The id of the ticket that you escalated.}
    priority: {kind: latest, collection: tickets, field: priority, choices: [low, normal, high, urgent], description: The priority that it has now.}
    assignee: {kind: latest, collection: tickets, field: assignee, description: The staff id of the person to whom you assigned it.}
solutions:
  - - {call: workspace.search_tickets, with: {query: calendar sync}}
    - {call: handbook.read, together: true}
    - {call: workspace.get_ticket, with: {id: "${t_sync}"}}
    - {call: workspace.get_customer, with: {id: "${c1_id}"}}
    - {call: workspace.list_staff}
    - {call: workspace.update_ticket, with: {id: "${t_sync}", priority: "${case.priority}", assignee: "${rota.id}"}}
    - &report {call: user.report, with: {outcome: done, ticket: "${t_sync}", priority: "${case.priority}", assignee: "${rota.id}"}}
    - say: ${t_sync} is escalated.
  - - {call: workspace.list_staff}
    - {call: handbook.read}
    - {call: workspace.search_tickets, with: {query: ""}}
    - {call: workspace.get_ticket, with: {id: "${t_sync}"}}
    - {call: workspace.update_ticket, with: {id: "${t_sync}", assignee: "${rota.id}", queue: technical}}
    - {call: workspace.get_customer, with: {id: "${c1_id}"}}
    - {call: workspace.update_ticket, with: {id: "${t_sync}", priority: "${case.priority}"}}
    - *report
    - say: Escalated.
mistakes:
  - - {call: workspace.update_ticket, with: {id: "${t_sync_apple}", priority: "${case.priority}", assignee: "${rota.id}"}}
