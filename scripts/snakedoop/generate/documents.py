"""Text documents, as (document, line). Word frequencies follow Zipf's law."""

from itertools import product

import numpy as np

from snakedoop.generate.chunk import Chunk, Columns, Row

_COMMON = ["the", "of", "to", "and", "a", "in", "flight", "data", "map", "reduce", "café", "gate"]
_SYLLABLES = ["ka", "lo", "mi", "ren", "tu", "sha", "vé", "do", "ni", "por", "ex", "qui", "bal"]
_WORDS_PER_LINE = 10
_LINES_PER_DOCUMENT = 200

EXACT_DOCUMENTS = ("first.txt", "second.txt", "more/third, last.txt")
# Each word of `exact` as jobs report it, with its spellings in the text.
EXACT_WORDS = {
    "the": ("the", "The", "THE"),
    "to": ("to", "To"),
    "a": ("a", "A"),
    "hadoop": ("Hadoop", "HADOOP"),
    "reduce": ("reduce",),
    "2024": ("2024",),
    "café": ("café", "CAFÉ"),
    "straße": ("Straße",),
    "istanbul": ("İstanbul", "Istanbul"),
    "οδος": ("ΟΔΟΣ", "οδος"),
    "हिन्दी": ("हिन्दी",),
    "𠮷野": ("𠮷野",),
}
_SEPARATORS = (" ", ", ", '" ', "_", "—", "'", "² ")

EDGE_CASES: list[Row] = [
    ("edge cases.txt", 'TITLE title Title. "Quoted, with a comma'),
    ("edge cases.txt", ""),
    ("edge cases.txt", "Don't stop_me\tnow: x², NA, null"),
    ("more/scripts.txt", "ΟΔΟΣ Σ İstanbul Straße cafe\u0301 हिन्दी 𠮷野家 ｚｅｎ"),
]


def exact_occurrences(word: int, document: int) -> int:
    return (word + 1) * (document + 2) % 7


def exact() -> list[Row]:
    lines = []
    for number, document in enumerate(EXACT_DOCUMENTS):
        for word, spellings in enumerate(EXACT_WORDS.values()):
            uses = range(exact_occurrences(word, number))
            separator = _SEPARATORS[(word + number) % len(_SEPARATORS)]
            lines.append((document, separator.join(spellings[n % len(spellings)] for n in uses)))
    return list(lines)


def size(scale: int) -> int:
    return max(50, scale // 10)


def rows(chunk: Chunk) -> Columns:
    rare = ["".join(parts) for length in (2, 3, 4) for parts in product(_SYLLABLES, repeat=length)]
    vocabulary = np.array(_COMMON + rare, dtype=object)
    # Zipf's law: the logarithm of a word's rank is uniform.
    ranks = len(vocabulary) ** chunk.rng.random((len(chunk), _WORDS_PER_LINE))
    lines = [" ".join(words).capitalize() + "." for words in vocabulary[ranks.astype(int) - 1]]
    documents = [f"text_{number:05}.txt" for number in chunk.index // _LINES_PER_DOCUMENT]
    return (np.array(documents), np.array(lines))
