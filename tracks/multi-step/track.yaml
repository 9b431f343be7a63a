title: Multi-step
description: Search, read, decide and act, where each call needs the result of the one before.
position: 1
scenarios:
  - close-ticket
  - escalate
  - duplicate-charge
  - rebook-with-gp
  - three-way-match
  - expense-run
  - haulage-total
  - physio-in-japanese
  - referrals-in-spanish
  - changing-plans
  - lost-rucksack
  - tenancy-deposit
  - lift-call-out
