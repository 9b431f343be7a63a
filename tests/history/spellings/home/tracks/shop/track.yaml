title: shop
description: A track of your own. Edit its files; the app reloads them when you save.
scenarios:
- cancel-order
position: 1000
