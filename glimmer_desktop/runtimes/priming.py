"""Decide when llama-server must be primed: sent the opening of a conversation on its own, before the whole prompt.

Glimmer has a sliding window, so the server can go back in a prompt only to a checkpoint. Its chat endpoint makes one
where the user's message starts. `/completion` makes them only 4 and about 516 tokens before the end of a prompt, so a
new conversation would reread some 500 tokens of an opening that the server has. A primer is the opening and the next
4 tokens. It leaves a checkpoint at the opening's end, and the whole prompt then goes on from what the primer read.
"""

from collections.abc import Collection

from ..ledger.facts import Usage
from ..protocol.markers import MESSAGE, PATCH, START

# The server's last checkpoint is this many tokens before the end of a prompt.
CHECKPOINT_MARGIN = 4
_USER_HEADER = f"{START}user{MESSAGE}"
_USER_HEADER_TOKENS = 3
# A checkpoint at the user's message is this far from the end of a primer.
_CHAT_MARGIN = CHECKPOINT_MARGIN + _USER_HEADER_TOKENS


class Priming:
    """What one model on one server is known to need, and which opening it was last primed with."""

    def __init__(self) -> None:
        self._needless = False
        self._opening = ""
        # The tokens of the opening's primer, once the server has read one.
        self._primer_tokens: int | None = None
        # The primers that were sent since the opening changed, less those whose work is known to be lost.
        self._sent = 0

    def take_opening(self, prompt: str, concurrency: int) -> str | None:
        """The opening to prime the server with before this prompt, or None if it should go as it is.

        Runs that go on at once are in different slots, and each slot needs a checkpoint of its own.
        """
        before, header, _ = prompt.rpartition(_USER_HEADER)
        if self._needless or not before or PATCH in before or prompt.count(f"{START}assistant") != 1:
            return None
        if (opening := before + header) != self._opening:
            self._opening, self._primer_tokens, self._sent = opening, None, 0
        if self._primer_tokens and self._sent >= concurrency:
            return None
        self._sent += 1
        return opening

    def note_primer(self, opening: str, usage: Usage, pauses: Collection[int]) -> None:
        """Learn from a primer. `pauses` are the token counts at which the server reported its progress.

        The server pauses wherever it makes a checkpoint. So it needs no primers if it makes none, as with
        --swa-full, or if it makes one at the user's message unasked, as builds that read `message_delimiters` do.
        """
        tokens, cached = usage.prompt_tokens or 0, usage.cached_tokens or 0
        if opening == self._opening:
            self._primer_tokens = tokens
        read_past_both_places = cached < tokens - _CHAT_MARGIN
        if read_past_both_places and (tokens - CHECKPOINT_MARGIN not in pauses or tokens - _CHAT_MARGIN in pauses):
            self._needless = True

    def note_refusal(self) -> None:
        """Send no more primers, since the server, or a proxy before it, does not take them."""
        self._needless = True

    def note_turn(self, prompt: str, usage: Usage) -> None:
        """Ask for one more primer if a turn found the checkpoint gone, or as far back as the chat endpoint's is.

        It goes with a restart, or another client's prompt. It also slips back by a token each time that it is used.
        """
        if not self._primer_tokens or not prompt.startswith(self._opening):
            return
        if (usage.cached_tokens or 0) <= self._primer_tokens - _CHAT_MARGIN:
            self._sent = max(self._sent - 1, 0)
