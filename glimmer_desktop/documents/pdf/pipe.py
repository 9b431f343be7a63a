"""The messages between the app and the process that runs PDFium."""

from typing import IO, Any

import msgspec

_LENGTH = 8


def send(pipe: IO[bytes], message: object) -> None:
    data = msgspec.msgpack.encode(message)
    pipe.write(len(data).to_bytes(_LENGTH))
    pipe.write(data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """The next message. Raises `EOFError` if the other side has ended."""
    length = int.from_bytes(pipe.read(_LENGTH))
    if not length or len(data := pipe.read(length)) < length:
        raise EOFError
    return msgspec.msgpack.decode(data)
