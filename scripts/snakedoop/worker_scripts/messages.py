"""The message format between snakedoop and its workers. This file is copied to the workers."""

from __future__ import annotations

import math
import struct
from typing import IO

_FIELD_OVERHEAD = 1024  # charged per field, so that the limit also bounds empty fields


def read_message(stream: IO[bytes], max_bytes: int | None = None) -> dict[str, bytes] | None:
    """Read a field count, and then that many names and values, each prefixed by its length.

    Return None at the end of input, or if the message is malformed or too long.
    """
    remaining = max_bytes or math.inf

    def field() -> bytes:
        nonlocal remaining
        (length,) = struct.unpack(">I", stream.read(4))
        remaining -= length + _FIELD_OVERHEAD
        if remaining < 0:
            raise OverflowError
        return stream.read(length)

    try:
        return {field().decode(): field() for _ in range(struct.unpack(">i", stream.read(4))[0])}
    except (struct.error, OverflowError, UnicodeError):
        return None


def write_message(stream: IO[bytes], message: dict[str, bytes]) -> None:
    stream.write(struct.pack(">i", len(message)))
    for name, content in message.items():
        for field in (name.encode(), content):
            stream.write(struct.pack(">i", len(field)) + field)
    stream.flush()
