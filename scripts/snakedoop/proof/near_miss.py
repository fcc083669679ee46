"""Numbers that differ only in their last digits, where the column's type may be at fault."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation

from snakedoop.errors import Message
from snakedoop.model.tables import Table

_DOUBLE_TOLERANCE = Decimal("1e-9")
_FLOAT_TOLERANCE = Decimal("1e-6")


def near_miss(table: Table, changes: Sequence[Sequence[str | None]]) -> list[Message]:
    """Suggest a column type if it explains every change. A change is (column, actual, expected)."""
    names = {name for name, _, _ in changes}
    column = next((column for column in table.columns if {column.name} == names), None)
    try:
        pairs = [
            (Decimal(actual or ""), Decimal(expected or "")) for _, actual, expected in changes
        ]
    except InvalidOperation:
        return []
    numbers = [number for pair in pairs for number in pair]
    if not column or column.type == "integer" or not all(n.is_finite() for n in numbers):
        return []
    places = min(max(map(_places, side)) for side in zip(*pairs, strict=True))
    fact = f"{column.name} differs only in its last digits."

    def advice(remedy: str) -> list[Message]:
        return [Message(f"{fact} If they do not matter, declare it {remedy}", fact)]

    if column.type != "double" and all(abs(a - e) <= _DOUBLE_TOLERANCE * abs(e) for a, e in pairs):
        return advice("`double`.")
    finer = column.places is None or places < column.places
    if finer and 0 < places < 9 and all(2 * abs(a - e) <= Decimal(10) ** -places for a, e in pairs):
        return advice(f"`decimal({places})`.")
    if column.places is None and all(abs(a - e) <= _FLOAT_TOLERANCE * abs(e) for a, e in pairs):
        return advice("`decimal(2)`. A float has only seven digits.")
    return []


def _places(number: Decimal) -> int:
    return max(0, -int(number.normalize().as_tuple().exponent))
