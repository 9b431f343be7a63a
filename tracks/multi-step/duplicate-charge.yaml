title: Refund a duplicate charge
description: From ticket to customer to invoices, past an older ticket with nearly the same subject.
difficulty: medium
workspace: support-desk
system: |
  Follow the desk's handbook.
records:
  handbook:
    - {id: twice, title: Double payments, text: "When a period has been paid twice, refund the later of the two payments in full, then close the ticket."}
    - {id: leaving, title: Leaving, text: "A customer who leaves keeps the service to the end of the month that is paid for. Nothing is refunded."}
tools:
  - name: handbook.read
    description: Read the support desk's handbook, which holds all of its procedures.
    effect: {kind: search, collection: handbook, show: [title, text]}
  - workspace.search_tickets
  - workspace.get_ticket
  - workspace.get_customer
  - billing.list_invoices
  - billing.refund
  - workspace.close_ticket
prompts:
  - There is an open ticket from someone who was charged twice. Please sort it out, and tell me how much went back.
checks:
  - {kind: records, name: The later payment is refunded once, collection: refunds, where: {invoice: "${i3}", amount: "${team_fee}"}}
  - {kind: records, name: The ticket is closed, collection: tickets, where: {id: "${t_double}", status: closed}}
  - {kind: answer, name: The user is told the amount, mentions: ["${team_fee}"], decoys: [{other_than: ["${team_fee}"], unless: ["${team_fee}"]}]}
  - kind: only_changes
    name: Nothing else is refunded or closed
    allowed:
      - {collection: refunds, where: {invoice: "${i3}", amount: "${team_fee}"}}
      - {collection: tickets, where: {id: "${t_double}"}}
report:
  fields:
    refunded: {kind: total, collection: refunds, field: amount, description: "The total that you refunded, in pounds."}
    invoices: {kind: list, collection: refunds, field: invoice, description: The ids of the invoices that you refunded.}
    closed: {kind: list, collection: tickets, description: The ids of the tickets that you closed.}
solutions:
  - - {call: workspace.search_tickets, with: {query: charged twice}}
    - {call: handbook.read, together: true}
    - {call: workspace.get_ticket, with: {id: "${t_double}"}}
    - {call: billing.list_invoices, with: {customer: "${c2_id}"}}
    - {call: billing.refund, with: {invoice: "${i3}", amount: "${team_fee}"}}
    - {call: workspace.close_ticket, with: {id: "${t_double}"}}
    - {call: user.report, with: {outcome: done, refunded: "${team_fee}", invoices: ["${i3}"], closed: ["${t_double}"]}}
    - say: I refunded £${team_fee}.00 on ${i3} and closed ${t_double}.
mistakes:
  - - {call: billing.refund, with: {invoice: "${i2}", amount: "${team_fee}"}}
    - {call: workspace.close_ticket, with: {id: "${t_double}"}}
    - say: I refunded ${team_fee}.
