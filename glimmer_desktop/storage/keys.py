"""API keys: from the environment or the system keyring, and never in a file of ours."""

import os

KEY_VARIABLE = "GLIMMER_DESKTOP_API_KEY"
_SERVICE = "glimmer-desktop"
_until_exit: dict[str, str] = {}


def given_key(url: str) -> str:
    """A key that costs nothing to look up."""
    return _until_exit.get(url) or os.environ.get(KEY_VARIABLE, "").strip()


def saved_key(url: str) -> str:
    """A keyring is slow to load and may ask to be unlocked, so ask it only when a server wants a key."""
    import keyring.errors

    try:
        return _until_exit.get(url) or keyring.get_password(_SERVICE, url) or ""
    except keyring.errors.KeyringError:
        return ""


def save_key(url: str, key: str) -> bool:
    """Whether the key will outlive this process: a machine may have no keyring."""
    import keyring.errors

    _until_exit[url] = key.strip()
    try:
        keyring.set_password(_SERVICE, url, key.strip())
    except keyring.errors.KeyringError:
        return False
    return True
