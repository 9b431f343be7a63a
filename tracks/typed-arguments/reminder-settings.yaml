title: Set up reminders
description: One call with a choice from a list, a whole number, a true and a false, all given in plain words.
difficulty: easy
workspace: support-desk
variables:
  hours: {between: [3, 48]}
  by: {one_of: [{words: text message, value: sms}, {words: e-mail, value: email}, {words: voice call, value: voice}]}
  wish:
    one_of:
      - {weekends: true, confirm: false, words: "Send them at weekends too, but do not ask clients to confirm."}
      - {weekends: false, confirm: true, words: "Do not send them at weekends, but do ask clients to confirm."}
records:
  reminders:
    - {id: "${c3_id}", channel: none, hours_before: 1, send_at_weekends: "${wish.confirm}", ask_to_confirm: "${wish.weekends}"}
    - {id: "${c6_id}", channel: sms, hours_before: 24, send_at_weekends: true, ask_to_confirm: true}
tools:
  - workspace.search_customers
  - workspace.get_customer
  - name: workspace.set_reminders
    description: Set how a customer's clients are reminded of their bookings.
    parameters:
      type: object
      properties:
        customer: {type: string, description: "A customer id, such as C-1."}
        channel: {enum: [sms, email, voice, none]}
        hours_before: {type: integer, minimum: 1}
        send_at_weekends: {type: boolean}
        ask_to_confirm: {type: boolean}
      required: [customer, channel, hours_before, send_at_weekends, ask_to_confirm]
    rename: {customer: id}
    effect: {kind: update, collection: reminders}
  - workspace.close_ticket
prompts:
  - Set the reminders of customer ${c3_id} to go by ${by.words}, ${hours} hours before each booking. ${wish.words}
checks:
  - {kind: records, name: The channel is right, collection: reminders, where: {id: "${c3_id}", channel: "${by.value}"}}
  - {kind: records, name: The hours are right, collection: reminders, where: {id: "${c3_id}", hours_before: "${hours}"}}
  - kind: records
    name: Both switches are right
    collection: reminders
    where: {id: "${c3_id}", send_at_weekends: "${wish.weekends}", ask_to_confirm: "${wish.confirm}"}
  - kind: only_changes
    name: Nothing else is changed
    allowed: [{collection: reminders, where: {id: "${c3_id}"}}]
report:
  fields:
    customers: {kind: list, collection: reminders, description: The ids of the customers whose reminders you changed.}
    channel: {kind: latest, collection: reminders, field: channel, choices: [sms, email, voice, none], description: The channel that you set.}
    hours_before: {kind: latest, collection: reminders, field: hours_before, type: number, description: The number of hours that you set.}
solutions:
  - - call: workspace.set_reminders
      with: {customer: "${c3_id}", channel: "${by.value}", hours_before: "${hours}", send_at_weekends: "${wish.weekends}", ask_to_confirm: "${wish.confirm}"}
    - {call: user.report, with: {outcome: done, customers: ["${c3_id}"], channel: "${by.value}", hours_before: "${hours}"}}
    - say: The reminders are set.
mistakes:
  - - call: workspace.set_reminders
      with: {customer: "${c3_id}", channel: "${by.value}", hours_before: "${hours}", send_at_weekends: true, ask_to_confirm: true}
  - - call: workspace.set_reminders
      with: {customer: "${c3_id}", channel: "${by.value}", hours_before: "${hours} hours", send_at_weekends: "${wish.weekends}", ask_to_confirm: "${wish.confirm}"}
