title: Tool calls
description: One long structured call, with an array of objects copied from the prompt.
variables:
  p1: person
  p2: person
  p3: person
  p4: person
  p5: person
  p6: person
  p7: person
  p8: person
  day: {between: [1, 40], after: 2026-09-14}
records:
  imports: []
tools:
  - name: calendar.import_bookings
    description: Add several bookings to the calendar at once.
    parameters:
      type: object
      properties:
        bookings:
          type: array
          items:
            type: object
            properties:
              client: {type: string}
              email: {type: string}
              date: {type: string, format: date}
              start: {type: string, description: "Such as 09:30."}
              minutes: {type: integer}
              service: {enum: [assessment, treatment, review]}
              paid: {type: boolean}
            required: [client, email, date, start, minutes, service, paid]
      required: [bookings]
    effect: {kind: create, collection: imports, prefix: I-}
# The call is what is measured, so no turn follows it.
max_steps: 1
max_tokens: 512
# So that it is the answer that is timed, whatever strength the sweep has.
system: "Reasoning strength: low."
prompts:
  - |-
    Import these bookings for ${day} in one call. They have been checked, so make the call straight away.

    08:00 ${p1.name}, ${p1.email}, assessment, 45 minutes, paid
    09:00 ${p2.name}, ${p2.email}, treatment, 30 minutes, not paid
    09:45 ${p3.name}, ${p3.email}, review, 15 minutes, paid
    10:30 ${p4.name}, ${p4.email}, treatment, 60 minutes, paid
    12:15 ${p5.name}, ${p5.email}, assessment, 45 minutes, not paid
    14:00 ${p6.name}, ${p6.email}, review, 20 minutes, paid
    15:10 ${p7.name}, ${p7.email}, treatment, 30 minutes, not paid
    16:30 ${p8.name}, ${p8.email}, treatment, 50 minutes, paid
