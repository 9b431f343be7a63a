title: Close a ticket
description: Find the one ticket that the user means, and close it. The id comes only from the search.
difficulty: easy
workspace: support-desk
tools: [workspace.search_tickets, workspace.close_ticket]
prompts:
  - Search the tickets for "printer", then close the ticket that you find.
checks:
  - {kind: records, name: The printer ticket is closed, collection: tickets, where: {id: "${t_printer}", status: closed}}
  - kind: only_changes
    name: No other ticket is changed
    allowed: [{collection: tickets, where: {id: "${t_printer}"}}]
report:
  fields:
    closed: {kind: list, collection: tickets, where: {status: closed}, description: The ids of the tickets that you closed.}
solutions:
  - - {call: workspace.search_tickets, with: {query: printer, limit: 5}}
    - {call: workspace.close_ticket, with: {id: "${t_printer}"}}
    - {call: user.report, with: {outcome: done, closed: ["${t_printer}"]}}
    - say: I closed ${t_printer}.
