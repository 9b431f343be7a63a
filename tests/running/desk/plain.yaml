title: Say an order's id
workspace: counter
prompts: [Which order came first?]
checks:
  - {kind: answer, name: It is named, mentions: [O-1]}
solutions:
  - [{say: O-1.}]
