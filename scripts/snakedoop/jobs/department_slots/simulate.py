from snakedoop.engines.mapreduce import Round
from snakedoop.jobs.declaration import Values
from snakedoop.jobs.time_slots.simulate import slot_round


def rounds(settings: Values) -> list[Round]:
    return [slot_round(settings, also_by=("department",))]
