title: Example
description: A track of your own. Edit its files; the app reloads them when you save.
