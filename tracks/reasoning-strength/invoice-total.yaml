title: Add up invoices
description: Two look-ups and an addition, with nothing to weigh up.
difficulty: easy
workspace: support-desk
tools: [workspace.search_customers, workspace.get_customer, billing.list_invoices]
max_steps: 10
prompts:
  - How much has Harbour Dental paid us in all? Answer in one sentence.
