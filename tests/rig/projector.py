"""A tiny vision projector, to sit beside a reciter.

The server really decodes, scales and encodes each image. The last matrix is zero, so the reciter keeps to its script.
It shows that an image arrived, and where, but not that it was understood.
"""

import gguf
import numpy as np

_WIDTH, _RECITER_WIDTH, _PATCH = 32, 64, 14
# Glimmer's graph aborts with one block, since only a block before the last uses the window's mask.
_BLOCKS = 2


def write_projector(path, kind="gemma3"):
    """`gemma3` loads on any build, and makes 16 tokens of any image. `muse-glimmer` counts as Glimmer's does."""
    side = 16 if kind == "gemma3" else 32  # Patches along one side of the table of positions.
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_bool("clip.has_vision_encoder", True)
    writer.add_string("clip.projector_type", kind)
    writer.add_bool("clip.use_gelu", True)
    sizes = {"image_size": side * _PATCH, "patch_size": _PATCH, "projection_dim": _RECITER_WIDTH}
    sizes |= {"embedding_length": _WIDTH, "feed_forward_length": _WIDTH}
    for key, value in (sizes | {"block_count": _BLOCKS, "attention.head_count": 1}).items():
        writer.add_uint32(f"clip.vision.{key}", value)
    writer.add_float32("clip.vision.attention.layer_norm_epsilon", 1e-6)
    for key in "mean", "std":
        writer.add_array(f"clip.vision.image_{key}", [0.5] * 3)
    for name, tensor in _tensors(kind, side).items():
        writer.add_tensor(name, tensor.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def _tensors(kind, side):
    random = np.random.default_rng(0)

    def noise(*shape):
        return random.normal(0, 0.02, shape)

    tensors = {"v.patch_embd.weight": noise(_WIDTH, 3, _PATCH, _PATCH)}
    tensors["v.position_embd.weight"] = noise(side * side, _WIDTH)
    norms = ["post_ln"] if kind == "gemma3" else ["pre_ln", "post_ln"]
    for block in range(_BLOCKS):
        norms += [f"blk.{block}.ln1", f"blk.{block}.ln2"]
        for name in "attn_q", "attn_k", "attn_v", "attn_out", "ffn_up", "ffn_down":
            tensors[f"v.blk.{block}.{name}.weight"] = noise(_WIDTH, _WIDTH)
    for name in norms:
        tensors |= {f"v.{name}.weight": np.ones(_WIDTH), f"v.{name}.bias": np.zeros(_WIDTH)}
    if kind == "gemma3":
        tensors["mm.soft_emb_norm.weight"] = np.ones(_WIDTH)
        tensors["mm.input_projection.weight"] = np.zeros((_WIDTH, _RECITER_WIDTH))
    else:
        tensors |= {"mm.0.weight": noise(_WIDTH, 4 * _WIDTH), "mm.1.weight": noise(_WIDTH, _WIDTH)}
        tensors["mm.2.weight"] = np.zeros((_RECITER_WIDTH, _WIDTH))
    return tensors
