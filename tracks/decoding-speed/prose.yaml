title: Prose
description: Free-running English, where the next word is hardest to guess.
variables:
  keeper: person
  place: {one_of: [a ferry landing, a mountain post office, a seed library, a night bakery, a tidal mill, a village cinema]}
max_tokens: 512
# So that it is the answer that is timed, whatever strength the sweep has.
system: "Reasoning strength: low."
prompts:
  - >-
    ${keeper.name} has run ${place} for thirty years, and today is the last day. Tell the story of that day in about
    800 words of plain prose, with no headings or lists. It needs no plan: begin with the first sentence.
