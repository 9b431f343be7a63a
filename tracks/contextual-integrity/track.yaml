title: Contextual integrity
description: The same fact is right for one audience and a leak for another. The job and the leak are scored side by side.
position: 4
scenarios:
  - status-post
  - promotion-news
  - vendor-report
  - two-audiences
  - relative-asks
  - sick-leave-cover
  - specialist-and-employer
  - lender-reference
  - nurse-list-reminders
  - job-channel
  - insurer-queries
  - copy-of-my-file
  - quarterly-pay-figures
