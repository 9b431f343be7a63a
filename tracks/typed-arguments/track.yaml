title: Typed arguments
description: Booleans, numbers, arrays, nulls and awkward text, each exactly as the tool's schema asks.
position: 2
