"""How a request to an MCP server can fail. They stand apart from the connection, whose SDK is slow to import."""

MAY_HAVE_RUN = "The call may have taken effect."


class LinkError(Exception):
    """A request failed. The message says why, for the model or the user."""


class SessionLostError(LinkError):
    """The server no longer knows this connection, and so did not act on the request."""
