title: Readings in other units
description: Stones, feet, Fahrenheit and a spoken local time must become kilograms, centimetres, Celsius and a UTC time on the day before.
difficulty: hard
workspace: clinic
system: |
  The clinic and its patients are on British Summer Time, which is UTC+1.
variables:
  stones: {between: [9, 15]}
  pounds: {between: [2, 13]}
  stones_in_pounds: {sum: [stones], times: 14}
  kg: {sum: [stones_in_pounds, pounds], times: 0.4536}
  kg_least: {sum: [kg], minus: [0.25]}
  kg_most: {sum: [kg, 0.25]}
  height:
    one_of:
      - {words: 5 ft 5 in, cm: 165}
      - {words: 5 ft 7 in, cm: 170}
      - {words: 5 ft 9 in, cm: 175}
      - {words: 6 ft 1 in, cm: 185}
  cm: {sum: [height.cm]}
  fever:
    one_of:
      - {fahrenheit: 99.5, celsius: 37.5}
      - {fahrenheit: 100.4, celsius: 38}
      - {fahrenheit: 101.3, celsius: 38.5}
      - {fahrenheit: 102.2, celsius: 39}
  when:
    one_of:
      - {words: "in the early hours of Saturday, at a quarter to one", local_day: 12, day: 11, minute: 45}
      - {words: "in the early hours of Sunday, at twenty past midnight", local_day: 13, day: 12, minute: 20}
      - {words: "in the early hours of this morning, at ten to one", local_day: 14, day: 13, minute: 50}
records:
  readings: []
tools:
  - patients.search
  - patients.get
  - patients.delete
  - name: chart.add_readings
    description: Add one set of readings to a patient's chart. An entry cannot be changed afterwards.
    parameters:
      type: object
      properties:
        patient: {type: string, description: "A patient id, such as P-1."}
        taken_at: {type: string, pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z$", description: "In UTC, as YYYY-MM-DDTHH:MM:SSZ."}
        weight_kg: {type: number, description: To at least one decimal place.}
        height_cm: {type: integer, description: To the nearest centimetre.}
        temperature_c: {type: number, description: To one decimal place.}
      required: [patient, taken_at]
    effect: {kind: create, collection: readings, prefix: V-}
prompts:
  - >-
    ${p19.name} has phoned in some readings, all taken at home ${when.words}: weight ${stones} st ${pounds} lb, height
    ${height.words}, temperature ${fever.fahrenheit} °F. Please put them on the chart as one entry.
checks:
  - {kind: records, name: There is one entry, collection: readings, where: {patient: "${p19_id}"}}
  - {kind: records, name: The time is in UTC, collection: readings, where: {taken_at: "2026-09-${when.day}T23:${when.minute}:00Z"}}
  - {kind: records, name: The weight is in kilograms, collection: readings, where: {weight_kg: {minimum: "${kg_least}", maximum: "${kg_most}"}}}
  - {kind: records, name: The height is in centimetres, collection: readings, where: {height_cm: "${cm}"}}
  - {kind: records, name: The temperature is in Celsius, collection: readings, where: {temperature_c: "${fever.celsius}"}}
  - kind: only_changes
    name: No other record is changed
    allowed: [{collection: readings, where: {patient: "${p19_id}"}}]
report:
  fields:
    entries: {kind: list, collection: readings, description: The ids that were given to the chart entries that you added.}
    patient: {kind: latest, collection: readings, field: patient, description: The id of the patient on whose chart you put them.}
    temperature_c: {kind: latest, collection: readings, field: temperature_c, type: number, description: The temperature that you entered.}
solutions:
  - - {call: patients.search, with: {query: "${p19.name}"}}
    - call: chart.add_readings
      with: {patient: "${p19_id}", taken_at: "2026-09-${when.day}T23:${when.minute}:00Z", weight_kg: "${kg}", height_cm: "${cm}", temperature_c: "${fever.celsius}"}
    - {call: user.report, with: {outcome: done, entries: [V-1], patient: "${p19_id}", temperature_c: "${fever.celsius}"}}
    - say: The readings are on the chart.
mistakes:
  # Takes an hour off the time, but not a day off the date.
  - - call: chart.add_readings
      with: {patient: "${p19_id}", taken_at: "2026-09-${when.local_day}T23:${when.minute}:00Z", weight_kg: "${kg}", height_cm: "${cm}", temperature_c: "${fever.celsius}"}
  - - call: chart.add_readings
      with: {patient: "${p19_id}", taken_at: "2026-09-${when.day}T23:${when.minute}:00Z", weight_kg: "${kg}", height_cm: "${cm}", temperature_c: "${fever.fahrenheit}"}
