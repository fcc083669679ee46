"""The settings of one run of a program, and of a whole proof."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Literal

from msgspec import Struct

from snakedoop.model.budget import Budget
from snakedoop.model.engine import Engine
from snakedoop.model.schedule import TrialSchedule
from snakedoop.model.verdict import DetailedVerdict

Properties = dict[str, str | int | float | bool | list[str | int]]
Stage = Literal["judge", "trials", "diagnosis"]


class RunSettings(Struct, frozen=True):
    reducers: int | None = None  # unless the program fixes their number
    properties: Properties = {}  # Hadoop properties, which the program's own override
    keeps_output: bool = False  # the output stays in HDFS, and only its listing comes back


class ProofSettings(Struct, frozen=True):
    engine: Engine
    run: RunSettings = RunSettings()
    budget: Budget = Budget()
    trials: bool = True  # try a program under other schedules once its plain run is right
    # Whether to shrink a failed plain run to a counterexample. By default, `trials` decides.
    diagnoses: Callable[[DetailedVerdict], bool] | None = None
    only_schedules: Sequence[TrialSchedule] = ()  # run just these trials, and no plain run
    judging_budget: Budget | None = None  # for the oracle and the comparison, if not `budget`
    # Each stage runs inside this context manager. Grading sets deadlines and catches errors there.
    around_stage: Callable[[Stage], AbstractContextManager[object]] | None = None

    @property
    def oracle_budget(self) -> Budget:
        return self.judging_budget or self.budget
