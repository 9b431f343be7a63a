"""Write a reciter of Glimmer's own architecture, with its sliding window and Meta's template, and a DFlash drafter.

    write_muse(path, [(cue, " to=self<|message|>Hm.<|eom|><|start|>assistant to=user<|message|>Hi.")], drafter=other)

It works as `reciter.py` does, and plays in both dialects, with three differences:

- Every turn starts with reasoning, since the end of the prompt leads straight to " to=self<|message|>".
- Of the cues in the prompt, the one LISTED last wins, since the layer that sees the whole prompt has no positions.
- The vocabulary is GPT-2's, so a prompt has about its real length. A chat grammar allows no silent token, so each
  piece of a turn is a new token, and the same short text can be said in only a few turns.

Only the server of `muse_build.py` loads it.
"""

from functools import cache
from itertools import pairwise

import gguf
import numpy as np

from .muse_build import meta_template, vocabulary_file
from .reciter import (
    ATTENDED_WEIGHT,
    CONTROLS,
    EOT,
    HANDOFF,
    ID_BITS,
    NORM_GAIN,
    ONE,
    PIECE_CHARS,
    VOTE,
    WIDTH,
    Program,
    linked_embeddings,
    parts_of,
    spell,
    unembeddings,
    writing,
)
from .scripts import NO_CUE

EOS = "<|end_of_text|>"
REASONING = " to=self<|message|>"
CONTEXT, WINDOW = 131072, 2048
SLIDES = [True, True, True, False]  # for each layer
RANK = ONE + 1  # in an embedding: attention goes to the token that ranks highest
MAX_RANK = 2048  # a 16-bit KV cache keeps whole numbers up to here
DRAFT_BLOCK, DRAFT_READS_LAYERS, DRAFT_MASK_TOKEN = 16, [1, 2], 50000
PROJECTIONS = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")


def write_muse(path, script=(), default=NO_CUE, *, drafter=None):
    """Write the model to `path`, which is returned, and a drafter for it to `drafter` if that is given."""
    program, ranks = _compile(list(script), default)
    with writing(path, "muse-glimmer", program, _weights(program, ranks)) as writer:
        _describe(writer, program, SLIDES)
        writer.add_layer_norm_rms_eps(NORM_GAIN**2)
        writer.add_logit_scale(1.0)
        writer.add_final_logit_softcapping(0.0)
        writer.add_chat_template(meta_template())
    if drafter:
        with writing(drafter, "dflash", program, _drafter_weights()) as writer:
            _describe(writer, program, [True])
            writer.add_layer_norm_rms_eps(1e-5)
            writer.add_uint32("dflash.block_size", DRAFT_BLOCK)
            writer.add_array("dflash.target_layers", DRAFT_READS_LAYERS)
            writer.add_mask_token_id(DRAFT_MASK_TOKEN)
    return path


@cache
def _gpt2():
    """GPT-2's tokens, without its one control token, and its merges."""
    fields = gguf.GGUFReader(vocabulary_file()).fields
    return fields["tokenizer.ggml.tokens"].contents()[:-1], fields["tokenizer.ggml.merges"].contents()


def _compile(script, default):
    """Returns the program, and the rank of each cue and anchor."""
    program = Program()
    for text in _gpt2()[0]:
        program.token(text)
    for control in (*CONTROLS, EOS):
        program.token(control, gguf.TokenType.CONTROL)
    cues = [program.add_cue(cue) for cue, _ in script]
    ranks = {cue: rank for rank, cue in enumerate(cues, 1)}
    # A prompt ends with "assistant", which GPT-2 cuts into "ass" and "istant".
    to_self = spell(" to=self")
    for text, following in (("istant", to_self), (to_self, "<|message|>"), ("<|eom|>", "<|start|>")):
        program.next_token[program.token(text)] = program.token(following)

    starts = []
    for say in (*(say for _, say in script), default):
        anchors = _add_turn(program, say)
        ranks |= {anchor: rank for rank, anchor in enumerate(anchors, len(cues) + 1)}
        starts.append(anchors[0])
    if max(ranks.values()) > MAX_RANK:
        raise ValueError(f"a turn needs more than {MAX_RANK} tokens")
    program.default_start = starts.pop()
    program.cue_start = dict(zip(cues, starts, strict=True))
    return program, ranks


def _add_turn(program, say):
    """Link the tokens of one turn, and return its anchors."""
    if not say.startswith(REASONING):
        raise ValueError(f"a turn must start with {REASONING!r}: {say!r}")
    tokens, anchors = [], []
    for part in parts_of(say.removeprefix(REASONING)):
        if part in CONTROLS:
            tokens.append(program.ids[part])
        else:
            added = _add_anchors(program, spell(part))
            tokens += added
            anchors += added
    successors = dict(pairwise(tokens))
    program.next_token |= {anchor: successors[anchor] for anchor in anchors}
    program.next_anchor |= dict(pairwise(anchors))
    return anchors


def _add_anchors(program, text):
    """Add new tokens, of about a word each, that together spell a text. Returns them."""
    anchors = []
    while text:
        sizes = (*range(PIECE_CHARS, len(text) - PIECE_CHARS), *range(len(text), 0, -1))
        for size in sizes:
            piece, rest = text[:size], text[size:]
            # The rest must be new too, so that it can always be the last token.
            if piece != rest and piece not in program.ids and rest not in program.ids:
                break
        else:
            raise ValueError(f"{text!r} is too short, or said too often, to be spelt with new tokens")
        anchors.append(program.token(piece))
        text = rest
    return anchors


def _filled(value):
    return np.full(WIDTH, value, np.float32)


def _weights(program, ranks):
    embeddings = linked_embeddings(program)
    embeddings[list(ranks), RANK] = list(ranks.values())
    # The architecture norms its embeddings, which here divides them by NORM_GAIN, so the later norms undo that too.
    restoring = _filled(NORM_GAIN**2)
    weights = {"token_embd": embeddings, "output": unembeddings(program), "output_norm": restoring}
    for number, slides in enumerate(SLIDES):
        layer = {name: np.zeros((WIDTH, WIDTH), np.float32) for name in (*PROJECTIONS, "attn_gate")}
        if not slides:
            layer["attn_q"][0, ONE] = 512
            layer["attn_k"][0, RANK] = 1
            layer["attn_v"][VOTE, HANDOFF] = layer["attn_output"][VOTE, VOTE] = np.eye(ID_BITS + 1)
        layer |= {
            "attn_norm": restoring,
            "attn_q_norm": _filled(NORM_GAIN),
            "attn_k_norm": _filled(NORM_GAIN),
            # This norm has a small epsilon of its own, so it does scale a vote to unit size.
            "post_attention_norm": _filled(ATTENDED_WEIGHT * ((ID_BITS + 1) / WIDTH) ** 0.5 / NORM_GAIN),
            "ffn_norm": _filled(1),
            "post_ffw_norm": _filled(0),
        }
        weights |= {f"blk.{number}.{name}": tensor for name, tensor in layer.items()}
    return weights


def _drafter_weights():
    """Random weights. The server runs the whole of DFlash on them, and rejects what they draft."""
    random = np.random.default_rng(1)
    shapes = {f"blk.0.{name}": (WIDTH, WIDTH) for name in PROJECTIONS}
    shapes["fc"] = (WIDTH, WIDTH * len(DRAFT_READS_LAYERS))
    norms = ("enc.output", "output", "blk.0.attn", "blk.0.attn_q", "blk.0.attn_k", "blk.0.ffn")
    weights = {name: random.normal(0, 0.02, shape).astype(np.float32) for name, shape in shapes.items()}
    return weights | {f"{name}_norm": _filled(1) for name in norms}


def _describe(writer, program, slides):
    """Add what the model and its drafter have in common."""
    writer.add_context_length(CONTEXT)
    writer.add_block_count(len(slides))
    writer.add_key_length(WIDTH)
    writer.add_value_length(WIDTH)
    writer.add_sliding_window(WINDOW)
    writer.add_array(f"{writer.arch}.attention.sliding_window_pattern", slides)
    writer.add_tokenizer_pre("llama4")
    writer.add_token_merges(_gpt2()[1])
    writer.add_eos_token_id(program.ids[EOS])
    writer.add_eot_token_id(program.ids[EOT])
