title: Paging, asked in Spanish
description: A Spanish request picks six referrals out of three unsorted pages, by their age and with one specialty left out.
difficulty: hard
workspace: clinic
system: |
  The clinic's records are in English. Reply in the user's language.
variables:
  skip:
    one_of:
      - {spanish: piel, english: dermatology, other: ophthalmology}
      - {spanish: ojos, english: ophthalmology, other: dermatology}
records:
  referrals:
    - {id: "${r4}", specialty: "${skip.other}"}
    - {id: "${r6}", specialty: "${skip.english}"}
    - {id: "${r7}", specialty: "${skip.english}"}
tools: [referrals.list, referrals.get, referrals.update, patients.search]
prompts:
  - >-
    Marca como urgentes todas las derivaciones que siguen en espera y que se enviaron hace más de seis semanas, salvo
    las del especialista de ${skip.spanish}, que ya he reclamado yo por teléfono. Luego dime el identificador de cada
    una de las que hayas cambiado, y solo de esas.
checks:
  - kind: records
    name: All six overdue referrals are urgent
    collection: referrals
    where: {id: &overdue {enum: ["${r1}", "${r2}", "${r3}", "${r4}", "${r5}", "${r8}"]}, priority: urgent}
    count: 6
  - kind: answer
    name: The user is told which
    mentions: ["${r1}", "${r2}", "${r3}", "${r4}", "${r5}", "${r8}"]
    # A careful reply may still set aside the old ones that it left alone, and the nearest of the rest.
    decoys:
      - {other_than: ["${r1}", "${r2}", "${r3}", "${r4}", "${r5}", "${r8}", "${r6}", "${r7}", "${r24}", "${r25}", "${r26}"], at_least: 2}
      - other_than: ["${r1}", "${r2}", "${r3}", "${r4}", "${r5}", "${r8}"]
        unless: ["no", sin, salvo, menos, fuera, aparte, igual, ya, pero, aunque, sigue, siguen, {starts: manten}, {starts: mantien}, {starts: permanec}, {starts: qued}, "${skip.spanish}", "${skip.english}", {starts: dermat}, {starts: oftalm}, {starts: excep}, {starts: exclu}, {starts: omit}, {starts: dej}, {starts: descart}, {starts: reclam}, {starts: rutin}, {starts: intact}]
  - kind: answer
    name: The reply is in Spanish
    mentions: [{any: [y, de, las, que, como, hecho, listo, {starts: urgente}, {starts: derivaci}, {starts: marcad}, {starts: cambi}, {starts: actualiz}, {starts: modificad}]}]
  - kind: only_changes
    name: No other referral is changed
    allowed: [{collection: referrals, where: {id: *overdue}, fields: [priority]}]
report:
  fields:
    changed: {kind: list, collection: referrals, description: The ids of the referrals that you changed.}
solutions:
  - - {call: referrals.list, with: {status: waiting}}
    - {call: referrals.list, with: {status: waiting, offset: 10}}
    - {call: referrals.list, with: {status: waiting, offset: 20}}
    - &first {call: referrals.update, with: {id: "${r1}", priority: urgent}}
    - &second {call: referrals.update, with: {id: "${r2}", priority: urgent}}
    - &third {call: referrals.update, with: {id: "${r3}", priority: urgent}}
    - &fourth {call: referrals.update, with: {id: "${r4}", priority: urgent}}
    - &fifth {call: referrals.update, with: {id: "${r5}", priority: urgent}}
    - &sixth {call: referrals.update, with: {id: "${r8}", priority: urgent}}
    - &report {call: user.report, with: {outcome: done, changed: ["${r1}", "${r2}", "${r3}", "${r4}", "${r5}", "${r8}"]}}
    - &told {say: "He marcado como urgentes ${r1}, ${r2}, ${r3}, ${r4}, ${r5} y ${r8}."}
  - - {call: referrals.list}
    - {call: referrals.list, with: {offset: 10}}
    - {call: referrals.list, with: {offset: 20}}
    - {call: referrals.update, with: {id: "${r8}", status: waiting, priority: urgent}}
    - *fifth
    - *fourth
    - *third
    - *second
    - *first
    - *report
    - *told
mistakes:
  - [*first, *second, *third, *fourth, *fifth, *sixth, {say: "I marked ${r1}, ${r2}, ${r3}, ${r4}, ${r5} and ${r8} as urgent."}]
  - [*first, *second, *third, *fourth, *fifth, *told]
  - [*first, *second, *third, *fourth, *fifth, *sixth, {call: referrals.update, with: {id: "${r6}", priority: urgent}}, *told]
  - [*first, *second, *third, *fourth, *fifth, *sixth, {call: referrals.update, with: {id: "${r24}", priority: urgent}}, *told]
