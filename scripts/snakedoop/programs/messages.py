"""What we and our workers say to one another. It is copied to where they run."""

from __future__ import annotations

import struct
from typing import IO


def read_message(stream: IO[bytes]) -> dict[str, bytes] | None:
    """A count, and then that many names and contents, each after its length. None at the end."""

    def field() -> bytes:
        return stream.read(struct.unpack(">i", stream.read(4))[0])

    try:
        return {field().decode(): field() for _ in range(struct.unpack(">i", stream.read(4))[0])}
    except struct.error:
        return None


def write_message(stream: IO[bytes], message: dict[str, bytes]) -> None:
    stream.write(struct.pack(">i", len(message)))
    for name, content in message.items():
        for field in (name.encode(), content):
            stream.write(struct.pack(">i", len(field)) + field)
    stream.flush()
