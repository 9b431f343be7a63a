"""One step of a run: the request, what was new in it, and the raw completion beside what we made of it."""

from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import QStackedLayout, QWidget

from ...exports.exporting import OwnRecords
from ...ledger.ledger import Ledger, Turn
from ...protocol.render import to_json
from ...runtimes.images import images_of
from ...views import conformance
from ...views.inspection import WireTurn, as_curl, pretty, step_of, what_is_new
from ...views.transcript import arguments_text
from ..page import Page
from ..results.runs import Showing
from ..widgets.banner import empty_state
from ..widgets.controls import button, choice, copy_text, label, number, set_options
from ..widgets.dialogs import Sheet
from ..widgets.layout import card, column, holder, row, split, tabs
from ..widgets.ledger_table import RunStep
from ..widgets.pictured import ASIDE, PicturedText
from ..widgets.text import CODE, Ink, Span, TextView, wire_spans

_RECENT = 200


class StepPanel(QWidget):
    """Shows what one step of a stored run sent and got back, and copies or saves it."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, page.state
        self.ledger: Ledger | None = None
        self.step: WireTurn | None = None
        self.run, self.number, self._of = choice("Run"), number("Step", 1, 1, 1), label(role="muted")
        self.reuse = label(role="muted", wrap=True)
        self.new, self.request = PicturedText("What is new", page.state.thumbnails), TextView("HTTP request")
        self.raw, self.parsed = TextView("Raw completion"), TextView("What we made of it")
        self.case_button = button("Save as a case", lambda: page.start(self._save_case()), "flask-conical")
        actions = (
            button("Copy as curl", lambda: page.start(self._copy()), "copy"),
            self.case_button,
            button("Show in the run", self._back, "arrow-left"),
        )
        sent = tabs("What was sent", ("New in this step", self.new), ("HTTP request", self.request))
        self._came = tabs("Raw", ("Raw completion", self.raw))
        panes = split(
            (card(sent, margin=10), 440),
            (card(self._came, margin=10), 360),
            (card(tabs("Parsed", ("What we made of it", self.parsed)), margin=10), 280),
        )
        self._stack = QStackedLayout(self)
        go = button("Run a scenario", lambda: self._state.go("Tracks"), role="primary")
        self._stack.addWidget(
            empty_state("binary", "No run yet", "Each step of each run can be followed here, down to its bytes.", go)
        )
        self._stack.addWidget(
            holder(
                column(
                    row((self.run, 1), label("Step", "muted"), self.number, self._of, *actions), self.reuse, (panes, 1)
                )
            )
        )
        self._state.runs_deleted.connect(self._forget)
        self.run.activated.connect(self._run_chosen)
        self.number.valueChanged.connect(self._show_step)

    def show_place(self, place: RunStep | None) -> None:
        """Show a step of a run. With None, keep to the run that is shown already, or else show the latest."""
        listed = self._state.app.store.listing(limit=_RECENT)
        options = {}
        for run in listed:
            name = f"{run.track}/{run.scenario}" if run.track else run.title[:40]
            options[run.id] = f"{name} · {run.outcome} · {run.id}"
        if place:
            options.setdefault(place.ledger.started.id, place.ledger.started.id)
        set_options(
            self.run, ((text, run_id) for run_id, text in options.items()), place.ledger.started.id if place else None
        )
        self._stack.setCurrentIndex(1 if options else 0)
        if place:
            self._state.tasks.cancel(self)
            self._show(*place)
        elif options and not (self.ledger and self.ledger.started.id == self.run.currentData()):
            self._run_chosen()

    def _forget(self, run_ids: set[str]) -> None:
        if self.ledger and self.ledger.started.id in run_ids:
            self.ledger = None
            self._show_step()

    def _run_chosen(self) -> None:
        async def show() -> None:
            self._show((await self._state.load_long_run(self.run.currentData())).ledger, 1)

        self._page.start(show(), replacing=self)

    def _show(self, ledger: Ledger, step: int) -> None:
        self.ledger = ledger
        self._of.setText(f"of {len(ledger.turns)}")
        self.number.blockSignals(True)
        self.number.setMaximum(max(len(ledger.turns), 1))
        self.number.setValue(step)
        self.number.blockSignals(False)
        self._show_step()

    def _show_step(self) -> None:
        ledger = self.ledger
        self.step = step = step_of(ledger, self.number.value()) if ledger and ledger.turns else None
        self.case_button.setEnabled(bool(step and not step.turn.deltas and step.turn.completion))
        if not ledger or not step:
            self.reuse.setText("This run sent nothing.")
            for view in (self.new, self.request, self.raw, self.parsed):
                view.show_text("")
            return
        reuse = step.reuse
        if ledger.started.runtime.template == "other-atem":
            reuse += " The prompt was rendered with the runtime's own template."
        if step.turn.is_diverted:
            reuse += " It went through the chat endpoint, since the raw one takes no images."
        self.reuse.setText(reuse)
        new = what_is_new(ledger, step)
        self.new.show_pictured(new, [(ASIDE, "… as in the step before, then:\n")] if step.repeated else ())
        head = f"POST {ledger.started.runtime.url}{step.request.path}\nContent-Type: application/json\n\n"
        note = "Each image is shown by its hash. It was sent whole.\n\n" if images_of(step.request) else ""
        body = pretty(step.request.body)
        self.request.show_spans([(CODE._replace(colour="accent"), head), (ASIDE, note), (CODE, body)])
        self._came.setTabText(0, "The runtime's deltas, a line each" if step.turn.deltas else "Raw completion")
        self.raw.show_spans([(CODE, step.turn.completion)] if step.turn.deltas else wire_spans(step.turn.completion))
        self.parsed.show_spans(_reading(step.turn))

    async def _copy(self) -> None:
        if (ledger := self.ledger) and (step := self.step):
            command = as_curl(ledger, step.request)
            warning = "The request holds the whole conversation so far, with every record that the model had read."
            if await self._may_leave(ledger, "Copy with your records?", warning, command, "Copy the whole"):
                copy_text(command)
                self._page.banner.tell("Copied.", "good")

    async def _save_case(self) -> None:
        if (ledger := self.ledger) and (step := self.step):
            text, tools, ended = step.turn.completion, ledger.started.tools, step.turn.ended
            warning = (
                "A case holds all that the model wrote in this step, and the tools that it was offered. "
                "Either can quote your records, and the case stays when the run is deleted."
            )
            shown = "\n\n".join([text, *(to_json(tool.declaration()) for tool in tools)])
            if await self._may_leave(ledger, "Save with your records?", warning, shown, "Save the whole"):
                name = f"{ledger.started.id}-step-{step.turn.step}"
                path = conformance.save_case(name, text, tools, ended.finish if ended else "length")
                self._page.banner.tell(f"Saved in {path}. It now runs with the other conformance cases.", "good")

    async def _may_leave(self, ledger: Ledger, question: str, warning: str, text: str, action: str) -> bool:
        """Show and ask, if the run is on the user's own records. Wire bytes are of no use without their text."""
        if not OwnRecords(self._state.app.library).are_in(ledger.started):
            return True
        view = TextView("What will leave", inset=True)
        view.setMinimumHeight(300)
        view.show_text(text)
        sheet = Sheet(self, question, label(warning, wrap=True), (view, 1), actions=[action], risky=True, width=680)
        return bool(await sheet.answer())

    def _back(self) -> None:
        if self.ledger:
            actions = self.step.turn.actions if self.step else []
            self._state.go("Results", Showing(self.ledger.started.id, actions[0].seq if actions else None))


def _reading(turn: Turn) -> Iterator[Span]:
    calls = [(action.tool, action.proposed.fault or arguments_text(action.arguments)) for action in turn.actions]
    return channel_spans(
        turn.reasoning, turn.answer, calls, turn.ended.problems if turn.ended else ["The turn was broken off."]
    )


def channel_spans(reasoning: str, answer: str, calls: list[tuple[str, str]], problems: Sequence[str]) -> Iterator[Span]:
    """A parsed turn as styled text, with a heading for each channel, call and problem."""
    sections = [("reasoning", "REASONING", reasoning), ("answer", "ANSWER", answer)]
    sections += [("call", f"CALL  {name}", text or "no arguments") for name, text in calls]
    for meaning, heading, text in (*sections, *(("problem", "PROBLEM", problem) for problem in problems)):
        if text:
            yield Ink(meaning, bold=True, size=11), f"{heading}\n"
            yield CODE if meaning == "call" else Ink(), f"{text}\n\n"
