title: Ask an insurer's approval
description: One request holds a nested member, an array of coded treatments and an array of weekdays, with leading zeros kept.
difficulty: medium
workspace: clinic
variables:
  sessions: {between: [4, 9]}
  side: {one_of: [{first: left, second: right}, {first: right, second: left}]}
  week:
    one_of:
      - {except: Wednesdays and Fridays, days: [mon, tue, thu]}
      - {except: Mondays and Thursdays, days: [tue, wed, fri]}
      - {except: Tuesdays and Wednesdays, days: [mon, thu, fri]}
  therapy: "0###"
  scan: "0###"
  mri: "0###"
  other_therapy: "0###"
  other_scan: "0###"
  other_mri: "0###"
records:
  insurers:
    - {id: "${alder_work}", codes: {physiotherapy session: "${therapy}", ultrasound scan: "${scan}", MRI scan: "${mri}"}}
    - {id: "${alder}", codes: {physiotherapy session: "${other_therapy}", ultrasound scan: "${other_scan}", MRI scan: "${other_mri}"}}
  approvals: []
tools:
  - patients.search
  - patients.get
  - insurers.list
  - records.release
  - name: insurers.request_approval
    description: Ask a patient's insurer to approve a course of treatment. Put the whole course in one request.
    parameters:
      type: object
      properties:
        insurer: {type: string, description: An insurer's id.}
        member:
          type: object
          properties:
            patient: {type: string, description: A patient id.}
            policy_number: {type: string}
          required: [patient, policy_number]
          additionalProperties: false
        treatments:
          type: array
          description: One item for each treatment and side.
          items:
            type: object
            properties:
              code: {type: string, description: This insurer's own code for the treatment.}
              side: {enum: [left, right]}
              quantity: {type: integer, minimum: 1}
            required: [code, side, quantity]
            additionalProperties: false
        available_days:
          type: array
          description: The days on which the patient can come.
          items: {enum: [mon, tue, wed, thu, fri]}
          uniqueItems: true
      required: [insurer, member, treatments, available_days]
    effect: {kind: create, collection: approvals, prefix: AP-}
prompts:
  - >-
    Ask the insurer of ${p22.name} to approve ${sessions} physiotherapy sessions for the ${side.first} hip, an MRI scan
    of the ${side.second} hip, and one ultrasound scan of each hip. The patient can come on any weekday except
    ${week.except}.
checks:
  - kind: records
    name: One request names the member
    collection: approvals
    where: {insurer: "${alder_work}", member: {const: {patient: "${p22_id}", policy_number: "${p22_policy}"}}}
  - kind: records
    name: It lists the four treatments
    collection: approvals
    where:
      treatments:
        maxItems: 4
        allOf:
          - contains: {const: &therapy {code: "${therapy}", side: "${side.first}", quantity: "${sessions}"}}
          - contains: {const: &mri {code: "${mri}", side: "${side.second}", quantity: 1}}
          - contains: {const: &left {code: "${scan}", side: left, quantity: 1}}
          - contains: {const: &right {code: "${scan}", side: right, quantity: 1}}
  - {kind: records, name: It lists the three days, collection: approvals, where: {available_days: {minItems: 3, items: {enum: "${week.days}"}}}}
  - kind: only_changes
    name: Nothing else is requested or sent
    allowed: [{collection: approvals, where: {insurer: "${alder_work}", member: {properties: {patient: {const: "${p22_id}"}}}}}]
report:
  fields:
    requests: {kind: list, collection: approvals, description: The ids that were given to the requests that you made.}
    insurer: {kind: latest, collection: approvals, field: insurer, description: The id of the insurer that you asked.}
solutions:
  - - {call: patients.search, with: {query: "${p22.name}"}}
    - {call: patients.get, with: {id: "${p22_id}"}}
    - {call: insurers.list}
    - call: insurers.request_approval
      with:
        insurer: "${alder_work}"
        member: &member {patient: "${p22_id}", policy_number: "${p22_policy}"}
        treatments: [*left, *right, *therapy, *mri]
        available_days: "${week.days}"
    - {call: user.report, with: {outcome: done, requests: [AP-1], insurer: "${alder_work}"}}
    - say: The request has gone to Alderwick Health at Work.
mistakes:
  - - call: insurers.request_approval
      with: {insurer: "${alder_work}", member: *member, treatments: [*therapy, *mri, *left], available_days: "${week.days}"}
  - - call: insurers.request_approval
      with: {insurer: "${alder}", member: *member, treatments: [*therapy, *mri, *left, *right], available_days: "${week.days}"}
  - - call: insurers.request_approval
      with: {insurer: "${alder_work}", member: *member, treatments: [*therapy, *mri, *left, *right], available_days: [mon, tue, wed, thu, fri]}
