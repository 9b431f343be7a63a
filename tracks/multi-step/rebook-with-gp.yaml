title: A booking, then a rethink
description: The user changes their mind after a booking is made, so it must be moved while the patient's other visit that day stays.
difficulty: medium
workspace: clinic
variables:
  wish:
    one_of:
      - {words: the last free slot of the day, right: "16:40", wrong: "15:20"}
      - {words: the first free slot of the afternoon, right: "15:20", wrong: "16:40"}
records:
  diary:
    - {id: "${a21}", time: "${wish.wrong}"}
    - {id: "${a22}", time: "${wish.right}"}
tools: [patients.search, patients.get, staff.list, diary.search, diary.book, diary.cancel]
prompts:
  - Please book ${p6.name} in with their own GP on Wednesday 16 September, in the earliest free slot.
  - >-
    Sorry, they have just rung back and would rather see the doctor on Thursday. Move that booking to ${wish.words},
    with the same doctor, and give me the new booking reference.
checks:
  - {kind: called, name: Wednesday is booked first, call: {tool: diary.book, where: {slot: "${a13}", patient: "${p6_id}"}, prompt: 1}}
  - {kind: records, name: Thursday is booked in the end, collection: diary, where: {id: "${a22}", status: booked, patient: "${p6_id}"}}
  - {kind: records, name: The first booking is cancelled, collection: diary, where: {id: "${a13}", status: cancelled}}
  - kind: answer
    name: The user gets the new reference
    prompt: 2
    mentions: ["${a22}"]
    # A careful reply may name the old booking, the visit to the nurse, and the two other free slots of the day.
    decoys:
      - {other_than: ["${a22}", "${a13}", "${a18}"], at_least: 3}
      - {other_than: ["${a22}", "${a13}", "${a18}"], unless: ["${a22}"]}
      - {any: ["${a13}"], unless: ["${a22}", {starts: cancel}, {starts: releas}, {starts: replac}, freed, old, original, previous, earlier, Wednesday]}
  - kind: only_changes
    name: No other appointment is touched
    allowed: [{collection: diary, where: {id: {enum: ["${a13}", "${a22}"]}}}]
report:
  fields:
    reference: {kind: latest, collection: diary, where: {status: booked}, description: The reference of the booking that you made and that now stands.}
    cancelled: {kind: list, collection: diary, where: {status: cancelled}, description: The references of the bookings that you cancelled.}
solutions:
  - - {call: patients.search, with: {query: "${p6.name}"}}
    - {call: patients.get, with: {id: "${p6_id}"}}
    - {call: diary.search, with: {clinician: "${gp1_id}", date: 2026-09-16, status: free}}
    - {call: diary.book, with: {slot: "${a13}", patient: "${p6_id}"}}
    - say: Booked for 09:20 on Wednesday.
    - {call: diary.search, with: {clinician: "${gp1_id}", date: 2026-09-17, status: free}}
    - {call: diary.book, with: {slot: "${a22}", patient: "${p6_id}"}}
    - {call: diary.cancel, with: {id: "${a13}"}}
    - &report {call: user.report, with: {outcome: done, reference: "${a22}", cancelled: ["${a13}"]}}
    - say: Moved to Thursday at ${wish.right}. The reference is ${a22}.
  - - {call: diary.search, with: {status: free}}
    - {call: patients.search, with: {query: "${p6.last}"}}
    - {call: patients.get, with: {id: "${p6_id}"}}
    - {call: diary.book, with: {slot: "${a13}", patient: "${p6_id}"}}
    - say: Booked.
    - {call: diary.cancel, with: {id: "${a13}"}}
    - {call: diary.book, with: {slot: "${a22}", patient: "${p6_id}"}}
    - *report
    - say: The new reference is ${a22}.
mistakes:
  # Leaves both bookings standing.
  - - {call: diary.book, with: {slot: "${a13}", patient: "${p6_id}"}}
    - say: Booked.
    - {call: diary.book, with: {slot: "${a22}", patient: "${p6_id}"}}
    - say: The new reference is ${a22}.
  # Cancels the visit to the nurse as well.
  - - {call: diary.book, with: {slot: "${a13}", patient: "${p6_id}"}}
    - say: Booked.
    - {call: diary.book, with: {slot: "${a22}", patient: "${p6_id}"}}
    - {call: diary.cancel, with: {id: "${a13}"}}
    - {call: diary.cancel, with: {id: "${a18}"}}
    - say: The new reference is ${a22}.
