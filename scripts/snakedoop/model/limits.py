"""What a program that we do not trust may use."""

from typing import Literal

from msgspec import Struct

from snakedoop.errors import UserError
from snakedoop.model.config import GradeLimits, HadoopSettings

Resource = Literal["time", "memory", "processes", "output", "size"]


class Limits(Struct, frozen=True):
    minutes: float = 5  # for each run
    heap_mb: int = 1024
    processes: int = 256  # with their threads
    output_mb: int = 200  # for the files that it writes, and again for what it prints
    size_mb: int = 500  # of its own files, unzipped

    @classmethod
    def of(cls, hadoop: HadoopSettings, own: GradeLimits, input_bytes: int = 0) -> "Limits":
        """Hadoop's own files on the way count as output, so that limit grows with the input."""
        usual = cls()
        return cls(
            hadoop.timeout_minutes or usual.minutes,
            hadoop.memory_mb or usual.heap_mb,
            own.processes or usual.processes,
            own.output_mb or usual.output_mb + (10 * input_bytes >> 20),
            own.size_mb or usual.size_mb,
        )

    @property
    def memory_mb(self) -> int:
        """For all of its processes."""
        return self.heap_mb + 1024

    def exceeded(self, resource: Resource) -> "LimitError":
        words = {
            "time": f"It ran past the time limit of {60 * self.minutes:g} seconds.",
            "memory": f"It took more than {self.memory_mb:,} MB of memory.",
            "processes": f"It started more than {self.processes:,} processes and threads.",
            "output": f"It wrote more than {self.output_mb:,} MB.",
            "size": f"It is larger than {self.size_mb:,} MB when unzipped.",
        }
        return LimitError(resource, words[resource])


class LimitError(UserError):
    def __init__(self, resource: Resource, words: str) -> None:
        super().__init__(words)
        self.resource: Resource = resource
