"""An answer by another program: whatever its plain run writes is right."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from snakedoop import sql
from snakedoop.engines.running import run
from snakedoop.engines.simulator.engine import Simulated
from snakedoop.engines.submit import Compiled
from snakedoop.errors import UserError, shown
from snakedoop.files import replacing
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.job import Reference
from snakedoop.model.schedule import Schedule
from snakedoop.model.task import Expected, Task
from snakedoop.proof.canonical_cells import canonical
from snakedoop.proof.oracle import Oracle, write_in_order
from snakedoop.proof.output_rows import load_output
from snakedoop.scratch import scratch_folder

if TYPE_CHECKING:
    from snakedoop.trials.worker import TrialWorker


@contextmanager
def warm_oracle(
    reference: Reference,
    program: Compiled | Simulated,
    inputs: Sequence[Input],
    schedule: Schedule,
    budget: Budget,
) -> Iterator[Oracle]:
    """For trials, which ask for many answers."""
    from snakedoop.trials.worker import warmed

    with warmed(program, reference.among(inputs), schedule, budget) as warm:
        yield by_reference(reference, warm, warm.plain)


def by_reference(
    reference: Reference, program: "Compiled | Simulated | TrialWorker", schedule: Schedule
) -> Oracle:
    """In the place of `answer`. Its cells are the task's, in their order."""

    def answer(task: Task, inputs: Sequence[Input], target: Path, budget: Budget) -> Expected:
        pairs = zip(task.output.columns, reference.output.names, strict=True)
        table = replace(reference.output, columns=tuple(replace(c, name=n) for c, n in pairs))
        with sql.connect(budget) as db, scratch_folder() as scratch, replacing(target) as draft:
            try:
                output = run(program, reference.among(inputs), schedule, scratch / "out", budget)
            except UserError as error:
                raise UserError(f"The reference, {reference.folder}: {error}") from None
            faults = load_output(db, output.folder, table)
            cells = [(sql.name(column.name), column) for column in table.columns]
            unfit = (f"({name} is not null and {canonical(c, name)} is null)" for name, c in cells)
            odd = f"""
                select coalesce("#line", concat_ws(chr(9), {sql.names(table.names)})) from actual
                where "#line" is not null or {" or ".join(unfit)} limit 1"""
            for (line,) in db.execute(odd).fetchall():
                faults.append(f'its line "{shown(line, 200)}" does not fit `output`.')
            if faults:
                raise UserError(f"The reference, {reference.folder}: {faults[0]}")
            its, ours = sql.names(table.names), sql.names(task.output.names)
            renamed = f"(select {its} from actual) as answer({ours})"
            write_in_order(db, task.output, renamed, draft)
        return Expected(target, inputs, imported=output.imported)

    return answer
