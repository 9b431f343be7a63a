"""A runtime's address, as people type it."""

import base64
import ipaddress
import re
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from ..errors import BadInputError

BASIC = "Basic "
_ENDPOINT = re.compile(
    r"(/api/(v0|chat|generate|tags|version)|/v1)?(/chat/completions|/completions?|/models)?/*$", re.IGNORECASE
)
_LOGIN = re.compile(r"([a-z]+://)?(.*)@(.*)", re.IGNORECASE | re.DOTALL)


def normalise(typed: str) -> str:
    """The base URL for an address such as `localhost:11434`, `8080` or `[::1]:8080/v1/`. It holds no login."""
    shown = text = _parted(typed)[0]
    if port := re.fullmatch(r":?([0-9]+)", text):
        text = f"127.0.0.1:{port[1]}"
    elif text.count(":") > 1 and _ip(text):
        text = f"[{text}]"
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        host, number = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not re.fullmatch(r"[\w.:%-]+", host) or parts.scheme not in ("http", "https") or parts.query:
        raise BadInputError(f"{shown!r} is not an address. Write it like localhost:8080 or http://[::1]:11434.")
    # Servers print the address that they listen on, and "all interfaces" means this machine.
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    place = (f"[{host}]" if ":" in host else host) + (f":{number}" if number is not None else "")
    return f"{parts.scheme}://{place}{_ENDPOINT.sub('', parts.path, count=1)}"


def login_in(typed: str) -> str:
    """The key that stands for the `user:password@` of an address, or empty text if it has none."""
    login = _parted(typed)[1]
    return basic_key(unquote(login if ":" in login else f"{login}:")) if login else ""


def basic_key(login: str) -> str:
    """The key for `user:password`, which is the `Authorization` header of basic authentication."""
    return BASIC + base64.b64encode(login.encode(errors="surrogateescape")).decode()


def secrets_in(key: str) -> list[str]:
    """What of a key must never be shown: the key itself, and the password if it is a login."""
    token = login = key.removeprefix(BASIC)
    if key.startswith(BASIC):
        with suppress(ValueError):
            login = base64.b64decode(token).decode()
    return [secret for secret in (token, login.removesuffix(":"), login.partition(":")[2]) if secret]


def readings(url: str) -> list[str]:
    """The base URLs that an address can mean. A last `/api` is a proxy's path, or the start of the server's own."""
    return [url, url.removesuffix("/api")] if urlsplit(url).path.endswith("/api") else [url]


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


def _parted(typed: str) -> tuple[str, str]:
    """An address without its login, and the login."""
    if not (parts := _LOGIN.fullmatch(typed.strip())):
        return typed.strip(), ""
    scheme, login, rest = parts.groups("")
    if "/" in login:
        raise BadInputError("The address has a / before an @. Write / as %2F in a password, and @ as %40 in a path.")
    return scheme + rest, login


def _ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
