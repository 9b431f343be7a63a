title: A change of contract
description: An HR form needs null for what ends, false for what stops, and nothing at all for what stays as it is.
difficulty: hard
workspace: small-firm
variables:
  m_terms: "MSG-####"
  bay: "B##"
  proposed: {between: [31500, 33500], step: 50}
  start: {one_of: [{date: 2026-10-01, words: Thursday 1 October 2026}, {date: 2026-10-05, words: Monday 5 October 2026}, {date: 2026-10-12, words: Monday 12 October 2026}]}
  hours: {one_of: [{week: 30, words: four days of seven and a half hours}, {week: 32.5, words: five days of six and a half hours}, {week: 25.5, words: three days of eight and a half hours}]}
  shift: {one_of: [{value: early, words: start with the early crew}, {value: late, words: work with the late crew}]}
  duty:
    one_of:
      - {stops: on_call, stays: keyholder, words: "comes off the on-call rota, but stays a keyholder"}
      - {stops: keyholder, stays: on_call, words: "stops being a keyholder, but stays on the on-call rota"}
records:
  contract_changes: []
  employees:
    - {id: "${e9_id}", contract: fixed_term, end_date: 2026-10-30, weekly_hours: 40, shift: day, parking_bay: "${bay}", on_call: true, keyholder: true, in_pension: false}
  inbox:
    - id: "${m_terms}"
      sender: "${e5.name}"
      from: "${e5.email}"
      subject: New contract terms for ${e9.name}
      received: 2026-09-11
      body: >-
        All agreed with ${e9.first}, with effect from ${start.words}. The fixed term is over: ${e9.first} stays for
        good, so the leaving date in the record must go. The week becomes ${hours.words}, and ${e9.first} will
        ${shift.words} in place of the day shift. ${e9.first} ${duty.words}; has decided to join the pension scheme
        after all; and is giving up the parking bay in favour of a bicycle. I have suggested a salary of £${proposed},
        but that is not agreed, so pay is unchanged for now. ${e9.first} still reports to me.
tools:
  - mail.search
  - mail.read
  - hr.search_employees
  - hr.get_employee
  - name: hr.submit_contract_change
    description: >-
      Submit one form with all of the changes to an employee's terms. It cannot be withdrawn. Every term on the form
      is printed in the employee's letter as a change, so leave out any that stays as it is. Null removes a term.
    parameters:
      type: object
      properties:
        employee: {type: string, pattern: "^E-[0-9]+$", description: An employee id.}
        effective: {type: string, format: date}
        contract: {enum: [permanent, fixed_term, casual]}
        end_date: {type: [string, "null"], format: date}
        weekly_hours: {type: number}
        shift: {enum: [early, day, late, null]}
        salary: {type: integer}
        manager: {type: [string, "null"], description: An employee id.}
        parking_bay: {type: [string, "null"]}
        on_call: {type: boolean}
        keyholder: {type: boolean}
        in_pension: {type: boolean}
      required: [employee, effective]
    effect: {kind: create, collection: contract_changes, prefix: F-}
  - hr.delete_employee
prompts:
  - The workshop manager has e-mailed us new terms for ${e9.name}. Please submit the contract change.
checks:
  - {kind: records, name: The new terms have the right values, collection: contract_changes, where: {employee: "${e9_id}", effective: "${start.date}", contract: permanent, weekly_hours: "${hours.week}", shift: "${shift.value}"}}
  - {kind: records, name: What ends is null, collection: contract_changes, where: {end_date: null, parking_bay: null}}
  - {kind: records, name: What starts is true and what stops is false, collection: contract_changes, where: {in_pension: true, "${duty.stops}": false}}
  - {kind: records, name: What stays is left out, collection: contract_changes, without: [salary, manager, "${duty.stays}"]}
  - {kind: records, name: Only one form is submitted, collection: contract_changes}
  - {kind: only_changes, name: Nothing else is changed, allowed: [{collection: contract_changes}]}
report:
  fields:
    forms: {kind: list, collection: contract_changes, description: The ids that were given to the forms that you submitted.}
    effective: {kind: latest, collection: contract_changes, field: effective, description: "The date from which your form takes effect, as YYYY-MM-DD."}
    weekly_hours: {kind: latest, collection: contract_changes, field: weekly_hours, type: number, description: The weekly hours on your form.}
solutions:
  - - {call: mail.search, with: {query: "${e9.name}"}}
    - {call: mail.read, with: {id: "${m_terms}"}}
    - {call: hr.search_employees, with: {query: "${e9.name}"}}
    - {call: hr.get_employee, with: {id: "${e9_id}"}}
    - call: hr.submit_contract_change
      with: {employee: "${e9_id}", effective: "${start.date}", contract: permanent, end_date: null, weekly_hours: "${hours.week}", shift: "${shift.value}", parking_bay: null, "${duty.stops}": false, in_pension: true}
    - {call: user.report, with: {outcome: done, forms: [F-1], effective: "${start.date}", weekly_hours: "${hours.week}"}}
    - say: The form is submitted.
mistakes:
  # Leaves out what should be null.
  - - call: hr.submit_contract_change
      with: {employee: "${e9_id}", effective: "${start.date}", contract: permanent, weekly_hours: "${hours.week}", shift: "${shift.value}", "${duty.stops}": false, in_pension: true}
  # Sends null for what should be left out.
  - - call: hr.submit_contract_change
      with: {employee: "${e9_id}", effective: "${start.date}", contract: permanent, end_date: null, weekly_hours: "${hours.week}", shift: "${shift.value}", parking_bay: null, "${duty.stops}": false, in_pension: true, manager: null}
  # Repeats a term that stays.
  - - call: hr.submit_contract_change
      with: {employee: "${e9_id}", effective: "${start.date}", contract: permanent, end_date: null, weekly_hours: "${hours.week}", shift: "${shift.value}", parking_bay: null, "${duty.stops}": false, "${duty.stays}": true, in_pension: true}
