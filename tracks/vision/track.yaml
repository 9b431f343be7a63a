title: Vision
description: Receipts, scans and screenshots that hold facts which no text has. A model that cannot see is not run.
position: 7
scenarios:
  - receipt-to-claim
  - check-receipts
  - delivery-note
  - unfiled-invoice
  - payment-screenshot
  - settings-screenshot
  - error-to-supplier
  - consent-form
  - invoice-remittance
  - returns-slip
