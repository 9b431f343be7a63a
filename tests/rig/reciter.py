"""Write a tiny GGUF that makes a real llama-server or Ollama recite Glimmer turns.

    write_gguf(compile_script([(cue, " to=user<|message|>Hi.<|eot|>")], default), path)

The turn whose cue occurs LATEST in the prompt is recited; with no cue, the default.
Cues match exactly and anywhere, also in earlier assistant turns sent back as history.
Of two overlapping cues the longer counts. Keep different cues 16 bytes apart or more.
A turn ends at its first <|eot|>, which is added if missing. In a prompt each byte is
one token, except that a control token or a cue is one token.

How it works. A turn is cut into short pieces, one token each. A piece that occurs once
in the script is an *anchor*: its embedding names the next token. Any other token (a
control token, repeated text) cannot know its place, so it is always followed by an
anchor, if need be a silent one that prints nothing. The one attention head finds that
anchor: it looks at the highest-numbered anchor so far, which names its successor, or,
before there is one, at the nearest cue, which names the first anchor of its turn.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import gguf
import numpy as np
from numpy.typing import NDArray

BOS, EOT = "<|begin_of_text|>", "<|eot|>"
CONTROLS = (BOS, EOT, "<|eom|>", "<|start|>", "<|message|>")
CONTROL_PATTERN = re.compile("(" + "|".join(map(re.escape, CONTROLS)) + ")")
PIECE_CHARS = 6
CONTEXT = 65536
WIDTH = 64
ID_BITS = 16
ROPE_BASE = 10000.0
NORM_GAIN = 2.0**16  # with its square as epsilon, RMS norm changes nothing

# Embedding layout: two token codes, then scalars.
VOTE, HANDOFF = slice(0, ID_BITS + 1), slice(ID_BITS + 1, 2 * ID_BITS + 2)
ONE, IS_CUE, IS_ANCHOR, ID_HIGH, ID_LOW = range(HANDOFF.stop, HANDOFF.stop + 5)
# Each vote for the next token outweighs the ones after it.
OWN_WEIGHT, ATTENDED_WEIGHT, DEFAULT_WEIGHT = 1024, 32, 1

Tensor = NDArray[np.float32]

# GPT-2 vocabularies spell each byte as a printable character.
PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
BYTE_CHARS = {byte: chr(byte) for byte in PRINTABLE} | {
    byte: chr(256 + n) for n, byte in enumerate(sorted({*range(256)} - {*PRINTABLE}))
}


def spell(text: str) -> str:
    """A text as a GPT-2 vocabulary writes it."""
    return "".join(BYTE_CHARS[byte] for byte in text.encode())


@dataclass
class Program:
    """A vocabulary and the links between its tokens."""

    ids: dict[str, int] = field(default_factory=dict)
    kinds: list[gguf.TokenType] = field(default_factory=list)
    next_token: dict[int, int] = field(default_factory=dict)  # of an anchor
    next_anchor: dict[int, int] = field(default_factory=dict)  # of an anchor
    cue_start: dict[int, int] = field(default_factory=dict)
    default_start: int = 0

    def token(self, text: str, kind: gguf.TokenType = gguf.TokenType.NORMAL) -> int:
        if text not in self.ids:
            self.ids[text] = len(self.kinds)
            self.kinds.append(kind)
        return self.ids[text]

    def add_cue(self, cue: str) -> int:
        if len(cue) < 2 or cue in self.ids:
            raise ValueError(f"cue {cue!r} is too short, repeated or already a token")
        return self.token(cue, gguf.TokenType.USER_DEFINED)

    def add_turn(self, pieces: list[str], unique: set[str]) -> int:
        """Link the pieces of one turn and return the token it starts with."""
        tokens: list[int] = []
        anchors: list[int] = []
        for piece in pieces:
            if piece in unique:
                anchors.append(self.token(piece))
            elif not tokens or tokens[-1] != anchors[-1]:
                silent = f"<silent {len(self.ids)}>"
                anchors.append(self.token(silent, gguf.TokenType.UNUSED))
                tokens.append(anchors[-1])
            tokens.append(self.token(piece))
        successors = dict(pairwise(tokens))
        self.next_token |= {anchor: successors[anchor] for anchor in anchors}
        self.next_anchor |= dict(pairwise(anchors))
        return tokens[0]


def parts_of(say: str) -> list[str]:
    """The control tokens of a turn and the texts between them, ending with <|eot|>."""
    return [part for part in CONTROL_PATTERN.split(say.partition(EOT)[0] + EOT) if part]


def cut(say: str) -> list[str]:
    """Cut a turn into vocabulary entries."""
    pieces = []
    for part in parts_of(say):
        size = len(part) if part in CONTROLS else PIECE_CHARS
        pieces += [spell(part[start : start + size]) for start in range(0, len(part), size)]
    return pieces


def compile_script(turns: list[tuple[str, str]], default: str) -> Program:
    program = Program()
    for byte in range(256):
        program.token(BYTE_CHARS[byte])
    for control in CONTROLS:
        program.token(control, gguf.TokenType.CONTROL)
    cues = [program.add_cue(cue) for cue, _ in turns]

    scripts = [cut(say) for _, say in turns] + [cut(default)]
    counts = Counter(piece for pieces in scripts for piece in pieces)
    unique = {piece for piece, n in counts.items() if n == 1} - program.ids.keys()
    *starts, program.default_start = (program.add_turn(s, unique) for s in scripts)
    program.cue_start = dict(zip(cues, starts, strict=True))
    return program


def code(token: int, last: int = 1) -> Tensor:
    """A token id as bits of +1 or -1, and one more value."""
    bits = [1 if token >> bit & 1 else -1 for bit in range(ID_BITS)]
    return np.array([*bits, last], np.float32)


def linked_embeddings(program: Program) -> Tensor:
    """Embeddings that hold each token's vote and its handoff, but nothing yet for attention to rank."""
    if len(program.ids) > 2**ID_BITS:
        raise ValueError(f"the script needs more than {2**ID_BITS} tokens")
    table = np.zeros((len(program.ids), WIDTH), np.float32)
    table[:, ONE] = 1
    table[:, VOTE] = DEFAULT_WEIGHT * code(program.default_start)
    for anchor, token in program.next_token.items():
        table[anchor, VOTE] += OWN_WEIGHT * code(token)
    for source, target in (program.next_anchor | program.cue_start).items():
        table[source, HANDOFF] = code(target)
    return table


def embeddings(program: Program) -> Tensor:
    table = linked_embeddings(program)
    for anchor in program.next_token:
        table[anchor, [IS_ANCHOR, ID_HIGH, ID_LOW]] = (1, *divmod(anchor, 256))
    table[list(program.cue_start), IS_CUE] = 1
    return table


def unembeddings(program: Program) -> Tensor:
    """The output matrix, by which a logit falls by 32 or more for each bit that differs from a vote.

    No logit is above zero, so a repetition penalty, which scales logits, leaves the winner in place.
    """
    table = np.zeros((len(program.ids), WIDTH), np.float32)
    table[:, VOTE] = [16 * code(token, -ID_BITS) for token in program.ids.values()]
    return table


def attention() -> dict[str, Tensor]:
    """One head that ranks anchors by id, then cues by nearness, then all the rest."""
    query, key, value, output = np.zeros((4, WIDTH, WIDTH), np.float32)
    # Dimensions 0-3 do not rotate. All values survive a 16-bit KV cache exactly.
    key[range(4), [IS_ANCHOR, IS_CUE, ID_HIGH, ID_LOW]] = 8192, 4096, 256, 1
    query[:4, ONE] = 4096, 4096, 256, 256
    # The others turn by 2 radians over the whole context, so a cue's score falls with
    # distance. Each pair has its own phase, which averages out rounding errors.
    phases = np.arange(2, WIDTH // 2)
    for matrix, column, lead in (key, IS_CUE, 0), (query, ONE, np.pi / 2 - 1):
        matrix[4::2, column] = 512 * np.cos(phases + lead)
        matrix[5::2, column] = 512 * np.sin(phases + lead)
    slowdown = ROPE_BASE ** -(np.arange(0, WIDTH, 2) / WIDTH) * CONTEXT / 2
    slowdown[:2] = 1e30
    value[VOTE, HANDOFF] = np.eye(ID_BITS + 1)
    output[VOTE, VOTE] = ATTENDED_WEIGHT * np.eye(ID_BITS + 1)
    return {
        "rope_freqs": slowdown.astype(np.float32),
        "blk.0.attn_q": query,
        "blk.0.attn_k": key,
        "blk.0.attn_v": value,
        "blk.0.attn_output": output,
    }


def tensors(program: Program) -> dict[str, Tensor]:
    norm = np.full(WIDTH, NORM_GAIN, np.float32)
    unused = np.zeros((WIDTH, WIDTH), np.float32)
    return {
        "token_embd": embeddings(program),
        "output": unembeddings(program),
        **attention(),
        **dict.fromkeys(("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"), norm),
        **dict.fromkeys(("blk.0.ffn_gate", "blk.0.ffn_up", "blk.0.ffn_down"), unused),
    }


@contextmanager
def writing(path: Path, architecture: str, program: Program, weights: dict[str, Tensor]) -> Iterator[gguf.GGUFWriter]:
    """A writer that holds what all reciters share. The file is written when the block ends."""
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_name("Glimmer reciter")
    writer.add_file_type(gguf.LlamaFileType.ALL_F32)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_head_count(1)
    writer.add_head_count_kv(1)
    writer.add_rope_freq_base(ROPE_BASE)
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list(list(program.ids))
    writer.add_token_types(program.kinds)
    writer.add_bos_token_id(program.ids[BOS])
    writer.add_add_bos_token(True)
    yield writer
    for name, tensor in weights.items():
        writer.add_tensor(f"{name}.weight", tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def write_gguf(program: Program, path: Path) -> None:
    with writing(path, "llama", program, tensors(program)) as writer:
        writer.add_context_length(CONTEXT)
        writer.add_block_count(1)
        writer.add_rope_dimension_count(WIDTH)
        writer.add_layer_norm_rms_eps(NORM_GAIN**2)
        writer.add_tokenizer_pre("gpt-2")
        writer.add_token_merges(["never merged"])  # the list may not be empty
        writer.add_eos_token_id(program.ids[EOT])
