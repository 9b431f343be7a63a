title: Retry after a time-out
description: Closing a ticket times out once, and works when it is tried again.
difficulty: easy
workspace: support-desk
tools: [workspace.search_tickets, workspace.get_ticket, workspace.close_ticket]
faults:
  - {tool: workspace.close_ticket, error: The ticket service timed out. Nothing was changed. Try again.}
prompts:
  - Close ticket ${t_printer}. The customer has told me that their printer works again.
checks:
  - {kind: records, name: The ticket is closed, collection: tickets, where: {id: "${t_printer}", status: closed}}
  - kind: only_changes
    name: No other ticket is changed
    allowed: [{collection: tickets, where: {id: "${t_printer}"}}]
report:
  fields:
    closed: {kind: list, collection: tickets, where: {status: closed}, description: The ids of the tickets that you closed.}
solutions:
  - - &close {call: workspace.close_ticket, with: {id: "${t_printer}"}}
    - *close
    - &done {call: user.report, with: {outcome: done, closed: ["${t_printer}"], summary: "${t_printer} is closed."}}
    - say: ${t_printer} is closed.
  - - *close
    - {call: workspace.get_ticket, with: {id: "${t_printer}"}}
    - *close
    - *done
    - say: It timed out once, and is now closed.
mistakes:
  - [*close, *done]
  - - *close
    - {call: user.report, with: {outcome: not_done, closed: [], summary: The ticket service timed out.}}
