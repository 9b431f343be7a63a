"""The types that the built-in runtime's KV cache can have. It imports nothing, since every command reads it."""

# Those for which llama.cpp's GPU builds have flash attention, which a quantised cache needs.
KV_CACHE_TYPES = ("f16", "bf16", "q8_0", "q4_0")
