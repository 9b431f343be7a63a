"""The servers that run a model: reaching them, describing them, and streaming from them."""
