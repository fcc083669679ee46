import re
import unicodedata
from typing import Annotated

from msgspec import Meta, Struct, field

from snakedoop.errors import UserError
from snakedoop.model.task import Values


class Slot(Struct, forbid_unknown_fields=True):
    name: str
    start: str = field(name="from")


def _three_shifts() -> list[Slot]:
    return [Slot("Morning", "06:00"), Slot("Afternoon", "12:00"), Slot("Night", "18:00")]


def _error(fault: str) -> UserError:
    return UserError(f"Configuration: `jobs.time_slots.slots` {fault}")


def _minute(start: str) -> int:
    clock = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::00)?", start.strip())
    if not clock:
        raise _error(f"has `from: {start}`. Give a time from 00:00 to 23:59, as HH:MM.")
    return int(clock[1]) * 60 + int(clock[2])


class Settings(Struct, forbid_unknown_fields=True):
    """The slots of time_slots and department_slots. Each runs up to the next start."""

    slots: Annotated[list[Slot], Meta(min_length=1)] = field(default_factory=_three_shifts)

    def values(self) -> Values:
        names = [unicodedata.normalize("NFC", " ".join(slot.name.split())) for slot in self.slots]
        starts = [_minute(slot.start) for slot in self.slots]
        for slot, name, start in zip(self.slots, names, starts, strict=True):
            if not name or any(unicodedata.category(c) in ("Cc", "Cs", "Cn") for c in name):
                raise _error(f"has the name {slot.name!r}. Give each slot a name in plain text.")
            if name == "Unknown":
                raise _error("has the name Unknown, which is for an empty check_in. Rename it.")
            if names.count(name) > 1:
                raise _error(f"has two slots named {name}. Rename one.")
            if starts.count(start) > 1:
                raise _error(f"has two slots from {slot.start}. Move or remove one.")
        return {"slot_names": [*names], "slot_starts": [*starts]}
