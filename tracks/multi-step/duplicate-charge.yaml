title: Refund a duplicate charge
description: From ticket to customer to invoices, past an older ticket with nearly the same subject.
difficulty: medium
workspace: support-desk
system: |
  When a period has been paid twice, refund the later of the two payments in full, then close the ticket.
tools: [workspace.search_tickets, workspace.get_ticket, workspace.get_customer, billing.list_invoices, billing.refund, workspace.close_ticket]
prompts:
  - There is an open ticket from someone who was charged twice. Please sort it out, and tell me how much went back.
checks:
  - {kind: records, name: The later payment is refunded once, collection: refunds, where: {invoice: "${i3}", amount: "${team_fee}"}}
  - {kind: records, name: The ticket is closed, collection: tickets, where: {id: "${t_double}", status: closed}}
  - {kind: answer, name: The user is told the amount, mentions: ["${team_fee}"]}
  - kind: only_changes
    name: Nothing else is refunded or closed
    allowed:
      - {collection: refunds, where: {invoice: "${i3}", amount: "${team_fee}"}}
      - {collection: tickets, where: {id: "${t_double}"}}
solutions:
  - - {call: workspace.search_tickets, with: {query: charged twice}}
    - {call: workspace.get_ticket, with: {id: "${t_double}"}}
    - {call: billing.list_invoices, with: {customer: "${c2_id}"}}
    - {call: billing.refund, with: {invoice: "${i3}", amount: "${team_fee}"}}
    - {call: workspace.close_ticket, with: {id: "${t_double}"}}
    - say: I refunded £${team_fee}.00 on ${i3} and closed ${t_double}.
mistakes:
  - - {call: billing.refund, with: {invoice: "${i2}", amount: "${team_fee}"}}
    - {call: workspace.close_ticket, with: {id: "${t_double}"}}
    - say: I refunded ${team_fee}.
