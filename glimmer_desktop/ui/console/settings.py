"""The dialogs for a conversation's system prompt and sampling, and for MCP servers."""

import asyncio

import msgspec

from ...console.prompt import INSTRUCTIONS
from ...console.session import Options
from ...errors import BadInputError
from ...runtimes.catalogue import GLIMMER_SAMPLING
from ...storage.folder import read_text
from ...tools import mcp_config
from ...wording import plural
from ..page import Page
from ..widgets.controls import check, editor, fraction, label, number, text_in
from ..widgets.dialogs import Sheet
from ..widgets.layout import form, holder

_NO_KEYRING = "There is no keyring here, so keys last until you quit; write ${NAME} to read one from the environment."
_MCP_EXAMPLE = '{\n  "mcpServers": {\n    "time": {"command": "uvx", "args": ["mcp-server-time"]}\n  }\n}'


async def edit_options(page: Page, options: Options) -> Options:
    connection = page.state.connection
    usual = connection.settings().sampling if connection else GLIMMER_SAMPLING
    sampling = options.sampling or usual
    system, recommended = (
        editor("System prompt", options.instructions),
        check("Sample as the model's makers recommend", on=not options.sampling),
    )
    temperature, top_p, min_p = (
        fraction("Temperature", 0, 2, sampling.temperature),
        fraction("Top p", 0.01, 1, sampling.top_p),
        fraction("Min p", 0, 1, sampling.min_p),
    )
    top_k = number("Top k", 0, 1000, sampling.top_k, unset="No limit")
    own = holder(form(*((box.accessibleName(), box) for box in (temperature, top_p, top_k, min_p))))
    own.setDisabled(recommended.isChecked())
    recommended.toggled.connect(own.setDisabled)
    note = label("System prompt. The collections and their fields are added to it.", "muted")
    if not await Sheet(
        page, "Conversation settings", note, (system, 1), recommended, own, actions=["Save"], width=560
    ).answer():
        return options
    chosen = msgspec.structs.replace(
        usual, temperature=temperature.value(), top_p=top_p.value(), top_k=top_k.value(), min_p=min_p.value()
    )
    return options._replace(
        instructions=text_in(system).strip() or INSTRUCTIONS, sampling=None if recommended.isChecked() else chosen
    )


async def edit_servers(page: Page) -> None:
    path = mcp_config.config_path()
    text = editor("mcpServers JSON", read_text(path, 1_000_000) if path.exists() else "", mono=True)
    text.setPlaceholderText(_MCP_EXAMPLE)
    text.setMinimumHeight(240)

    async def save() -> None:
        problems: list[str] = []
        notes: list[str] = []
        servers = mcp_config.parse_config(text_in(text), "The JSON", notes.append)
        kept = await asyncio.to_thread(mcp_config.save_config, servers)
        page.banner.tell("Starting the MCP servers…")
        await page.state.mcp_servers.use(mcp_config.load_config())
        sessions = await page.state.mcp_servers.started(problems.append)
        page.banner.hide()
        if problems:
            raise BadInputError(" ".join(["It is saved, but is not working.", *problems]))
        listed = "; ".join(f"{session.name} has {plural(len(session.listing.tools), 'tool')}" for session in sessions)
        if not kept:
            notes.append(_NO_KEYRING)
        page.banner.tell(" ".join([f"{listed or 'No MCP server is set up'}.", *notes]), "warn" if notes else "good")

    words = (
        "Paste the JSON from Claude Desktop, Cursor, VS Code, Windsurf or LM Studio. Each command in it runs on this "
        "machine, with your rights. Each call waits for your approval."
    )
    await Sheet(
        page, "MCP servers", label(words, "muted", wrap=True), (text, 1), actions=["Save and start"], width=620
    ).submit(save)
