"""Check the citations and quotations of an answer against what the model was shown."""
