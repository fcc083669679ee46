"""The regular expressions that mean the same to DuckDB's RE2 and to Java."""

import re

_SPELT = {r"\s": r"[\t\n\f\r ]", r"\S": r"[^\t\n\f\r ]"}
_ESCAPE = r"\\(?:[pP]\{[A-Z][a-z]?\}|x[0-9a-fA-F]{2}|[dDwWsStnrAz]|[^0-9A-Za-z])"
_CLASS = rf"\[\^?(?:{_ESCAPE}|(?!&&)[^][\\])+\]"
_PIECE = rf"{_ESCAPE}|{_CLASS}|\(\?[:i]|\((?!\?)|\{{\d+(?:,\d*)?\}}|[^\\[({{]"


class UntranslatableError(Exception):
    """It says what in the SQL is at fault."""


def for_java(pattern: str, may_be_empty: bool = True) -> str:
    """They part a text in different ways where a match is empty."""
    if not re.fullmatch(f"(?:{_PIECE})*", pattern):
        raise UntranslatableError(f"Java may read the pattern '{pattern}' in another way")
    plain = re.sub(r"\\[pP]\{\w+\}|\(\?i\)", "x", pattern).replace(r"\z", "$")
    if not may_be_empty and re.search(plain, ""):
        raise UntranslatableError(f"the pattern '{pattern}' can match an empty text")
    return "(?du)" + re.sub(r"\\.", lambda found: _SPELT.get(found[0], found[0]), pattern)


def replacement_for_java(replacement: str) -> str:
    return re.sub(
        r"\\(\d)(\d?)|\$",
        lambda found: f"${found[1]}" + ("\\" + found[2]) * bool(found[2]) if found[1] else r"\$",
        replacement,
    )
