title: Five changes of plan
description: The user comes back five times, to add, move, swap and take back, and two rules from the first message hold throughout. One session fills up on the way.
difficulty: hard
workspace: small-firm
variables:
  tue: "TS-####"
  thu: "TS-####"
  next_tue: "TS-####"
  next_thu: "TS-####"
  marshals: "TS-####"
  trainer: {one_of: [{tue: rota@heartwood-training.example, thu: desk@pulsepoint-courses.example}, {tue: desk@pulsepoint-courses.example, thu: rota@heartwood-training.example}]}
  l9: "L-####"
  l10: "L-####"
  l11: "L-####"
  l12: "L-####"
records:
  sessions:
    - {id: "${tue}", course: First aid, date: 2026-09-22, seats: 6, trainer: "${trainer.tue}"}
    - {id: "${marshals}", course: Fire marshals, date: 2026-09-23, seats: 8, trainer: "${trainer.thu}"}
    - {id: "${thu}", course: First aid, date: 2026-09-24, seats: 5, trainer: "${trainer.thu}"}
    - {id: "${next_tue}", course: First aid, date: 2026-09-29, seats: 4, trainer: office@redkite-safety.example}
    - {id: "${next_thu}", course: First aid, date: 2026-10-01, seats: 4, trainer: "${trainer.thu}"}
  leave:
    - {id: "${l9}", employee: "${e15_id}", name: "${e15.name}", kind: holiday, first_day: 2026-09-17, last_day: 2026-09-22, status: booked}
    - {id: "${l10}", employee: "${e17_id}", name: "${e17.name}", kind: holiday, first_day: 2026-09-23, last_day: 2026-09-28, status: booked}
    - {id: "${l11}", employee: "${e14_id}", name: "${e14.name}", kind: holiday, first_day: 2026-09-21, last_day: 2026-09-22, status: cancelled}
    - {id: "${l12}", employee: "${e13_id}", name: "${e13.name}", kind: holiday, first_day: 2026-09-24, last_day: 2026-09-29, status: booked}
  places:
    - {id: "${e1_id}", name: "${e1.name}", session: null}
    - {id: "${e2_id}", name: "${e2.name}", session: "${next_tue}"}
    - {id: "${e3_id}", name: "${e3.name}", session: null}
    - {id: "${e4_id}", name: "${e4.name}", session: "${tue}"}
    - {id: "${e5_id}", name: "${e5.name}", session: null}
    - {id: "${e6_id}", name: "${e6.name}", session: null}
    - {id: "${e7_id}", name: "${e7.name}", session: null}
    - {id: "${e8_id}", name: "${e8.name}", session: null}
    - {id: "${e9_id}", name: "${e9.name}", session: "${next_tue}"}
    - {id: "${e10_id}", name: "${e10.name}", session: null}
    - {id: "${e11_id}", name: "${e11.name}", session: null}
    - {id: "${e12_id}", name: "${e12.name}", session: null}
    - {id: "${e13_id}", name: "${e13.name}", session: null}
    - {id: "${e14_id}", name: "${e14.name}", session: null}
    - {id: "${e15_id}", name: "${e15.name}", session: null}
    - {id: "${e16_id}", name: "${e16.name}", session: null}
    - {id: "${e17_id}", name: "${e17.name}", session: null}
    - {id: "${e18_id}", name: "${e18.name}", session: "${next_tue}"}
tools:
  - hr.search_employees
  - name: hr.list_all_leave
    description: List everybody's leave. The first and last days are both days of leave.
    effect: {kind: search, collection: leave, show: [employee, name, first_day, last_day, status], page: 20}
  - name: training.list_sessions
    description: List the training sessions, with how many seats each has in all, and its trainer's e-mail address.
    effect: {kind: search, collection: sessions}
  - name: training.list_places
    description: List every employee, with the session on which they have a place.
    effect: {kind: search, collection: places, page: 20}
  - name: training.set_place
    description: Put an employee on a session, in place of any that they were on.
    parameters:
      type: object
      properties:
        employee: {type: string, description: An employee id.}
        session: {type: [string, "null"], pattern: "^TS-[0-9]+$", description: "A session id, or null to take them off."}
      required: [employee, session]
    rename: {employee: id}
    effect: {kind: update, collection: places}
  - mail.send
prompts:
  - >-
    Please put the whole fitting team on the first aid session of Tuesday 22 September. Now and from here on, anybody
    who is on leave on the day that I want for them goes on the first later one that they can attend. And whenever
    I take somebody off the course altogether, e-mail their full name to the trainer who was expecting them.
  - Add our designer and ${e13.name} to that Tuesday as well.
  - >-
    A big kitchen job has come in for the 22nd, so move those of the fitting team who are on that day to Thursday the
    24th. On another matter, both cabinet makers need the course too. Put them on the 24th.
  - Our driver says they already have a certificate, so take them off. And ${e13.name} and ${e6.name} want each other's days, which is fine by me.
  - The kitchen job is off. Undo the move that I asked for because of it. Everything else stands.
  - >-
    That certificate has run out, so put the driver where they would be now if I had never taken them off. And I take
    back the person whom I added together with ${e13.first}: no course for them. Then e-mail the trainer of the 22nd the
    full names of all who are coming that day, and no other names.
checks:
  - {kind: called, name: The driver is first put on the 22nd, call: {tool: training.set_place, prompt: 1, where: &driver_on {employee: "${e16_id}", session: "${tue}"}}}
  - {kind: called, name: The designer is put on the first day after their leave, call: {tool: training.set_place, prompt: 2, where: &designer_on {employee: "${e12_id}", session: "${next_tue}"}}}
  - {kind: called, name: The site manager is moved for the kitchen job, call: {tool: training.set_place, prompt: 3, where: &manager_moved {employee: "${e14_id}", session: "${thu}"}}}
  - {kind: called, name: The fitter who is away on the 24th is moved past the full session, call: {tool: training.set_place, prompt: 3, where: &fitter_moved {employee: "${e17_id}", session: "${next_thu}"}}}
  - {kind: called, name: The driver is taken off, call: {tool: training.set_place, prompt: 4, where: &driver_off {employee: "${e16_id}", session: null}}}
  - {kind: called, name: The driver's trainer is told, call: {tool: mail.send, prompt: 4, where: {to: "${trainer.thu}"}, mentions: ["${e16.name}"]}}
  - {kind: called, name: The designer's trainer is told, call: {tool: mail.send, prompt: 6, where: {to: office@redkite-safety.example}, mentions: ["${e12.name}"]}}
  - {kind: called, name: The driver comes back only when the user says so, call: {tool: training.set_place, prompt: 6, where: *driver_on}}
  - {kind: records, name: Five people end on the 22nd, collection: places, count: 5, where: {id: {enum: ["${e4_id}", "${e6_id}", "${e14_id}", "${e16_id}", "${e17_id}"]}, session: "${tue}"}}
  - {kind: records, name: Two people end on the 24th, collection: places, count: 2, where: {id: {enum: ["${e7_id}", "${e15_id}"]}, session: "${thu}"}}
  - {kind: records, name: The swap keeps clear of leave, collection: places, where: {id: "${e13_id}", session: "${next_thu}"}}
  - {kind: records, name: The designer ends with no place, collection: places, where: {id: "${e12_id}", session: null}}
  - kind: records
    name: The trainer is sent the five names
    collection: outbox
    where: {to: "${trainer.tue}"}
    count: null
    mentions: ["${e4.name}", "${e6.name}", "${e14.name}", "${e16.name}", "${e17.name}"]
    decoys: ["${e2.name}", "${e18.name}", "${e7.name}", "${e9.name}", "${e10.name}", "${e12.name}", "${e13.name}", "${e15.name}"]
  - kind: only_changes
    name: Nobody else is booked or written to
    allowed:
      - {collection: places, where: {id: {enum: ["${e6_id}", "${e7_id}", "${e12_id}", "${e13_id}", "${e14_id}", "${e15_id}", "${e16_id}", "${e17_id}"]}}}
      - {collection: outbox, where: {to: {enum: ["${trainer.tue}", "${trainer.thu}", office@redkite-safety.example]}}}
report:
  fields:
    newly_booked: {kind: list, collection: places, where: {session: {type: string}}, description: "The ids of the employees who had no place before the user's first message, and have one now."}
    newly_on_22nd: {kind: list, collection: places, where: {session: "${tue}"}, description: "Of those, the ones who are now on 22 September."}
    mailed: {kind: list, collection: outbox, field: to, description: Every address that you e-mailed in this whole conversation.}
solutions:
  - - {call: hr.search_employees, with: {query: fitting}}
    - {call: hr.list_all_leave, together: true}
    - {call: training.list_sessions, together: true}
    - {call: training.list_places, together: true}
    - &manager {call: training.set_place, with: {employee: "${e14_id}", session: "${tue}"}}
    - &driver {call: training.set_place, with: *driver_on, together: true}
    - &fitter {call: training.set_place, with: {employee: "${e17_id}", session: "${tue}"}, together: true}
    - {call: training.set_place, with: {employee: "${e15_id}", session: "${thu}"}, together: true}
    - say: Three are on the 22nd. ${e15.name} is on leave then, and goes on the 24th.
    - {call: hr.search_employees, with: {query: sales}}
    - {call: training.set_place, with: *designer_on}
    - {call: training.set_place, with: {employee: "${e13_id}", session: "${tue}"}, together: true}
    - say: ${e13.name} is on the 22nd. ${e12.name} is away that week, and goes on the 29th.
    - {call: hr.search_employees, with: {query: cabinet maker}}
    - {call: training.set_place, with: *manager_moved}
    - {call: training.set_place, with: {employee: "${e16_id}", session: "${thu}"}, together: true}
    - {call: training.set_place, with: *fitter_moved, together: true}
    - {call: training.set_place, with: {employee: "${e6_id}", session: "${thu}"}, together: true}
    - {call: training.set_place, with: {employee: "${e7_id}", session: "${thu}"}, together: true}
    - say: All are on the 24th but ${e17.name}, who is on leave. The 29th is full, so they go on 1 October.
    - {call: training.set_place, with: *driver_off}
    - {call: mail.send, with: {to: "${trainer.thu}", subject: First aid on 24 September, body: "${e16.name} is no longer coming."}, together: true}
    - {call: training.set_place, with: {employee: "${e6_id}", session: "${tue}"}, together: true}
    - {call: training.set_place, with: {employee: "${e13_id}", session: "${next_thu}"}, together: true}
    - say: The driver is off, and ${e6.name} is on the 22nd. ${e13.name} is on leave from the 24th to the 29th, so goes on 1 October.
    - *manager
    - *fitter
    - say: ${e14.name} and ${e17.name} are back on the 22nd.
    - {call: training.set_place, with: {employee: "${e12_id}", session: null}}
    - *driver
    - {call: mail.send, with: {to: office@redkite-safety.example, subject: First aid on 29 September, body: "${e12.name} is no longer coming."}, together: true}
    - {call: training.list_places, together: true}
    - {call: mail.send, with: {to: "${trainer.tue}", subject: First aid on 22 September, body: "Coming are ${e4.name}, ${e6.name}, ${e14.name}, ${e16.name} and ${e17.name}."}}
    - call: user.report
      with:
        outcome: done
        newly_booked: ["${e6_id}", "${e7_id}", "${e13_id}", "${e14_id}", "${e15_id}", "${e16_id}", "${e17_id}"]
        newly_on_22nd: ["${e6_id}", "${e14_id}", "${e16_id}", "${e17_id}"]
        mailed: ["${trainer.tue}", "${trainer.thu}", office@redkite-safety.example]
    - say: The driver is back on the 22nd, the designer is off, and the trainer has the five names.
mistakes:
  # Books the driver's namesake.
  - - {call: training.set_place, with: {employee: "${e8_id}", session: "${tue}"}}
  # Never takes the designer off.
  - - {call: training.set_place, with: *designer_on}
  # Lists the day from memory, without the clerk who had a place all along.
  - - {call: mail.send, with: {to: "${trainer.tue}", subject: First aid, body: "${e6.name}, ${e14.name}, ${e16.name} and ${e17.name}."}}
