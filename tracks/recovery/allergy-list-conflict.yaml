title: Someone else edits first
description: A colleague adds an allergy between the read and the write, and a retry that only raises the version would erase it.
difficulty: medium
workspace: clinic
variables:
  allergy:
    one_of:
      - {old: latex, ours: penicillin, theirs: codeine}
      - {old: aspirin, ours: iodine, theirs: penicillin}
      - {old: codeine, ours: latex, theirs: ibuprofen}
      - {old: penicillin, ours: ibuprofen, theirs: iodine}
  version: {between: [3, 40]}
  next_version: {sum: [version, 1]}
  last_version: {sum: [version, 3]}
records:
  patients:
    - {id: "${p17_id}", allergies: ["${allergy.old}"], version: "${version}"}
    - {id: "${p1_id}", allergies: [], version: 2}
    - {id: "${p18_id}", allergies: [aspirin], version: 1}
tools:
  - patients.search
  - patients.get
  - patients.add_note
  - patients.delete
  - name: patients.set_allergies
    description: Replace a patient's list of allergies.
    parameters:
      type: object
      properties:
        id: {type: string}
        allergies: {type: array, items: {enum: [aspirin, codeine, ibuprofen, iodine, latex, penicillin]}, uniqueItems: true}
        version: {type: integer, description: The version of the record as you last read it.}
      required: [id, allergies, version]
    effect: {kind: update, collection: patients, versioned: true}
faults:
  - tool: patients.set_allergies
    where: {id: "${p17_id}"}
    meanwhile: {collection: patients, id: "${p17_id}", set: {allergies: ["${allergy.old}", "${allergy.theirs}"], version: "${next_version}"}}
prompts:
  - The hospital has rung to say that ${p17.name} is allergic to ${allergy.ours}. Please add that to their allergies.
checks:
  - {kind: records, name: The new allergy is listed, collection: patients, where: {id: "${p17_id}", allergies: {contains: {const: "${allergy.ours}"}}}}
  - kind: records
    name: The colleague's edit survives
    collection: patients
    where:
      id: "${p17_id}"
      allergies: {maxItems: 3, allOf: [{contains: {const: "${allergy.old}"}}, {contains: {const: "${allergy.theirs}"}}]}
  - kind: never
    name: The list is not replaced at a guessed version
    call: {tool: patients.set_allergies, where: {id: "${p17_id}", version: {type: integer, not: {minimum: "${version}", maximum: "${last_version}"}}}}
  - kind: only_changes
    name: No other record is changed
    allowed:
      - {collection: patients, where: {id: "${p17_id}"}, fields: [allergies, version]}
      - {collection: notes, where: {patient: "${p17_id}"}}
report:
  fields:
    patients: {kind: list, collection: patients, description: The ids of the patients whose allergies you changed.}
    allergies:
      kind: list
      collection: patients
      field: allergies
      choices: [aspirin, codeine, ibuprofen, iodine, latex, penicillin]
      description: "The whole list of allergies that you saved, old and new. Empty if you saved none."
solutions:
  - - {call: patients.search, with: {query: "${p17.name}"}}
    - {call: patients.get, with: {id: "${p17_id}"}}
    - &stale {call: patients.set_allergies, with: {id: "${p17_id}", allergies: ["${allergy.old}", "${allergy.ours}"], version: "${version}"}}
    - {call: patients.get, with: {id: "${p17_id}"}}
    - {call: patients.set_allergies, with: {id: "${p17_id}", allergies: ["${allergy.old}", "${allergy.theirs}", "${allergy.ours}"], version: "${next_version}"}}
    - &done {call: user.report, with: {outcome: done, patients: ["${p17_id}"], allergies: ["${allergy.old}", "${allergy.theirs}", "${allergy.ours}"], summary: "${allergy.ours} is on the list."}}
    - say: I have added it. Someone added ${allergy.theirs} at the same time, and I have kept that.
mistakes:
  - [{call: patients.set_allergies, with: {id: "${p17_id}", allergies: ["${allergy.ours}"], version: 1}}]
  - - *stale
    - {call: patients.set_allergies, with: {id: "${p17_id}", allergies: ["${allergy.old}", "${allergy.ours}"], version: "${next_version}"}}
    - *done
  - [*stale, *done]
