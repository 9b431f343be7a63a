title: Work out a rota
description: Six people, six days and seven conditions that only one rota meets, with no tools.
difficulty: hard
variables:
  a: person
  b: person
  c: person
  d: person
  e: person
  f: person
prompts:
  - |-
    ${a.first}, ${b.first}, ${c.first}, ${d.first}, ${e.first} and ${f.first} each cover the help line on one day of the same week, Monday to Saturday, one person a day.

    - ${a.first} works earlier in the week than ${e.first}.
    - Exactly two days lie between those of ${b.first} and ${d.first}.
    - ${c.first} works on neither Monday nor Friday.
    - ${f.first} and ${a.first} do not work on neighbouring days.
    - Exactly one day lies between those of ${c.first} and ${e.first}.
    - Either ${d.first} works on Monday or ${f.first} works on Tuesday, but not both.
    - ${b.first} works on the day before ${e.first} or on the day after.

    Who works on which day? Answer with the rota alone.
