"""The ways to spell one runtime's address, and the one that a configuration uses."""

from urllib.parse import urlsplit

# The first is the one that is used. Changing it would change ids.
_THIS_MACHINE = ("127.0.0.1", "localhost", "[::1]", "localhost.", "[::ffff:127.0.0.1]", "[0:0:0:0:0:0:0:1]")
_USUAL_PORTS = {"http": 80, "https": 443}


def spellings_of(url: str) -> list[str]:
    """The addresses that mean the same server as this one. The first is the same for all of them."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        return [url]
    if not host or parts.scheme not in _USUAL_PORTS:
        return [url]
    host = f"[{host}]" if ":" in host else host
    hosts = _THIS_MACHINE if host in _THIS_MACHINE else (host,)
    usual = _USUAL_PORTS[parts.scheme]
    ports = ("", f":{usual}") if port in (None, usual) else (f":{port}",)
    path = parts.path.rstrip("/")
    return [f"{parts.scheme}://{name}{number}{path}" for name in hosts for number in ports]
