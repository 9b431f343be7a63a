"""API keys: from the environment or the system keyring, and never in a file of ours."""

import os

KEY_VARIABLE = "GLIMMER_DESKTOP_API_KEY"
_SERVICE = "glimmer-desktop"
_until_exit: dict[str, str] = {}


def given_key(url: str) -> str:
    """The key that was entered in this process or set in the environment, or empty text. No keyring is asked."""
    return _until_exit.get(url) or os.environ.get(KEY_VARIABLE, "").strip()


def saved_key(url: str) -> str:
    """The key that was saved for an address, or empty text.

    A keyring is slow to load and may ask to be unlocked, so call this only when a server wants a key.
    """
    import keyring.errors

    try:
        return _until_exit.get(url) or keyring.get_password(_SERVICE, url) or ""
    except keyring.errors.KeyringError:
        return ""


def hold_key(url: str, key: str) -> None:
    """Use a key for an address until this process ends."""
    _until_exit[url] = key.strip()


def save_key(url: str, key: str) -> bool:
    """Keep a key for an address. Returns whether it will outlive this process, as a machine may have no keyring."""
    import keyring.errors

    hold_key(url, key)
    try:
        keyring.set_password(_SERVICE, url, key.strip())
    except keyring.errors.KeyringError:
        return False
    return True
