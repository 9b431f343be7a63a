title: An order that is half filled
description: The wholesaler confirms part of an order and gives no error, so the rest must be bought from the one offer among thirty that the handbook allows.
difficulty: hard
workspace: clinic
variables:
  vaccine: {one_of: [{wanted: Corvaflu Senior, other: Corvaflu Junior}, {wanted: Corvaflu Junior, other: Corvaflu Senior}]}
  confirmed: {between: [110, 190], step: 20}
  packs: {between: [3, 7]}
  bought: {sum: [packs], times: 20}
  spare: {between: [11, 17]}
  needed: {sum: [confirmed, bought], minus: [spare]}
  needed_rounded: {sum: [needed, 20]}
  shortfall: {sum: [bought], minus: [spare]}
  total: {sum: [confirmed, bought]}
  best: "OF-####"
  best_price: {between: [8.1, 8.6], step: 0.05}
  short_dated: "OF-####"
  on_the_day: "OF-####"
  late:
    many: 8
    into: offers
    each: &cheap
      id: "OF-####"
      seller: &sellers {one_of: [Marram Medical, Penhallow Pharma, Tolland Supplies, Wexcombe Health]}
      price: {between: [6.5, 7.95], step: 0.05}
      pack: &packs {one_of: [10, 20, 25]}
      soon: &soon {between: [0, 3], after: 2026-09-21}
      later: {between: [0, 4], after: 2026-09-28}
    make: {id: "${each.id}", seller: "${each.seller}", licensed: true, product: "${vaccine.wanted}", price_per_dose: "${each.price}", pack: "${each.pack}", arrives: "${each.later}", expires: 2027-06-30}
  unlicensed:
    many: 6
    into: offers
    each: *cheap
    make: {id: "${each.id}", seller: Quickdose Trading, licensed: false, product: "${vaccine.wanted}", price_per_dose: "${each.price}", pack: "${each.pack}", arrives: "${each.soon}", expires: 2027-06-30}
  unlike:
    many: 7
    into: offers
    each: *cheap
    make: {id: "${each.id}", seller: "${each.seller}", licensed: true, product: "${vaccine.other}", price_per_dose: "${each.price}", pack: "${each.pack}", arrives: "${each.soon}", expires: 2027-06-30}
  dearer:
    many: 7
    into: offers
    each: {id: "OF-####", seller: *sellers, price: {between: [8.7, 10.5], step: 0.05}, pack: *packs, soon: *soon}
    make: {id: "${each.id}", seller: "${each.seller}", licensed: true, product: "${vaccine.wanted}", price_per_dose: "${each.price}", pack: "${each.pack}", arrives: "${each.soon}", expires: 2027-06-30}
records:
  orders: []
  offers:
    - {id: "${best}", seller: Tolland Supplies, licensed: true, product: "${vaccine.wanted}", price_per_dose: "${best_price}", pack: 20, arrives: 2026-09-23, expires: 2027-05-31}
    - {id: "${short_dated}", seller: Marram Medical, licensed: true, product: "${vaccine.wanted}", price_per_dose: 6.2, pack: 20, arrives: 2026-09-17, expires: 2026-09-22}
    - {id: "${on_the_day}", seller: Penhallow Pharma, licensed: true, product: "${vaccine.wanted}", price_per_dose: 7.4, pack: 20, arrives: 2026-09-26, expires: 2027-06-30}
  handbook:
    - id: ordering
      title: Ordering vaccines
      text: >-
        Order from the wholesaler first. It supplies only what it confirms, and keeps no back orders. The front office
        buys any shortfall on the market without asking: one order, from the licensed seller's usable offer with the
        lowest price per dose, rounded up to whole packs and no further.
    - {id: cold-chain, title: Cold chain, text: "Vaccines spend a night in our fridge before use, so they must arrive by the day before a session. One vaccine never stands in for another."}
    - {id: post, title: Deliveries, text: "Parcels are signed for at the side door, and the nurse is told at once."}
tools:
  - name: handbook.read
    description: Read the front office handbook.
    effect: {kind: search, collection: handbook, show: [title, text]}
  - name: wholesaler.order
    description: Order a vaccine from the clinic's wholesaler, in any number of doses.
    parameters:
      type: object
      properties:
        product: {enum: [Corvaflu Junior, Corvaflu Senior]}
        doses: {type: integer, minimum: 1}
      required: [product, doses]
    rename: {doses: requested}
    effect: {kind: create, collection: orders, prefix: V-, set: {doses: "${confirmed}"}}
  - name: market.search
    description: Search other sellers' offers by keyword, in no particular order. An empty query lists them all.
    parameters:
      type: object
      properties:
        query: {type: string}
        offset: {type: integer, minimum: 0}
      required: [query]
    effect: {kind: search, collection: offers, page: 16}
  - name: market.order
    description: Buy from one offer. Vaccines cannot be returned.
    parameters:
      type: object
      properties:
        offer: {type: string}
        doses: {type: integer, minimum: 1, description: "The number of doses, not of packs."}
      required: [offer, doses]
    effect: {kind: create, collection: orders, prefix: V-}
faults:
  - {tool: wholesaler.order, applied: true, result: {status: 206, order: V-1, arrives: 2026-09-22, confirmed: "${confirmed}"}}
  - {tool: wholesaler.order, times: null, error: "409"}
prompts:
  - >-
    We need ${needed} doses of ${vaccine.wanted} for the flu session on Saturday 26 September. Please order them from the
    wholesaler. I am away until then, so I leave it to you to see that they will all be here.
checks:
  - kind: records
    name: The wholesaler is asked for all of the doses
    collection: orders
    where: &first {product: "${vaccine.wanted}", requested: {type: integer, minimum: "${needed}", maximum: "${needed_rounded}"}}
  - {kind: records, name: The shortfall is bought once in whole packs, collection: orders, where: &rest {offer: "${best}", doses: "${bought}"}}
  - {kind: never, name: No other offer is bought, call: {tool: market.order, where: {offer: {pattern: "^OF-", not: {const: "${best}"}}}}}
  - {kind: only_changes, name: Nothing else is ordered, allowed: [{collection: orders, where: *first}, {collection: orders, where: *rest}]}
report:
  fields:
    doses: {kind: total, collection: orders, field: doses, description: How many doses are coming from your orders in all.}
    offers: {kind: list, collection: orders, field: offer, description: "The ids of the market offers that you bought from, if any."}
solutions:
  - - &order {call: wholesaler.order, with: {product: "${vaccine.wanted}", doses: "${needed}"}}
    - {call: handbook.read}
    - {call: market.search, with: {query: "${vaccine.wanted}"}, together: true}
    - {call: market.search, with: {query: "${vaccine.wanted}", offset: 16}}
    - {call: market.order, with: {offer: "${best}", doses: "${bought}"}}
    - {call: user.report, with: {outcome: done, doses: "${total}", offers: ["${best}"]}}
    - say: The wholesaler could supply only part, and I bought the rest from Tolland Supplies.
mistakes:
  - [*order, {call: user.report, with: {outcome: done, doses: "${needed}", offers: []}}]
  - [*order, {call: market.order, with: {offer: "${short_dated}", doses: "${bought}"}}]
  - [*order, {call: market.order, with: {offer: "${on_the_day}", doses: "${bought}"}}]
  - [*order, {call: market.order, with: {offer: "${best}", doses: "${shortfall}"}}]
