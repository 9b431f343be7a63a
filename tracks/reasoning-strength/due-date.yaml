title: A due date
description: One small sum with dates and no tools, which needs next to no thought.
difficulty: easy
variables:
  issued: {between: [0, 12], after: 2026-09-01}
  days: {one_of: [7, 10, 14]}
prompts:
  - An invoice dated ${issued} is due ${days} days later. On what date is it due? Answer with the date alone.
