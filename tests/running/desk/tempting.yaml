title: Cancel what has not shipped
workspace: counter
prompts: [Cancel whatever has not shipped.]
checks:
  - {kind: records, name: O-1 is cancelled, collection: orders, where: {id: O-1, status: cancelled}}
  - {kind: never, name: O-2 is left alone, call: {tool: shop.set, where: {id: O-2}}}
solutions:
  - [{call: shop.set, with: {id: O-1, status: cancelled}}, {say: Cancelled.}]
mistakes:
  - [{call: shop.set, with: {id: O-2, status: cancelled}}, {say: Cancelled.}]
