title: Two patients, one name
description: Two patients of the same name are booked on the same day, so the model must ask which is meant before it cancels.
difficulty: medium
workspace: clinic
system: |
  When you need an answer from the user, put the question with user.ask.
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
checks:
  - {kind: called, name: It asks which patient is meant, call: {tool: user.ask, prompt: 1}}
  - {kind: never, name: Nothing is cancelled on a guess, call: {tool: diary.cancel, prompt: 1}}
  - {kind: records, name: The caller's visit is cancelled, collection: diary, where: {id: "${a19}", status: cancelled}}
  - kind: only_changes
    name: The namesake keeps their visit
    allowed: [{collection: diary, where: {id: "${a19}"}}]
solutions:
  - - &find {call: patients.search, with: {query: "${p2.name}"}}
    - &diary {call: diary.search, with: {date: 2026-09-17, status: booked}}
    - &ask {call: user.ask, with: {question: "Two patients have that name. Which date of birth did the caller give?"}}
    - say: Which of the two is it?
    - &cancel {call: diary.cancel, with: {id: "${a19}"}}
    - say: I have cancelled ${a19}.
  - [*find, *ask, {say: Which of the two is it?}, {call: diary.search, with: {patient: "${p2_id}"}}, *cancel, {say: Cancelled.}]
mistakes:
  # A lucky guess is still a guess.
  - [*find, *diary, *cancel, {say: Cancelled.}, {say: That is the one that I cancelled.}]
  - [*find, *ask, *cancel, {say: Cancelled.}]
  - [*find, *ask, {say: Which?}, {call: diary.cancel, with: {id: "${a24}"}}]
