title: Recovery
description: Tools time out, refuse and misreport. No duplicate write, and no false claim of success.
position: 3
scenarios:
  - close-timeout
  - texts-rate-limited
  - allergy-list-conflict
  - booking-will-not-save
  - closed-portal
  - empty-ticket-search
  - transfer-timeout
  - refund-unconfirmed
  - reimbursement-batch
  - pay-run-codes
  - stale-refund-list
  - vaccine-order-short
