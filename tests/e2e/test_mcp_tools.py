import json

from tests.rig.case_server import log_of, settings_for, tool
from tests.rig.scripts import answering


def test_a_tool_is_switched_off_beside_a_server_that_failed(window, faulty, home, tmp_path):
    server = faulty(answering("Done."))
    servers = {
        "shop": settings_for(tmp_path, {"tools": [tool("count"), tool("order")]}, disabled_tools=["retired"]),
        "gone": {"command": "no-such-program", "read_only": ["peek"]},
    }
    home.mkdir(exist_ok=True)
    (home / "mcp.json").write_text(json.dumps({"mcpServers": servers}))

    async def story(user):
        await user.connect(server)
        console = await user.go("Console")
        await user.menu("MCP servers", "Tools…")
        await user.reads("2 of 2 tools on")
        await user.reads("The program no-such-program was not found")
        await user.click("All of shop: On")
        await user.reads("0 of 2 tools on: about 0 tokens")
        await user.click("shop.count: On")
        await user.click("Save")
        await user.settle()
        await user.enter("Message", "Count")
        await user.until(lambda: console.transcript.texts("answer") == ["Done."])

    window(story)
    (prompt,) = (body["prompt"] for body in server.bodies("/completion"))
    assert "shop.count" in prompt
    assert "shop.order" not in prompt
    assert log_of(tmp_path) == ["started"]
    servers["shop"]["disabled_tools"].append("order")
    assert json.loads((home / "mcp.json").read_text())["mcpServers"] == servers
