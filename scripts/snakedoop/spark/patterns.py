"""Translating the regular expressions that mean the same in DuckDB's RE2 and in Java."""

import re

_TO_JAVA = {r"\s": r"[\t\n\f\r ]", r"\S": r"[^\t\n\f\r ]"}
_ESCAPE = r"\\(?:[pP]\{[A-Z][a-z]?\}|x[0-9a-fA-F]{2}|[dDwWsStnrAz]|[^0-9A-Za-z])"
_CLASS = rf"\[\^?(?:{_ESCAPE}|(?!&&)[^][\\])+\]"
_PIECE = rf"{_ESCAPE}|{_CLASS}|\(\?[:i]|\((?!\?)|\{{\d+(?:,\d*)?\}}|[^\\[({{]"


class UntranslatableError(Exception):
    """The SQL cannot be translated for Spark. The message names the construct."""


def for_java(pattern: str, may_be_empty: bool = True) -> str:
    """Translate an RE2 pattern. To split, forbid empty matches: the engines differ on those."""
    if not re.fullmatch(f"(?:{_PIECE})*", pattern):
        raise UntranslatableError(f"Java may read the pattern '{pattern}' in another way")
    plain = re.sub(r"\\[pP]\{\w+\}|\(\?i\)", "x", pattern).replace(r"\z", "$")
    if not may_be_empty and re.search(plain, ""):
        raise UntranslatableError(f"the pattern '{pattern}' can match an empty text")
    return "(?du)" + re.sub(r"\\.", lambda found: _TO_JAVA.get(found[0], found[0]), pattern)


def replacement_for_java(replacement: str) -> str:
    return re.sub(
        r"\\(\d)(\d?)|\$",
        lambda found: f"${found[1]}" + ("\\" + found[2]) * bool(found[2]) if found[1] else r"\$",
        replacement,
    )
