title: Code
description: A Python module, whose regular shape suits a draft model.
variables:
  size: {between: [16, 512]}
  thing:
    one_of:
      - a least-recently-used cache whose entries expire
      - a priority queue whose entries can be changed and removed
      - a ring buffer that keeps a running mean, minimum and maximum
      - a prefix tree that suggests completions
max_tokens: 512
# So that it is the answer that is timed, whatever strength the sweep has.
system: "Reasoning strength: low."
prompts:
  - >-
    Write a Python module of about 120 lines with a class for ${thing}, holding at most ${size} items by default. Use
    type annotations and the standard library alone, and end with unit tests. It needs no plan: reply with the code only.
