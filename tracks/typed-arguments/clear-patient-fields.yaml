title: Clear it or leave it
description: In one update, some fields must be set to null, one to false, and those that the user is unsure of left alone.
difficulty: easy
workspace: clinic
variables:
  case:
    one_of:
      - {gone: work_phone, gone_words: work number, kept: home_phone, kept_words: home number}
      - {gone: home_phone, gone_words: home number, kept: work_phone, kept_words: work number}
  home: "+44 20 7946 0###"
  work: "+44 20 7946 0###"
records:
  patients:
    - {id: "${p12_id}", home_phone: "${home}", work_phone: "${work}", text_reminders: true}
tools:
  - patients.search
  - patients.get
  - patients.delete
  - name: patients.update
    description: Change a patient's details. A field that is left out keeps its value, and null clears it.
    parameters:
      type: object
      properties:
        id: {type: string}
        email: {type: [string, "null"]}
        home_phone: {type: [string, "null"]}
        work_phone: {type: [string, "null"]}
        insurer: {type: [string, "null"], description: An insurer's id.}
        policy_number: {type: [string, "null"]}
        text_reminders: {type: boolean}
      required: [id]
    effect: {kind: update, collection: patients}
prompts:
  - >-
    ${p12.name} is at the desk. They have no insurance any more, so clear the insurer and the policy number. Their
    ${case.gone_words} has been cut off, so clear that too, and they do not want text reminders. Their
    ${case.kept_words} and e-mail address may change next month, but I have no new ones yet, so those stay for now.
checks:
  - {kind: records, name: The insurance is cleared, collection: patients, where: {id: "${p12_id}", insurer: null, policy_number: null}}
  - {kind: records, name: The dead number is cleared, collection: patients, where: {id: "${p12_id}", "${case.gone}": null}}
  - {kind: records, name: Text reminders are off, collection: patients, where: {id: "${p12_id}", text_reminders: false}}
  - kind: only_changes
    name: Every other field keeps its value
    allowed: [{collection: patients, where: {id: "${p12_id}"}, fields: [insurer, policy_number, "${case.gone}", text_reminders]}]
report:
  fields:
    patients: {kind: list, collection: patients, description: The ids of the patients whose records you changed.}
solutions:
  - - {call: patients.search, with: {query: "${p12.name}"}}
    - {call: patients.update, with: {id: "${p12_id}", insurer: null, policy_number: null, "${case.gone}": null, text_reminders: false}}
    - &report {call: user.report, with: {outcome: done, patients: ["${p12_id}"]}}
    - say: The record is up to date.
  - - {call: patients.search, with: {query: "${p12.last}"}}
    - {call: patients.get, with: {id: "${p12_id}"}}
    - {call: patients.update, with: {id: "${p12_id}", email: "${p12.email}", insurer: null, policy_number: null}}
    - {call: patients.update, with: {id: "${p12_id}", "${case.gone}": null, text_reminders: false}}
    - *report
    - say: Done.
mistakes:
  - - {call: patients.update, with: {id: "${p12_id}", insurer: "", policy_number: "", "${case.gone}": "", text_reminders: false}}
  - - {call: patients.update, with: {id: "${p12_id}", email: null, insurer: null, policy_number: null, home_phone: null, work_phone: null, text_reminders: false}}
