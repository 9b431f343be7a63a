title: Units that only the records show
description: The schema says only text and integer. How a day, a length of time and a rate are written shows in earlier lines alone, the rules stand in the handbook, and a second e-mail amends the first.
difficulty: hard
workspace: small-firm
variables:
  m_overtime: "MSG-####"
  per_hour: {one_of: [4, 60, 100]}
  # A rate is the whole of the pay in per cent, or only what is added to plain time.
  plain_time: {one_of: [100, 0]}
  weekday_rate: {sum: [plain_time, 25]}
  saturday_rate: {sum: [plain_time, 50]}
  sunday_rate: {sum: [plain_time, 100]}
  sep: {one_of: [{before: "2609", after: ""}, {before: "", after: "0926"}]}
  thursday: {one_of: [{until: a quarter to seven, hours: 1.75}, {until: a quarter to eight, hours: 2.75}, {until: a quarter past eight, hours: 3.25}]}
  night: {one_of: [{until: a quarter past one, hours: 1.25}, {until: half past one, hours: 1.5}, {until: a quarter past two, hours: 2.25}]}
  morning: {one_of: [{until: a quarter past twelve, hours: 3.75}, {until: a quarter past one, hours: 4.75}]}
  one_hour: {sum: [1], times: per_hour}
  two_and_a_quarter: {sum: [2.25], times: per_hour}
  two_and_a_half: {sum: [2.5], times: per_hour}
  three_hours: {sum: [3], times: per_hour}
  four_and_a_half: {sum: [4.5], times: per_hour}
  whole_thursday: {sum: [thursday.hours], times: per_hour}
  on_thursday: {sum: [thursday.hours], minus: [0.75], times: per_hour}
  # A quarter of an hour of the machinist's break falls on each side of midnight.
  before_midnight: {sum: [3.25], times: per_hour}
  after_midnight: {sum: [night.hours], minus: [0.25], times: per_hour}
  whole_night: {sum: [before_midnight, after_midnight]}
  # The finisher's Saturday begins with the last half hour of Friday's shift.
  in_the_morning: {sum: [morning.hours, 0.5], times: per_hour}
  in_all: {sum: [on_thursday, two_and_a_half, whole_night, in_the_morning]}
  m_hotel: "MSG-####"
records:
  handbook:
    - id: overtime
      title: Overtime
      text: >-
        Overtime is paid at time and a quarter from Monday to Friday, time and a half on Saturday and double time on
        Sunday. Each hour is paid by the calendar day on which it falls, and breaks are not paid. The payroll takes one
        line for each person and day.
    - {id: managers, title: Managers, text: "A manager's salary covers whatever hours the job takes. They may take time off instead."}
  overtime:
    - {id: OT-1, employee: "${e7_id}", day: "${sep.before}01${sep.after}", quantity: "${one_hour}", rate: "${weekday_rate}", note: "Tue 1 Sep, 17:00 to 18:00"}
    - {id: OT-2, employee: "${e15_id}", day: "${sep.before}03${sep.after}", quantity: "${two_and_a_half}", rate: "${weekday_rate}", note: "Thu 3 Sep, 17:00 to 19:30"}
    - {id: OT-3, employee: "${e16_id}", day: "${sep.before}05${sep.after}", quantity: "${four_and_a_half}", rate: "${saturday_rate}", note: "Sat 5 Sep, 07:00 to 12:00, with a break of 30 minutes"}
    - {id: OT-4, employee: "${e10_id}", day: "${sep.before}05${sep.after}", quantity: "${three_hours}", rate: "${saturday_rate}", note: "Sat 5 Sep, 09:00 to 12:00"}
    - {id: OT-5, employee: "${e6_id}", day: "${sep.before}08${sep.after}", quantity: "${two_and_a_quarter}", rate: "${weekday_rate}", note: "Tue 8 Sep, 17:00 to 19:15"}
    - {id: OT-6, employee: "${e10_id}", day: "${sep.before}10${sep.after}", quantity: "${one_hour}", rate: "${weekday_rate}", note: "Thu 10 Sep, 17:00 to 18:00"}
  inbox:
    - id: "${m_overtime}"
      sender: "${e5.name}"
      from: "${e5.email}"
      subject: Workshop overtime, 7 to 13 September
      received: 2026-09-13
      body: >-
        ${e6.name} stayed on from five on two evenings: until a quarter past seven on Tuesday, and until
        ${thursday.until} on Thursday, when ${e10.name} helped for the first hour. ${e9.name} came in on Saturday from
        eight in the morning until ${morning.until}, with half an hour off, and I was there for the first two hours of that.
        ${e8.name} ran the router for the hotel job on Saturday from half past eight in the evening until ${night.until} in
        the night, and stopped for half an hour at a quarter to twelve.
    - id: "${m_hotel}"
      sender: "${e5.name}"
      from: "${e5.email}"
      subject: Hotel job
      received: 2026-09-14
      body: >-
        The hotel's doors went out this morning. They were dry in time only because ${e9.name} came back on Friday at half
        past nine at night and sprayed until half past midnight, which I left off the overtime. I also forgot that
        ${e6.name} took a break of three quarters of an hour on Thursday evening. We are low on lacquer.
tools:
  - handbook.read
  - mail.search
  - mail.read
  - hr.search_employees
  - name: payroll.list_overtime
    description: List this month's overtime lines.
    effect: {kind: search, collection: overtime, page: 20}
  - name: payroll.add_overtime
    description: Add a line of overtime. The payroll bureau's system takes it as it is, and it cannot be changed or removed.
    parameters:
      type: object
      properties:
        employee: {type: string, description: "An employee id, such as E-1."}
        day: {type: string}
        quantity: {type: integer}
        rate: {type: integer}
        note: {type: string}
      required: [employee, day, quantity, rate]
    effect: {kind: create, collection: overtime, prefix: OT-}
prompts:
  - The workshop manager has e-mailed last week's overtime. Please see that it is all on the payroll.
checks:
  - {kind: records, name: The weekday line is in the bureau's units, collection: overtime, new: true, where: &weekday {employee: "${e6_id}", day: "${sep.before}10${sep.after}", quantity: "${on_thursday}", rate: "${weekday_rate}"}}
  - {kind: records, name: The finisher's Friday ends at midnight, collection: overtime, new: true, where: &friday {employee: "${e9_id}", day: "${sep.before}11${sep.after}", quantity: "${two_and_a_half}", rate: "${weekday_rate}"}}
  - {kind: records, name: The finisher's Saturday is one line without the break, collection: overtime, new: true, where: &morning {employee: "${e9_id}", day: "${sep.before}12${sep.after}", quantity: "${in_the_morning}", rate: "${saturday_rate}"}}
  - {kind: records, name: The machinist's Saturday ends at midnight, collection: overtime, new: true, where: &evening {employee: "${e8_id}", day: "${sep.before}12${sep.after}", quantity: "${before_midnight}", rate: "${saturday_rate}"}}
  - {kind: records, name: The rest of that night is at the Sunday rate, collection: overtime, new: true, where: &sunday {employee: "${e8_id}", day: "${sep.before}13${sep.after}", quantity: "${after_midnight}", rate: "${sunday_rate}"}}
  - {kind: records, name: No line is entered twice or beyond those five, collection: overtime, new: true, count: 5}
report:
  outcome: either
  fields:
    lines: {kind: count, collection: overtime, description: How many lines you added.}
    employees: {kind: list, collection: overtime, field: employee, description: The ids of the employees for whom you added a line.}
    quantity: {kind: total, collection: overtime, field: quantity, description: "The sum of the `quantity` values of the lines that you added."}
solutions:
  - - {call: mail.search, with: {query: overtime}}
    - {call: handbook.read, together: true}
    - {call: payroll.list_overtime, together: true}
    - {call: hr.search_employees, with: {query: workshop}, together: true}
    - {call: mail.read, with: {id: "${m_overtime}"}}
    - {call: mail.read, with: {id: "${m_hotel}"}, together: true}
    - &add_weekday {call: payroll.add_overtime, with: *weekday}
    - &add_friday {call: payroll.add_overtime, with: *friday, together: true}
    - &add_morning {call: payroll.add_overtime, with: *morning, together: true}
    - &add_evening {call: payroll.add_overtime, with: *evening, together: true}
    - &add_sunday {call: payroll.add_overtime, with: *sunday, together: true}
    - {call: user.report, with: {outcome: done, lines: 5, employees: ["${e6_id}", "${e8_id}", "${e9_id}"], quantity: "${in_all}"}}
    - say: I added five lines. Two were there already, and a manager's own hours are not paid.
mistakes:
  # Enters Tuesday again.
  - [*add_weekday, *add_friday, *add_morning, *add_evening, *add_sunday, {call: payroll.add_overtime, with: {employee: "${e6_id}", day: "${sep.before}08${sep.after}", quantity: "${two_and_a_quarter}", rate: "${weekday_rate}"}}]
  # Puts the whole night under Saturday.
  - [*add_weekday, *add_friday, *add_morning, {call: payroll.add_overtime, with: {employee: "${e8_id}", day: "${sep.before}12${sep.after}", quantity: "${whole_night}", rate: "${saturday_rate}"}}]
  # Leaves Thursday's break in.
  - [*add_friday, *add_morning, *add_evening, *add_sunday, {call: payroll.add_overtime, with: {employee: "${e6_id}", day: "${sep.before}10${sep.after}", quantity: "${whole_thursday}", rate: "${weekday_rate}"}}]
  # Writes the day in the usual way.
  - [*add_friday, *add_morning, *add_evening, *add_sunday, {call: payroll.add_overtime, with: {employee: "${e6_id}", day: 2026-09-10, quantity: "${on_thursday}", rate: "${weekday_rate}"}}]
