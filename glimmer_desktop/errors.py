"""Failures that the user can act on. The text of each says what happened and what to do."""


class GlimmerError(Exception):
    """Shown to the user as it stands, never as a traceback."""


class BadInputError(GlimmerError):
    """A file, option or address is wrong."""


class StorageError(GlimmerError):
    """The data folder cannot be read or written."""


class RuntimeFailedError(GlimmerError):
    """The runtime failed, or could not be set up. This is never the model's doing."""
