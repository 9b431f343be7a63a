"""Images as a model is shown them. Nothing here needs Qt."""
