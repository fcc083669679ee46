from snakedoop.engines.mapreduce import Round
from snakedoop.jobs.declaration import Values
from snakedoop.jobs.word_count.simulate import counting_round
from snakedoop.jobs.word_count.words import words


def rounds(settings: Values) -> list[Round]:
    return [counting_round(lambda row: [f"{w}\t{row['document']}" for w in words(row["line"])])]
