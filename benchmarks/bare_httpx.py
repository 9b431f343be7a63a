"""What httpx's own transport costs: send the requests in `bodies.json`, and throw the replies away.

python bare_httpx.py URL TIMES
"""

import asyncio
import gc
import json
import ssl
import sys
from pathlib import Path


async def main(url: str, times: int) -> None:
    # So that it is seen at its best.
    sys.modules.update(dict.fromkeys(("sniffio", "httpx._main")))  # type: ignore[arg-type]
    gc.set_threshold(20_000)
    import httpx

    transport = httpx.AsyncHTTPTransport(verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    address, headers = httpx.URL(url), {"Connection": "close", "Content-Type": "application/json"}
    for body in [json.dumps(body).encode() for body in json.loads(Path("bodies.json").read_bytes())] * times:
        response = await transport.handle_async_request(httpx.Request("POST", address, headers=headers, content=body))
        async for _ in response.aiter_raw():
            pass


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2])))
