from collections.abc import Iterator

from snakedoop.generate.chunk import Row
from snakedoop.jobs.declaration import Values
from snakedoop.jobs.word_count.answers import totals
from snakedoop.jobs.word_count.words import folded


def rows(settings: Values) -> Iterator[Row]:
    stop_words = set(map(folded, settings["stop_words"]))
    return ((word, count) for word, count in totals() if word not in stop_words)
