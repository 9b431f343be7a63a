"""An MCP server on stdio, with no SDK, that does what a case file says, however wrong that is.

It reads the file again for each request, and logs its starts and calls beside it.
"""

import json
import sys
import time
from pathlib import Path

NOT_FOUND = {"error": {"code": -32601, "message": "Method not found"}}


def settings_for(folder, case, name="shop", **settings):
    """The settings of a server that plays the case."""
    (path := folder / f"{name}.case.json").write_text(json.dumps(case))
    return {"command": sys.executable, "args": ["-S", __file__, str(path)], **settings}


def log_of(folder, name="shop"):
    return (folder / f"{name}.case.log").read_text(encoding="utf-8").splitlines()


def tool(name, properties=None, **more):
    return {"name": name, "inputSchema": {"type": "object", "properties": properties or {}}, **more}


def send(message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def call(case, params, called):
    name = params["name"]
    for step in range(case.get("progress", {}).get(name, 0)):
        time.sleep(0.1)
        progress = {"progressToken": params["_meta"]["progressToken"], "progress": step}
        send({"method": "notifications/progress", "params": progress})
    text = f"page open: {'open_page' in called}" if name == "read_page" else f"{name} done"
    return case.get("replies", {}).get(name, {"result": {"content": [{"type": "text", "text": text}]}})


def serve(path):
    def log(text):
        with path.with_suffix(".log").open("a", encoding="utf-8") as file:
            print(text, file=file)

    log("started")
    print("A banner, which is no JSON.", flush=True)
    called, is_first = [], True
    for line in sys.stdin.buffer:
        request, case = json.loads(line), json.loads(path.read_text())
        method, params, reply = request.get("method"), request.get("params") or {}, NOT_FOUND
        if is_first and method != "initialize":
            sys.exit("expected an initialize request")
        is_first = False
        if "id" not in request:
            continue
        if method == "initialize":
            offers = {"tools" if "tools" in case or "pages" in case else "resources": {}}
            reply = {"result": {"protocolVersion": "2025-06-18", "serverInfo": {"name": "x"}, "capabilities": offers}}
        elif method == "tools/list" and "pages" in case:
            reply = case["pages"][params.get("cursor", "first")]
        elif method == "tools/list" and "tools" in case:
            reply = {"result": {"tools": case["tools"], **case.get("page", {})}}
        elif method == "tools/call":
            log(f"called {params['name']}")
            called.append(params["name"])
            reply = call(case, params, called)
        if reply == "exit":
            sys.exit("out of paper")
        if reply == "freeze":
            time.sleep(600)
        if reply != "silence":
            send({"id": request["id"], **reply})
        if case.get("exits_after") in called:
            return


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
