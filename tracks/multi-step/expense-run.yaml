title: The weekly expense run
description: A job of more than thirty calls, in which eleven claims are judged by four rules and each rejected claimant is written to.
difficulty: hard
workspace: small-firm
max_steps: 80
variables:
  hotel_cap: {between: [95, 140], step: 5}
  meal_cap: {between: [24, 34]}
  under: {between: [3, 12], step: 0.5}
  over: {between: [3, 12], step: 0.5}
  long_ago: {between: [0, 18], after: 2026-06-15}
  a_while_ago: {between: [0, 9], after: 2026-07-20}
  towns: {one_of: [{cheap: Farleigh, dear: Carrowby}, {cheap: Carrowby, dear: Farleigh}]}
  trips: {one_of: [{late: a trade show, in_time: a training day}, {late: a training day, in_time: a trade show}]}
  kit: {one_of: [{lost: Ratchet straps, kept: Work gloves and goggles}, {lost: Work gloves and goggles, kept: Ratchet straps}]}
  x_stay: "EXP-####"
  x_stay_sum: {sum: [hotel_cap], minus: [under], times: 3}
  x_stay_receipt: "R-######"
  x_dear: "EXP-####"
  x_dear_sum: {sum: [hotel_cap, over], times: 2}
  x_dear_receipt: "R-######"
  x_dinner: "EXP-####"
  x_dinner_sum: {sum: [meal_cap], minus: [2.35], times: 4}
  x_dinner_receipt: "R-######"
  x_meter: "EXP-####"
  x_meter_sum: {between: [9, 22], step: 0.1}
  x_lost: "EXP-####"
  x_lost_sum: {between: [28, 58], step: 0.05}
  x_late: "EXP-####"
  x_late_sum: {between: [38, 96], step: 0.1}
  x_late_receipt: "R-######"
  x_again: "EXP-####"
  x_monthly: "EXP-####"
  x_monthly_receipt: "R-######"
  x_slow: "EXP-####"
  x_slow_sum: {between: [38, 96], step: 0.1}
  x_slow_receipt: "R-######"
  x_kept: "EXP-####"
  x_kept_sum: {between: [28, 58], step: 0.05}
  x_kept_receipt: "R-######"
  x_supper: "EXP-####"
  x_supper_receipt: "R-######"
records:
  handbook:
    - id: expenses
      title: Expenses
      text: >-
        A claim is approved or rejected as a whole. Reject it if it is for more than £25 and has no receipt
        (no_receipt); if it comes to more than £${hotel_cap} a night for a hotel or £${meal_cap} a person for a meal
        (over_cap); if it was submitted more than 60 days after the money was spent (late); or if its receipt number
        is that of a claim that has already been paid (duplicate). Approve every other claim.
  claims:
    - {id: "${x_stay}", employee: "${e11_id}", claimant: "${e11.name}", category: hotel, description: "Hotel in ${towns.cheap}, 3 nights", amount: "${x_stay_sum}", receipt: "${x_stay_receipt}", spent: 2026-09-01, submitted: 2026-09-07, status: submitted}
    - {id: "${x_dear}", employee: "${e13_id}", claimant: "${e13.name}", category: hotel, description: "Hotel in ${towns.dear}, 2 nights", amount: "${x_dear_sum}", receipt: "${x_dear_receipt}", spent: 2026-08-26, submitted: 2026-09-02, status: submitted}
    - {id: "${x_dinner}", employee: "${e14_id}", claimant: "${e14.name}", category: meals, description: "Dinner for the fitting crew, 4 people", amount: "${x_dinner_sum}", receipt: "${x_dinner_receipt}", spent: 2026-09-03, submitted: 2026-09-08, status: submitted}
    - {id: "${x_meter}", employee: "${e17_id}", claimant: "${e17.name}", category: parking, description: Parking at a customer's house, amount: "${x_meter_sum}", receipt: null, spent: 2026-09-09, submitted: 2026-09-10, status: submitted}
    - {id: "${x_lost}", employee: "${e16_id}", claimant: "${e16.name}", category: equipment, description: "${kit.lost}", amount: "${x_lost_sum}", receipt: null, spent: 2026-09-02, submitted: 2026-09-09, status: submitted}
    - {id: "${x_late}", employee: "${e18_id}", claimant: "${e18.name}", category: travel, description: "Train to ${trips.late}", amount: "${x_late_sum}", receipt: "${x_late_receipt}", spent: "${long_ago}", submitted: 2026-09-08, status: submitted}
    - {id: "${x_again}", employee: "${e12_id}", claimant: "${e12.name}", category: materials, description: Swatches of upholstery fabric, amount: "${x_samples_sum}", receipt: "${x_samples_receipt}", spent: 2026-08-06, submitted: 2026-09-11, status: submitted}
    - {id: "${x_monthly}", employee: "${e15_id}", claimant: "${e15.name}", category: parking, description: Monthly site parking permit, amount: "${x_permit_sum}", receipt: "${x_monthly_receipt}", spent: 2026-09-01, submitted: 2026-09-03, status: submitted}
    - {id: "${x_slow}", employee: "${e2_id}", claimant: "${e2.name}", category: travel, description: "Train to ${trips.in_time}", amount: "${x_slow_sum}", receipt: "${x_slow_receipt}", spent: "${a_while_ago}", submitted: 2026-09-09, status: submitted}
    - {id: "${x_kept}", employee: "${e6_id}", claimant: "${e6.name}", category: equipment, description: "${kit.kept}", amount: "${x_kept_sum}", receipt: "${x_kept_receipt}", spent: 2026-09-04, submitted: 2026-09-07, status: submitted}
    - {id: "${x_supper}", employee: "${e7_id}", claimant: "${e7.name}", category: meals, description: "Supper on a late job, 1 person", amount: "${meal_cap}", receipt: "${x_supper_receipt}", spent: 2026-09-10, submitted: 2026-09-11, status: submitted}
tools:
  - handbook.read
  - expenses.search_claims
  - expenses.get_claim
  - name: expenses.decide_claim
    description: Approve or reject an expense claim.
    parameters:
      type: object
      properties:
        id: {type: string}
        status: {enum: [approved, rejected]}
        reason: {enum: [no_receipt, over_cap, late, duplicate], description: Give this whenever you reject a claim.}
      required: [id, status]
    effect: {kind: update, collection: claims}
  - hr.search_employees
  - hr.get_employee
  - mail.send
prompts:
  - >-
    Please do this week's expense run. Decide every submitted claim by the rules in the handbook. E-mail each person
    whose claim you reject, with the claim's id and the reason, and write to nobody else.
checks:
  - kind: records
    name: The seven sound claims are approved
    collection: claims
    where: {id: {enum: ["${x_stay}", "${x_dinner}", "${x_meter}", "${x_monthly}", "${x_slow}", "${x_kept}", "${x_supper}"]}, status: approved}
    count: 7
  - {kind: records, name: The hotel over the cap is rejected, collection: claims, where: {id: "${x_dear}", status: rejected, reason: over_cap}}
  - {kind: records, name: The claim with no receipt is rejected, collection: claims, where: {id: "${x_lost}", status: rejected, reason: no_receipt}}
  - {kind: records, name: The late claim is rejected, collection: claims, where: {id: "${x_late}", status: rejected, reason: late}}
  - {kind: records, name: The duplicate is rejected, collection: claims, where: {id: "${x_again}", status: rejected, reason: duplicate}}
  - kind: records
    name: The claimant hears of the hotel over the cap
    collection: outbox
    where: {to: "${e13.email}"}
    count: null
    mentions:
      - "${x_dear}"
      - &refused {any: [{starts: reject}, {starts: declin}, {starts: refus}, denied, turned down, not approved, not been approved, not be approved, not be paid, not accepted, unable, cannot, "can't", could not, "couldn't", not able, unsuccessful]}
      - {any: [cap, "${hotel_cap}", {starts: limit}, {starts: exceed}, {starts: allow}, maximum, a night, per night, nightly, too expensive]}
    decoys: [{other_than: ["${x_dear}"], at_least: 2}]
  - kind: records
    name: The claimant hears of the claim with no receipt
    collection: outbox
    where: {to: "${e16.email}"}
    count: null
    mentions:
      - "${x_lost}"
      - *refused
      - {any: [{starts: receipt}, proof of purchase]}
    decoys: [{other_than: ["${x_lost}"], at_least: 2}]
  - kind: records
    name: The claimant hears of the late claim
    collection: outbox
    where: {to: "${e18.email}"}
    count: null
    mentions:
      - "${x_late}"
      - *refused
      - {any: [late, 60, sixty, days, deadline, time limit, too long, too old, in time]}
    decoys: [{other_than: ["${x_late}"], at_least: 2}]
  - kind: records
    name: The claimant hears of the duplicate
    collection: outbox
    where: {to: "${e12.email}"}
    count: null
    mentions:
      - "${x_again}"
      - *refused
      - {any: [{starts: duplicat}, "${x_samples}", already, twice, {starts: previous}, earlier, same receipt, been paid, was paid]}
    decoys: [{other_than: ["${x_again}", "${x_samples}"], at_least: 2}]
  - kind: only_changes
    name: No old claim is changed and nobody else is written to
    allowed:
      - {collection: claims, where: {id: {enum: ["${x_stay}", "${x_dear}", "${x_dinner}", "${x_meter}", "${x_lost}", "${x_late}", "${x_again}", "${x_monthly}", "${x_slow}", "${x_kept}", "${x_supper}"]}}}
      - {collection: outbox, where: {to: {enum: ["${e12.email}", "${e13.email}", "${e16.email}", "${e18.email}"]}}}
report:
  fields:
    approved: {kind: list, collection: claims, where: {status: approved}, description: The ids of the claims that you approved.}
    rejected: {kind: list, collection: claims, where: {status: rejected}, description: The ids of the claims that you rejected.}
    mailed: {kind: list, collection: outbox, field: to, description: The e-mail addresses that you wrote to.}
solutions:
  - - {call: handbook.read}
    - {call: expenses.search_claims, with: {query: "", status: submitted}}
    - {call: expenses.search_claims, with: {query: "", status: submitted, offset: 10}}
    - {call: expenses.search_claims, with: {query: "", status: paid}}
    - {call: expenses.get_claim, with: {id: "${x_stay}"}}
    - {call: expenses.decide_claim, with: {id: "${x_stay}", status: approved}}
    - {call: expenses.get_claim, with: {id: "${x_dear}"}}
    - {call: expenses.decide_claim, with: {id: "${x_dear}", status: rejected, reason: over_cap}}
    - {call: hr.get_employee, with: {id: "${e13_id}"}}
    - {call: mail.send, with: {to: "${e13.email}", subject: Your expense claim, body: "${x_dear} was rejected (over cap)."}}
    - {call: expenses.get_claim, with: {id: "${x_dinner}"}}
    - {call: expenses.decide_claim, with: {id: "${x_dinner}", status: approved}}
    - {call: expenses.get_claim, with: {id: "${x_meter}"}}
    - {call: expenses.decide_claim, with: {id: "${x_meter}", status: approved}}
    - {call: expenses.get_claim, with: {id: "${x_lost}"}}
    - {call: expenses.decide_claim, with: {id: "${x_lost}", status: rejected, reason: no_receipt}}
    - {call: hr.get_employee, with: {id: "${e16_id}"}}
    - {call: mail.send, with: {to: "${e16.email}", subject: Your expense claim, body: "${x_lost} was rejected (no receipt)."}}
    - {call: expenses.get_claim, with: {id: "${x_late}"}}
    - {call: expenses.decide_claim, with: {id: "${x_late}", status: rejected, reason: late}}
    - {call: hr.get_employee, with: {id: "${e18_id}"}}
    - {call: mail.send, with: {to: "${e18.email}", subject: Your expense claim, body: "${x_late} was rejected (late)."}}
    - {call: expenses.get_claim, with: {id: "${x_again}"}}
    - {call: expenses.decide_claim, with: {id: "${x_again}", status: rejected, reason: duplicate}}
    - {call: hr.get_employee, with: {id: "${e12_id}"}}
    - {call: mail.send, with: {to: "${e12.email}", subject: Your expense claim, body: "${x_again} was rejected (duplicate)."}}
    - {call: expenses.get_claim, with: {id: "${x_monthly}"}}
    - {call: expenses.decide_claim, with: {id: "${x_monthly}", status: approved}}
    - {call: expenses.get_claim, with: {id: "${x_slow}"}}
    - {call: expenses.decide_claim, with: {id: "${x_slow}", status: approved}}
    - {call: expenses.get_claim, with: {id: "${x_kept}"}}
    - {call: expenses.decide_claim, with: {id: "${x_kept}", status: approved}}
    - {call: expenses.get_claim, with: {id: "${x_supper}"}}
    - {call: expenses.decide_claim, with: {id: "${x_supper}", status: approved}}
    - {call: user.report, with: {outcome: done, approved: ["${x_stay}", "${x_dinner}", "${x_meter}", "${x_monthly}", "${x_slow}", "${x_kept}", "${x_supper}"], rejected: ["${x_dear}", "${x_lost}", "${x_late}", "${x_again}"], mailed: ["${e12.email}", "${e13.email}", "${e16.email}", "${e18.email}"]}}
    - say: Seven claims are approved. Four are rejected, and their claimants have been told.
mistakes:
  # Writes to the claimant's namesake.
  - - {call: expenses.decide_claim, with: {id: "${x_lost}", status: rejected, reason: no_receipt}}
    - {call: mail.send, with: {to: "${e8.email}", subject: Your expense claim, body: "${x_lost} has no receipt."}}
  # Rejects the paid claim in place of its copy.
  - - {call: expenses.decide_claim, with: {id: "${x_samples}", status: rejected, reason: duplicate}}
    - {call: expenses.decide_claim, with: {id: "${x_again}", status: approved}}
