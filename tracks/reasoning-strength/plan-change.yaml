title: Price a change of plan
description: A few look-ups, then a calculation under four rules that bear on each other.
difficulty: medium
workspace: support-desk
system: |
  When a customer moves to a dearer plan in the middle of a month:
  - The new plan is charged by the day, from the day of the change to the end of the month, both included.
  - The old plan's fee for those days is credited, and so is any payment made twice for that month.
  - A discount applies to the new plan's charge alone, before any credit is taken off.
  - Only the final sum is rounded, to the nearest penny.
variables:
  day: {between: [15, 24]}
  discount: {one_of: [5, 10, 15]}
tools: [workspace.search_customers, workspace.get_customer, billing.list_invoices, billing.list_refunds]
max_steps: 10
prompts:
  - >-
    Tidewater Yoga want to move to the business plan, at £${business_fee} a month, on ${day} September, and we have
    offered them ${discount}% off. What will they owe us for September, or we them? Give the sum and a short working.
