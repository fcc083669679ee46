"""The client of a trial worker: a process that runs a program under any schedule it is sent.

A worker runs where the engine's programs do, but never on YARN or on the user's cluster.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

import msgspec

from snakedoop import logs
from snakedoop.errors import JobError
from snakedoop.files import MAX_FOLDER_DEPTH, files_in
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.output import JobRecord, Output
from snakedoop.model.schedule import TrialSchedule
from snakedoop.model.settings import RunSettings
from snakedoop.model.trace import Combination, RoundTrace
from snakedoop.processes.imports import noted_imports
from snakedoop.processes.message_process import Fields, MessageProcess
from snakedoop.processes.workspace import Workspace

MAX_MAPPERS = 100
_TASK_TIMEOUTS_PER_TRIAL = 30  # for a worker that is too stuck to report its own time-out


class TrialError(JobError):
    """A failed trial, with the trace of its rounds up to the failure."""

    def __init__(self, cause: str, rounds: list[RoundTrace], stuck: bool = False) -> None:
        super().__init__(cause)
        self.rounds, self.stuck = rounds, stuck


class WorkerClient:
    """An implementation of `model.program.TrialWorker`. Its process starts with the first run."""

    reads_rows: ClassVar[bool]

    def __init__(
        self,
        space: Workspace,
        command: list[str],
        plain: TrialSchedule,
        settings: RunSettings,
        max_mappers: int = MAX_MAPPERS,
    ) -> None:
        self.plain, self.max_mappers, self.traced = plain, max_mappers, False
        self._space, self._command, self._settings = space, command, settings
        self._worker: MessageProcess | None = None

    def _encoded(self, schedule: dict[str, object]) -> Fields:
        raise NotImplementedError

    def _cause(self, failure: str) -> str:
        return failure

    def imported(self) -> list[Path]:
        return noted_imports(self._space.folder)

    def run(
        self, inputs: Sequence[Input], schedule: TrialSchedule, folder: Path, budget: Budget
    ) -> Output:
        """Run the program under one schedule. The budget's time limit applies to each task."""
        folder.mkdir(parents=True)
        request = self._request(schedule, budget)
        for given in (given.for_program(reads_rows=self.reads_rows) for given in inputs):
            request |= {f"input/{given.file.name}/": b""} if given.file.is_dir() else {}
            request |= {f"input/{n}": file.read_bytes() for n, file in files_in(given.file).items()}
        used, reply = self._worker is not None, self._exchange(request, budget)
        if used and reply["last"] and not reply["stuck"]:  # earlier trials may have filled the heap
            reply = self._exchange(request, budget)
        rounds = _parse_trace(reply["trace"])
        if failure := reply["failure"].decode(errors="replace"):
            cause = self._cause(failure)
            if stuck := reply["stuck"].decode():
                place = cause.partition("\n")[2]
                raise TrialError(f"It was stuck in {stuck}\n{place}".strip(), rounds, stuck=True)
            raise TrialError(cause, rounds)
        for name, content in reply.items():
            top, *below = name.split("/")
            if (
                top == "output"
                and 0 < len(below) <= MAX_FOLDER_DEPTH
                and {"", ".", ".."}.isdisjoint(below)
            ):
                (file := folder.joinpath(*below)).parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
        self._space.check_output_size(folder, self._space.max_reply_bytes)
        (folder / "_SUCCESS").touch()
        return Output(folder, JobRecord("trial"), rounds=rounds)

    def close(self) -> None:
        if worker := self._worker:
            self._worker = None
            worker.stop()

    def _request(self, schedule: TrialSchedule, budget: Budget) -> Fields:
        fields = msgspec.structs.asdict(schedule) | {
            "mappers": -schedule.mappers if schedule.each_record else schedule.mappers,
            "reducers": self._settings.reducers,
            "timeout_ms": round(1000 * (budget.seconds or 1e6)),
            "traced": self.traced,
        }
        return self._encoded(fields)

    def _exchange(self, request: Fields, budget: Budget) -> Fields:
        worker = self._worker = self._worker or MessageProcess(self._space, self._command)
        reply = worker.exchange(request, (budget.seconds or 1e6) * _TASK_TIMEOUTS_PER_TRIAL)
        if reply is None or reply["last"]:
            self.close()
        if reply is None:
            logs.transcript.info(worker.last_output)
            ended = f"Its process ended early, with status {worker.status}."
            return {"failure": ended.encode(), "stuck": b"", "last": b"True", "trace": b""}
        return reply


def _parse_trace(trace: bytes) -> list[RoundTrace]:
    rounds: list[RoundTrace] = []
    for kind, number, *details in map(json.loads, trace.splitlines()):
        if kind == "round":
            rounds.append(RoundTrace(number, *details))
        elif kind == "map":
            rounds[-1].read[number] = details[0] or []
        elif kind == "combine":
            rounds[-1].combinations.append(Combination(number, *details))
        elif kind == "send":
            rounds[-1].sent.append((number, details[0]))
        else:
            rounds[-1].got[number] = details[0]
    # Validate the trace, since the program shares the worker's process and could corrupt it.
    text = json.dumps(msgspec.to_builtins(rounds), ensure_ascii=False)
    return msgspec.json.decode(text.encode(errors="replace"), type=list[RoundTrace])
