"""Resource limits for untrusted programs."""

from typing import Literal

from msgspec import Struct

from snakedoop.errors import UserError
from snakedoop.model.config import GradeLimits, HadoopSettings

Resource = Literal["time", "memory", "processes", "output", "size"]


class Limits(Struct, frozen=True):
    minutes: float = 5  # for each run
    heap_mb: int = 1024
    processes: int = 256  # threads count too
    output_mb: int = 200  # for the files that it writes, and separately for what it prints
    size_mb: int = 500  # of its own files, unzipped

    @classmethod
    def of(cls, hadoop: HadoopSettings, own: GradeLimits, input_bytes: int = 0) -> "Limits":
        """Apply the defaults. The output limit grows with the input, as Hadoop's spills count."""
        defaults = cls()
        return cls(
            hadoop.timeout_minutes or defaults.minutes,
            hadoop.memory_mb or defaults.heap_mb,
            own.processes or defaults.processes,
            own.output_mb or defaults.output_mb + (10 * input_bytes >> 20),
            own.size_mb or defaults.size_mb,
        )

    @property
    def memory_mb(self) -> int:
        """The memory limit for all of the program's processes together."""
        return self.heap_mb + 1024

    def exceeded(self, resource: Resource) -> "LimitError":
        messages = {
            "time": f"It ran past the time limit of {60 * self.minutes:g} seconds.",
            "memory": f"It took more than {self.memory_mb:,} MB of memory.",
            "processes": f"It started more than {self.processes:,} processes and threads.",
            "output": f"It wrote more than {self.output_mb:,} MB.",
            "size": f"It is larger than {self.size_mb:,} MB when unzipped.",
        }
        return LimitError(resource, messages[resource])


class LimitError(UserError):
    def __init__(self, resource: Resource, message: str) -> None:
        super().__init__(message)
        self.resource: Resource = resource
