"""What the app remembers: the data folder, saved runtimes, keys and consent."""
