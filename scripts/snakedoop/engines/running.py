"""`run`, one of the two functions at the centre. It publishes nothing and prints nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from snakedoop.build.compile import make_jar, make_launcher
from snakedoop.build.toolchain import find_toolchain
from snakedoop.engines.container import remove_if_started
from snakedoop.engines.engine import Engine, Hadoop
from snakedoop.engines.simulator.engine import Simulated, simulate
from snakedoop.engines.submit import Compiled, submit
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.output import Output
from snakedoop.model.program import Program
from snakedoop.model.schedule import Schedule
from snakedoop.scratch import scratch_folder

if TYPE_CHECKING:
    from snakedoop.trials.worker import TrialWorker


def run(
    program: "Compiled | Simulated | TrialWorker",
    inputs: Sequence[Input],
    schedule: Schedule,
    folder: Path,
    budget: Budget = Budget(),
) -> Output:
    """The part files go into `folder`, which must be new. A failure is a UserError."""
    folder.mkdir(parents=True)
    if isinstance(program, Compiled):
        return submit(program, inputs, schedule, budget, folder)
    if isinstance(program, Simulated):
        return simulate(program, inputs, schedule, budget, folder)
    return program.run(inputs, schedule, budget, folder)


@contextmanager
def built(program: Program, engine: Engine) -> Iterator[Compiled | Simulated]:
    """Ready for any number of runs. The workflow does the same in steps, and keeps the JARs."""
    if not isinstance(engine, Hadoop):
        yield Simulated.of(program)
        return
    with scratch_folder() as folder:
        jar, launcher = folder / "job.jar", folder / "launcher.jar"
        try:
            classpath = find_toolchain(engine).classpath
            make_launcher(engine, classpath, launcher)
            make_jar(engine, program.recipe(), classpath, jar)
            yield Compiled(engine, program.call(), jar, launcher, classpath, program.python())
        finally:
            remove_if_started()
