"""Fit the images of an MCP result for the model. Each that is not shown is told of, to the model and to the user."""

from base64 import b64decode

from ..errors import BadInputError
from ..images.fitting import TOKEN_BUDGET, fit, open_image
from ..ledger.content import Picture, Source

MAX_BYTES = 32_000_000
_MOST_IMAGES = 16
# Writing cannot be read in an image of fewer tokens.
_LEAST_BUDGET = 300


class ResultImages:
    """The images of one result, in their order. The `count` that it has share about `tokens` between them."""

    def __init__(self, tool: str, count: int, tokens: int) -> None:
        self.pictures: list[Picture] = []
        # A sentence for each image that the model does not get whole.
        self.problems: list[str] = []
        self._tool, self._count, self._taken = tool, count, 0
        self._most = min(max(tokens // _LEAST_BUDGET, 1), _MOST_IMAGES)
        self._budget = min(max(tokens // max(min(count, self._most), 1), _LEAST_BUDGET), TOKEN_BUDGET)

    def take(self, base64: str, facts: str) -> str:
        """Add the result's next image, and return what stands in its place in the text."""
        self._taken += 1
        name = f"{self._tool}, image {self._taken}" if self._count > 1 else self._tool
        try:
            image = open_image(self._decoded(base64), "It")
            self.pictures.append(fit(image, Source(name), self._budget))
        except BadInputError as error:
            self.problems.append(f"An image from {name} is left out. {error}")
            return f"[An image came, which cannot be shown to you: {facts}. {error}]"
        if getattr(image, "is_animated", False):
            self.problems.append(f"An image from {name} has several frames or pages. The model gets only the first.")
            return f"[An image came, whose first frame or page follows as {name}. The others are left out: {facts}]"
        return f"[An image came, which follows as {name}: {facts}]"

    def _decoded(self, base64: str) -> bytes:
        if len(self.pictures) == self._most:
            raise BadInputError(f"There is room for only {self._most} in this result.")
        if len(base64) * 3 // 4 > MAX_BYTES:
            raise BadInputError(f"It is larger than the limit of {MAX_BYTES // 10**6} MB.")
        try:
            return b64decode(base64)
        except ValueError as error:
            raise BadInputError("It is not valid base64.") from error
