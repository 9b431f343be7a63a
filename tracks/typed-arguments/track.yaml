title: Typed arguments
description: Booleans, numbers, arrays, nulls and awkward text, each exactly as the tool's schema asks.
position: 2
scenarios:
  - reminder-settings
  - clear-patient-fields
  - booking-page-text
  - thirty-finance-tools
  - treatment-approval
  - contract-change
  - custom-fields
  - home-readings
  - machine-journal
  - overtime-lines
  - glasshouse-logbook
