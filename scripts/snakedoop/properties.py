"""Formatting settings as a Java properties file."""

import re
from collections.abc import Mapping


def _escaped(text: str, special: str) -> str:
    return re.sub(rf"[\\\x00-\x1f{special}]|^ ", lambda found: f"\\u{ord(found[0]):04x}", text)


def as_text(value: object) -> str:
    if isinstance(value, list):
        return "\t".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def format_properties(properties: Mapping[str, object]) -> str:
    return "".join(
        f"{_escaped(name, ' =:#!')}={_escaped(as_text(value), '')}\n".replace("\\u0009", "\\t")
        for name, value in sorted(properties.items())
    )
