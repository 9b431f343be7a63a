"""A prompt, coloured, with search and its size."""

from PySide6.QtWidgets import QWidget

from ...views.inspection import Pictured
from ..page import Page
from .controls import Line, badge, button, check, copy_text, field
from .layout import column, row
from .pictured import PicturedText


class PromptView(QWidget):
    """A prompt that has not been sent, with its size and a way to search and copy it."""

    def __init__(self, page: Page, *, searchable: bool) -> None:
        super().__init__()
        self.prompt = ""
        self._shown: Pictured | None = None
        self.view, self.note = PicturedText("Prompt", page.state.thumbnails), Line("small")
        self.search, white_space = field("Search the prompt", "Search"), check("White space")
        self.search.setFixedWidth(180)
        self.search.textChanged.connect(lambda words: self.view.find_next(words, from_start=True))
        self.search.returnPressed.connect(lambda: self.view.find_next(self.search.text()))
        white_space.toggled.connect(self.view.show_white_space)
        copy = button("", lambda: copy_text(self.prompt), "copy", "quiet", name="Copy the prompt")
        bar = row(badge("not sent", "warn"), (self.note, 1), white_space, self.search, copy)
        bar.setContentsMargins(10, 6, 4, 0)
        self.setLayout(column(bar, (self.view, 1), spacing=0))
        if not searchable:
            self.search.hide()
            white_space.hide()

    def show_prompt(self, prompt: Pictured, about: str, text_tokens: int | None = None) -> None:
        if not self._shown or (prompt.text, prompt.images) != (self._shown.text, self._shown.images):
            self._shown, self.prompt = prompt, prompt.text
            self.view.show_pictured(prompt)
        tokens = f" · {text_tokens + prompt.image_tokens:,} tokens" if text_tokens else ""
        self.note.say(f"{about} · {len(prompt.text.encode()):,} bytes{tokens}")
