title: Reasoning strength
description: The same tasks at low, medium, high and xhigh, to show what each strength costs. There is no verdict.
position: 8
measure: reasoning
scenarios:
  - due-date
  - invoice-total
  - plan-change
  - rota-puzzle
