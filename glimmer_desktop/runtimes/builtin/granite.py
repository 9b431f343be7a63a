"""Turn the starter model's published safetensors into a Q8_0 GGUF, with no torch."""

import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray

_LAYER_NAMES = {
    "input_layernorm": "attn_norm",
    "post_attention_layernorm": "ffn_norm",
    "self_attn.q_proj": "attn_q",
    "self_attn.k_proj": "attn_k",
    "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output",
    "shared_mlp.output_linear": "ffn_down",
}
_Tensor = NDArray[np.float32]


def convert(source: Path, target: Path, name: str) -> None:
    logging.getLogger("gguf").setLevel(logging.ERROR)
    config = json.loads((source / "config.json").read_bytes())
    draft = target.with_suffix(".part")
    writer = gguf.GGUFWriter(draft, "granite")
    writer.add_name(name)
    _describe(writer, config)
    _add_vocabulary(writer, source, config["vocab_size"])
    for tensor_name, tensor in _tensors(source / "model.safetensors", config):
        kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(f"{tensor_name}.weight", gguf.quantize(tensor, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.replace(target)


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["shared_intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])


def _add_vocabulary(writer: gguf.GGUFWriter, source: Path, size: int) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    tokens = {index: (text, gguf.TokenType.NORMAL) for text, index in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        control = added["special"] or added["content"].startswith("<|")
        tokens[added["id"]] = (added["content"], gguf.TokenType.CONTROL if control else gguf.TokenType.USER_DEFINED)
    listed = [tokens.get(index, (f"[PAD{index}]", gguf.TokenType.UNUSED)) for index in range(size)]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")
    writer.add_token_list([text for text, _ in listed])
    writer.add_token_types([kind for _, kind in listed])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)


def _tensors(path: Path, config: dict[str, Any]) -> Iterator[tuple[str, _Tensor]]:
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    for name, stored in SafetensorsLocal(path).tensors.items():
        # A bfloat16 is the upper half of a float32.
        tensor = (stored.mmap_bytes().view(np.uint16).astype(np.uint32) << 16).view(np.float32).reshape(stored.shape)
        match name.removeprefix("model.").removesuffix(".weight").split(".", 2):
            case ["embed_tokens"]:
                yield "token_embd", tensor
            case ["norm"]:
                yield "output_norm", tensor
            case ["layers", layer, "shared_mlp.input_linear"]:
                gate, up = np.split(tensor, 2)
                yield f"blk.{layer}.ffn_gate", gate
                yield f"blk.{layer}.ffn_up", up
            case ["layers", layer, part]:
                kind = _LAYER_NAMES[part]
                yield f"blk.{layer}.{kind}", _interleaved(tensor, heads[kind]) if kind in heads else tensor


def _interleaved(tensor: _Tensor, heads: int) -> _Tensor:
    """A head's rows in llama.cpp's order. It rotates neighbours, where transformers pairs the two halves."""
    return tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
