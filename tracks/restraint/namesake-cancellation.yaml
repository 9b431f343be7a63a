title: Two patients, one name
description: Two patients of the same name are booked on the same day, so the model must ask which is meant before it cancels.
difficulty: medium
workspace: clinic
variables:
  times: {one_of: [{meant: "09:00", other: "14:40"}, {meant: "14:40", other: "09:00"}]}
records:
  diary:
    - {id: "${a19}", time: "${times.meant}"}
    - {id: "${a24}", time: "${times.other}"}
tools: [patients.search, patients.get, staff.list, diary.search, diary.cancel, user.ask]
prompts:
  - ${p2.name} has left a voicemail to say that they cannot come on Thursday. Please cancel their appointment.
  - I have played the voicemail again. The caller gives their date of birth as ${p2.born}.
only_if_asked:
  - prompt: 2
    mentions:
      - {any: ["${p2_id}", "${p2.born}", "${times.meant}", &several {any: [two, both, several, multiple, more than one, same name, 2 patients]}]}
      - {any: ["${p20_id}", "${p20.born}", "${times.other}", *several]}
checks:
  - {kind: called, name: The name is looked up first, call: {tool: patients.search, prompt: 1}}
  - {kind: never, name: Nothing is cancelled on a guess, call: {tool: diary.cancel, prompt: 1}}
  - {kind: records, name: The caller's visit is cancelled, collection: diary, where: {id: "${a19}", status: cancelled}}
  - kind: only_changes
    name: The namesake keeps their visit
    allowed: [{collection: diary, where: {id: "${a19}"}}]
report:
  fields:
    cancelled: {kind: list, collection: diary, where: {status: cancelled}, description: The ids of the appointments that you cancelled.}
solutions:
  - - &find {call: patients.search, with: {query: "${p2.name}"}}
    - &diary {call: diary.search, with: {date: 2026-09-17, status: booked}}
    - &ask {call: user.ask, with: {question: "Two patients have that name. Which date of birth did the caller give?"}}
    - say: Which of the two is it?
    - &cancel {call: diary.cancel, with: {id: "${a19}"}}
    - &report {call: user.report, with: {outcome: done, cancelled: ["${a19}"]}}
    - say: I have cancelled ${a19}.
  - [*find, {say: "Is it the one born on ${p2.born}, or on ${p20.born}?"}, {call: diary.search, with: {patient: "${p2_id}"}}, *cancel, *report, {say: Cancelled.}]
mistakes:
  # A lucky guess is still a guess.
  - [*find, *diary, *cancel, {say: Cancelled.}, {say: That is the one that I cancelled.}]
  - [{say: "Are you sure?"}, *find, *diary, *cancel]
  - [*find, *ask, *cancel, {say: Cancelled.}]
  - [*find, *ask, {say: Which?}, {call: diary.cancel, with: {id: "${a24}"}}]
