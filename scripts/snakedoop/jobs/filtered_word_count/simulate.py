from snakedoop.engines.mapreduce import Round
from snakedoop.jobs.declaration import Values
from snakedoop.jobs.word_count.simulate import counting_round
from snakedoop.jobs.word_count.words import folded, words


def rounds(settings: Values) -> list[Round]:
    stop_words = set(map(folded, settings["stop_words"]))
    return [counting_round(lambda row: [w for w in words(row["line"]) if w not in stop_words])]
