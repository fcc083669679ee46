"""What every kind of oracle supplies. An oracle computes a task's right answer."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import ClassVar, TypeAlias

from msgspec import Struct

from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.program import Program, Runnable
from snakedoop.model.settings import ProofSettings
from snakedoop.model.task import Expected, Task

FOR_SPARK = ".spark.sql"  # the ending of a file of SQL in Spark's dialect

# Writes the right rows for a task's inputs to a file.
Answerer: TypeAlias = Callable[[Task, Sequence[Input], Path, Budget], Expected]


class Oracle(Struct, frozen=True):
    """The base of the kinds in `snakedoop.oracles`."""

    name: ClassVar[str]  # as the validation report gives it

    @property
    def files(self) -> list[Path]:
        """The user's files that it reads, apart from those of its programs."""
        return []

    @property
    def formulas(self) -> Sequence[Path]:
        """The SQL or Python that computes the answer. It is empty if a program does."""
        return ()

    @property
    def spark_queries(self) -> Sequence[Path]:
        """The SQL with which Spark can compute the answer, if it can."""
        return ()

    @property
    def job_folders(self) -> list[Path]:
        """The folders of the other jobs that it runs."""
        return []

    @property
    def programs(self) -> list[Program]:
        return []

    def prebuilt(self, runnable_of: Callable[[Program], Runnable]) -> "Oracle":
        """Return it with its programs replaced by ones that the caller has built."""
        return self

    def require_local(self) -> None:
        """Raise UserError if only Spark can compute the answer."""

    def answerer(self, settings: ProofSettings) -> AbstractContextManager[Answerer]:
        raise NotImplementedError

    def trial_answerer(
        self, program: Runnable, inputs: Sequence[Input], settings: ProofSettings
    ) -> AbstractContextManager[Answerer]:
        """Like `answerer`, for the many small inputs on which `program` is tried."""
        return self.answerer(settings)
