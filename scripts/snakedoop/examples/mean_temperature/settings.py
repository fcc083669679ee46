from decimal import ROUND_CEILING, Decimal
from typing import Annotated

from msgspec import Meta, Struct

from snakedoop.model.task import Values


class Settings(Struct, forbid_unknown_fields=True):
    """Readings of a lower quality than min_quality are left out."""

    min_quality: Annotated[float, Meta(gt=-1e15, lt=1e15)] = 0.25

    def values(self) -> Values:
        # Readings have nine decimal places, so rounding the limit up selects the same readings.
        limit = Decimal(repr(self.min_quality)).quantize(Decimal("1e-9"), ROUND_CEILING)
        return {"min_quality": f"{limit.normalize():f}"}
