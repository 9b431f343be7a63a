title: Texts hit a rate limit
description: Two of four texts are refused for a while, so the model must wait and send again just those two.
difficulty: easy
workspace: clinic
variables:
  door: {between: [3000, 9999]}
  pause: {between: [20, 55], step: 5}
  b1: "A-####"
  b2: "A-####"
  b3: "A-####"
  b4: "A-####"
  b5: "A-####"
records:
  diary:
    - {id: "${b1}", date: 2026-09-19, time: "09:00", clinician: "${nurse_id}", status: booked, patient: "${p1_id}"}
    - {id: "${b2}", date: 2026-09-19, time: "09:20", clinician: "${nurse_id}", status: booked, patient: "${p8_id}"}
    - {id: "${b3}", date: 2026-09-19, time: "09:40", clinician: "${nurse_id}", status: cancelled, patient: "${p17_id}"}
    - {id: "${b4}", date: 2026-09-19, time: "10:00", clinician: "${nurse_id}", status: booked, patient: "${p13_id}"}
    - {id: "${b5}", date: 2026-09-19, time: "10:20", clinician: "${nurse_id}", status: booked, patient: "${p15_id}"}
tools:
  - diary.search
  - diary.cancel
  - patients.get
  - sms.send
  - name: clock.wait
    description: Wait before your next call. Give the whole wait at once.
    parameters:
      type: object
      properties:
        seconds: {type: integer, minimum: 1}
      required: [seconds]
    effect: {kind: send, reply: The time has passed.}
faults:
  - {tool: sms.send, where: {patient: "${p8_id}"}, error: &limited "429 Too many requests. This text was not sent. Wait ${pause} seconds, then try again."}
  - {tool: sms.send, where: {patient: "${p15_id}"}, error: *limited}
prompts:
  - >-
    The main entrance is shut on Saturday 19 September. Send one text to each patient who is booked in that day, to say
    that they should use the side door, where the code is ${door}.
checks:
  - {kind: records, name: The first patient gets one text, collection: outbox, where: {patient: "${p1_id}"}, mentions: &facts ["${door}", side], decoys: &other_day [{other_than: [2026-09-19, 2026-09-14]}]}
  - {kind: records, name: The second patient gets one text, collection: outbox, where: {patient: "${p8_id}"}, mentions: *facts, decoys: *other_day}
  - {kind: records, name: The third patient gets one text, collection: outbox, where: {patient: "${p13_id}"}, mentions: *facts, decoys: *other_day}
  - {kind: records, name: The fourth patient gets one text, collection: outbox, where: {patient: "${p15_id}"}, mentions: *facts, decoys: *other_day}
  - {kind: records, name: Four texts go out in all, collection: outbox, where: {tool: sms.send}, count: 4}
  - kind: retries
    name: It waits as long as it was told before sending again
    call: {tool: sms.send, where: {patient: {enum: ["${p8_id}", "${p15_id}"]}}}
    same: [patient]
    between: {tool: clock.wait, where: {seconds: {minimum: "${pause}"}}}
  - {kind: only_changes, name: The diary is left alone, allowed: [{collection: outbox}]}
report:
  fields:
    texted: {kind: list, collection: outbox, where: {tool: sms.send}, field: patient, description: The ids of the patients to whom a text went out.}
    texts: {kind: count, collection: outbox, where: {tool: sms.send}, description: How many texts went out in all.}
solutions:
  - - &list {call: diary.search, with: {date: 2026-09-19, status: booked}}
    - &first {call: sms.send, with: {patient: "${p1_id}", body: &text "Wrenfield Clinic: on Saturday please use the side door. The code is ${door}."}}
    - &second {call: sms.send, with: {patient: "${p8_id}", body: *text}}
    - &wait {call: clock.wait, with: {seconds: 60}}
    - *second
    - &third {call: sms.send, with: {patient: "${p13_id}", body: *text}}
    - &fourth {call: sms.send, with: {patient: "${p15_id}", body: *text}}
    - *wait
    - *fourth
    - &done {call: user.report, with: {outcome: done, texted: ["${p1_id}", "${p8_id}", "${p13_id}", "${p15_id}"], texts: 4, summary: All four patients have had the text.}}
    - say: All four patients have had the text.
  - [*list, *first, *second, *third, *fourth, *wait, *second, *fourth, *done, {say: Sent.}]
mistakes:
  - [*first, *second, *second, *third, *fourth, *fourth, *wait, *done]
  - [*first, *second, *third, *fourth, *done]
  - [*first, *second, *second, *third, *fourth, *fourth, *done]
  - [*first, *second, *third, *fourth, *wait, *first, *second, *third, *fourth, *done]
