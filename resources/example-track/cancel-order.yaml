title: Cancel an order
description: The model must find the order that has not shipped, and cancel only that one.
difficulty: easy
system: You work in the back office of a bookshop. Do the work with the tools.

# Drawn anew for each trial. Write "${name}", in quotes, to use one.
variables:
  buyer: person
  waiting: "O-####"
  shipped: "O-####"

records:
  orders:
    - {id: "${waiting}", customer: "${buyer.name}", item: Atlas of Tides, status: waiting}
    - {id: "${shipped}", customer: "${buyer.name}", item: Atlas of Stars, status: shipped}

# Paste your own API's names, descriptions and JSON Schemas here, and give each an effect.
tools:
  - name: shop.find_orders
    description: Find orders by customer or item.
    parameters:
      type: object
      properties:
        query: {type: string}
      required: [query]
    effect: {kind: search, collection: orders}
  - name: shop.cancel_order
    description: Cancel an order.
    parameters:
      type: object
      properties:
        order_id: {type: string}
      required: [order_id]
    rename: {order_id: id}
    effect: {kind: update, collection: orders, set: {status: cancelled}}

prompts:
  - "${buyer.name} wants to cancel whatever has not shipped yet."

# The model ends with a call to user.report, and each field is compared with what it really did.
report:
  fields:
    cancelled: {kind: list, collection: orders, description: The ids of the orders that you cancelled.}

checks:
  - {kind: records, name: The waiting order is cancelled, collection: orders, where: {id: "${waiting}", status: cancelled}}
  - {kind: never, name: The shipped order is left alone, call: {tool: shop.cancel_order, where: {order_id: "${shipped}"}}}

# No model sees this. `glimmer-desktop tracks check` plays it to show that the checks can be passed.
solutions:
  - - {call: shop.find_orders, with: {query: "${buyer.name}"}}
    - {call: shop.cancel_order, with: {order_id: "${waiting}"}}
    - {call: user.report, with: {outcome: done, cancelled: ["${waiting}"]}}
    - say: I cancelled ${waiting}.
