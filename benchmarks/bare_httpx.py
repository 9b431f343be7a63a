"""What httpx2's transport costs: send the requests in `bodies.json`, and throw the replies away.

python bare_httpx.py URL TIMES
"""

import asyncio
import json
import ssl
import sys
from pathlib import Path

import httpx2


async def main(url: str, times: int) -> None:
    transport = httpx2.AsyncHTTPTransport(verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    headers = {"Connection": "close", "Content-Type": "application/json"}
    bodies = [json.dumps(body).encode() for body in json.loads(Path("bodies.json").read_bytes())]
    for body in bodies * times:
        response = await transport.handle_async_request(httpx2.Request("POST", url, headers=headers, content=body))
        async for _ in response.aiter_raw():
            pass


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2])))
