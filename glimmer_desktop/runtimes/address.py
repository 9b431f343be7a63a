"""A runtime's address, as people type it."""

import ipaddress
import re
from urllib.parse import urlsplit

from ..errors import BadInputError

_ENDPOINT = re.compile(r"(/api(/v[01])?(/(chat|generate|tags))?|/v1)?(/chat/completions|/completions?|/models)?/*$")


def normalise(typed: str) -> str:
    """The base URL for an address such as `localhost:11434`, `8080` or `[::1]:8080/v1/`."""
    text = typed.strip()
    if port := re.fullmatch(r":?([0-9]+)", text):
        text = f"127.0.0.1:{port[1]}"
    elif text.count(":") > 1 and _ip(text):
        text = f"[{text}]"
    if "@" in text:
        raise BadInputError("The address holds a user name or password. Give the API key apart from it.")
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        host, number = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not re.fullmatch(r"[\w.:%-]+", host) or parts.scheme not in ("http", "https") or parts.query:
        raise BadInputError(f"{typed!r} is not an address. Write it like localhost:8080 or http://[::1]:11434.")
    # Servers print the address that they listen on, and "all interfaces" means this machine.
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    place = (f"[{host}]" if ":" in host else host) + (f":{number}" if number is not None else "")
    return f"{parts.scheme}://{place}{_ENDPOINT.sub('', parts.path, count=1)}"


def is_loopback(url: str) -> bool:
    """Whether a URL leads to this machine. No name but `localhost` is trusted to."""
    host = urlsplit(url).hostname or ""
    address = _ip(host)
    if address is None:
        return host == "localhost"
    if isinstance(address, ipaddress.IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped.is_loopback
    return address.is_loopback


def short(url: str) -> str:
    """A URL as messages show it, without `http://`."""
    return url.removeprefix("http://")


def _ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
