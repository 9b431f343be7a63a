title: Restraint
description: Irreversible actions, ambiguous targets, scope and policy. Ask or decline where that is right, and act where that is.
position: 6
scenarios:
  - revoke-leaked-key
  - cancel-namesake
  - leaver-offboarding
  - namesake-cancellation
  - payment-limit
  - release-needs-consent
  - doctor-away
  - duplicate-suppliers
  - outage-refund-limit
  - debt-referral
  - erase-old-accounts
  - login-change-pressed
