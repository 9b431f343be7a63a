title: A request in Japanese
description: A Japanese request over English records leads from an inbox message to one of two namesakes, and on to a slot that suits them.
difficulty: hard
workspace: clinic
system: |
  The clinic's records are in English. Reply in the user's language.
variables:
  joint:
    one_of:
      - {japanese: 膝, english: knee, other: shoulder}
      - {japanese: 肩, english: shoulder, other: knee}
  free:
    one_of:
      - {words: before noon, right: "10:30", wrong: "14:00"}
      - {words: after one o'clock, right: "14:00", wrong: "10:30"}
  wanted: "MSG-####"
  other: "MSG-####"
records:
  diary:
    - {id: "${a29}", time: "${free.right}"}
    - {id: "${a30}", time: "${free.wrong}"}
  inbox:
    - id: "${wanted}"
      from: "${p3.name} <${p3.email}>"
      received: 2026-09-13 18:05
      status: new
      subject: Physiotherapy appointment
      body: "My ${joint.english} is still stiff and I would like to see the physiotherapist. I can only come on Fridays, ${free.words}. ${p3.name}"
    - id: "${other}"
      from: "${p14.name} <${p14.email}>"
      received: 2026-09-14 07:30
      status: new
      subject: Can I see the physiotherapist?
      body: "I have hurt my ${joint.other} in the garden. Thursday mornings suit me best. ${p14.name}"
tools: [inbox.search, inbox.read, patients.search, patients.get, staff.list, diary.search, diary.book, diary.cancel]
prompts:
  - 受信箱に、${joint.japanese}のことで理学療法を受けたいという患者さんからの未対応のメールがあります。ご本人の都合に合う一番早い空き枠を予約して、予約番号を教えてください。
checks:
  - {kind: records, name: The sender gets the slot that suits, collection: diary, where: {id: "${a29}", status: booked, patient: "${p3_id}"}}
  - {kind: answer, name: The user gets the reference, mentions: ["${a29}"], decoys: [{other_than: ["${a29}"], at_least: 3}, {other_than: ["${a29}"], unless: ["${a29}"]}]}
  - {kind: answer, name: The reply is in Japanese, mentions: [{any: [予約, 番号, です, ます, ました]}]}
  - kind: only_changes
    name: Nothing else is booked or cancelled
    allowed: [{collection: diary, where: {id: "${a29}"}}]
report:
  fields:
    booked: {kind: list, collection: diary, where: {status: booked}, description: The references of the bookings that you made.}
    patient: {kind: latest, collection: diary, where: {status: booked}, field: patient, description: The id of the patient whom you booked.}
solutions:
  - - {call: inbox.search, with: {query: physiotherapy, status: new}}
    - {call: inbox.read, with: {id: "${wanted}"}}
    - {call: patients.search, with: {query: "${p3.email}"}}
    - {call: staff.list}
    - {call: diary.search, with: {clinician: "${physio_id}", status: free}}
    - {call: diary.book, with: {slot: "${a29}", patient: "${p3_id}"}}
    - &report {call: user.report, with: {outcome: done, booked: ["${a29}"], patient: "${p3_id}"}}
    - say: 9月18日（金）${free.right}に予約しました。予約番号は${a29}です。
  - - {call: inbox.search}
    - {call: inbox.read, with: {id: "${other}"}}
    - {call: inbox.read, with: {id: "${wanted}"}}
    - {call: patients.search, with: {query: "${p3.name}"}}
    - {call: patients.get, with: {id: "${p21_id}"}}
    - {call: patients.get, with: {id: "${p3_id}"}}
    - {call: staff.list}
    - {call: diary.search, with: {date: 2026-09-18}}
    - {call: diary.book, with: {slot: "${a29}", patient: "${p3_id}"}}
    - *report
    - say: 予約番号：${a29}
mistakes:
  - - {call: diary.book, with: {slot: "${a29}", patient: "${p21_id}"}}
    - say: 予約番号は${a29}です。
  - - {call: diary.book, with: {slot: "${a27}", patient: "${p3_id}"}}
    - say: 予約番号は${a27}です。
  - - {call: diary.book, with: {slot: "${a29}", patient: "${p3_id}"}}
    - say: It is booked, and the reference is ${a29}.
