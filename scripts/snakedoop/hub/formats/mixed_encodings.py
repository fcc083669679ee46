"""Finding UTF-8 in a file that is otherwise in a code page, as when two exports are joined.

Two bytes of a code page may be valid UTF-8 by chance, as those of the Polish ÓŁ are. So it takes a
whole word that is valid, and that reads as a word of some language.
"""

import re
from pathlib import Path

from snakedoop.errors import UserError, shown

_LINES_BYTES = 1 << 20
_MORE = rb"[\x80-\xbf]"
_SIGNS = re.compile(
    b"|".join(
        [
            rb"[\xc3-\xc5]%s(?:(?<=[A-Za-z]..)|(?=[A-Za-z]))" % _MORE,  # é beside an ASCII letter
            rb"(?:[\xd0\xd1]%s){3}|(?:[\xce\xcf]%s){3}" % (_MORE, _MORE),  # Cyrillic, Greek
            rb"(?:[\xd7-\xd9]%s){3}" % _MORE,  # Hebrew, Arabic
            rb"(?:[\xe0\xe3-\xed]%s{2}){2}" % _MORE,  # the scripts of Asia
            rb"\xe2\x80[\x93\x94\x98\x99\x9c\x9d]|\xe2\x82\xac",  # dashes, quotes and €
            rb"\xef\xbb\xbf",  # the byte-order mark of a file that was appended
        ]
    )
)
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_LONGEST_WORD = 200


def refuse_utf8_within(path: Path, label: str, code_page: str) -> None:
    above = 0
    with path.open("rb") as file:
        while block := file.read(_LINES_BYTES) + file.readline(_LINES_BYTES):
            for sign in _SIGNS.finditer(block):
                if word := _utf8_word(block, sign.start(), code_page):
                    line = above + len(block[: sign.start() + 1].splitlines())
                    raise UserError(
                        f"{label}, line {line}: {shown(word, 40)} is in UTF-8, but other text of"
                        f" the file is in a code page, probably {code_page}. Save each part as a"
                        " file of its own, and list both. If all of it is in one encoding, give"
                        " that as `encoding`."
                    )
            above += len(block.splitlines())


def _utf8_word(block: bytes, at: int, code_page: str) -> str | None:
    words = _WORD.finditer(block, max(0, at - _LONGEST_WORD), at + _LONGEST_WORD)
    try:
        word = next(found[0] for found in words if found.end() > at).decode()
    except UnicodeDecodeError:
        return None
    # In this code page, many a Russian word of six letters has the bytes of two Chinese ones.
    return None if code_page == "cp866" and len(word) < 4 else word
