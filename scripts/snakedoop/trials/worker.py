"""A warm worker: one process that runs a program many times, under any schedule that it is told.

For Java it is snakedoop.trials.Worker, and for Python programs/python_worker.py. It runs where the
engine's programs do, but never on YARN or the user's cluster.
"""

import contextlib
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from snakedoop import logs
from snakedoop.engines.client_log import cause_in
from snakedoop.engines.local import FIXED_LOCALE, JVM_OVERHEAD_MB, working_folder_options
from snakedoop.engines.simulator.engine import Simulated
from snakedoop.engines.submit import Compiled, arguments, input_properties, job_properties, lay_out
from snakedoop.errors import JobError
from snakedoop.files import MAX_FOLDER_DEPTH, files_in
from snakedoop.layout import WORKER_SCRIPTS
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.output import JobRecord, Output
from snakedoop.model.program import Script
from snakedoop.model.schedule import Schedule
from snakedoop.model.trace import Combination, RoundTrace
from snakedoop.processes.imports import noted_imports
from snakedoop.processes.message_process import Message, MessageProcess
from snakedoop.processes.workspace import LAUNCHER_NAME, SHORT_LIVED_JVM, Jdk, Workspace
from snakedoop.properties import format_properties
from snakedoop.temporary import private_folder
from snakedoop.worker_scripts.python_task import DESCRIPTION

_PATIENCES_A_TRIAL = 30  # for when the worker cannot even tell that it is stuck
_MOST_MAPPERS, _MOST_PIPED_MAPPERS = 100, 10
_PROPERTIES = {
    "hadoop.tmp.dir": "${user.dir}/tmp",
    "mapreduce.client.completion.pollinterval": 1,
    "mapreduce.client.progressmonitor.pollinterval": 1,
}
_QUIET_LOG = "log4j.rootLogger=OFF\n"
# Identity hashes are counted up, so that the worker can decide the next one.
_STEADY_HASHES = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:hashCode=3",
]


class TrialError(JobError):
    """With what is known of the run up to there."""

    def __init__(self, cause: str, rounds: list[RoundTrace], stuck: bool = False) -> None:
        super().__init__(cause)
        self.rounds, self.stuck = rounds, stuck


class TrialWorker:
    def __init__(
        self, space: Workspace, command: list[str], plain: Schedule, is_java: bool
    ) -> None:
        self.plain = plain  # the schedule that is most like the engine's own
        self.most_mappers = _MOST_MAPPERS  # in all the rounds of a trial together
        self.traced = False  # whether runs tell of each record
        self._space, self._command, self._is_java = space, command, is_java
        self._worker: MessageProcess | None = None

    def imported(self) -> list[Path]:
        return noted_imports(self._space.folder)

    def run(
        self, inputs: Sequence[Input], schedule: Schedule, budget: Budget, into: Path
    ) -> Output:
        """The budget's time is that of each task."""
        request = self._request(schedule, budget)
        for given in (given.for_program(reads_rows=not self._is_java) for given in inputs):
            request |= {f"input/{given.file.name}/": b""} if given.file.is_dir() else {}
            request |= {f"input/{n}": file.read_bytes() for n, file in files_in(given.file).items()}
        used, reply = self._worker is not None, self._exchange(request, budget)
        if used and reply["last"] and not reply["stuck"]:  # earlier trials may have filled the heap
            reply = self._exchange(request, budget)
        rounds = _rounds(reply["trace"])
        if failure := reply["failure"].decode(errors="replace"):
            cause = cause_in(failure) if self._is_java else failure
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
                (file := into.joinpath(*below)).parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
        self._space.vet(into, self._space.longest_reply)
        (into / "_SUCCESS").touch()
        return Output(into, JobRecord("trial"), rounds=rounds)

    def stop(self) -> None:
        if worker := self._worker:
            self._worker = None
            worker.stop()

    def _request(self, schedule: Schedule, budget: Budget) -> Message:
        told = msgspec.structs.asdict(schedule) | {
            "mappers": -schedule.mappers if schedule.each_record else schedule.mappers,
            "cut": schedule.cut,
            "patience_ms": round(1000 * (budget.seconds or 1e6)),
            "traced": self.traced,
        }
        if self._is_java:
            return {name: str(value).encode() for name, value in told.items()}
        return {"schedule": json.dumps(told).encode()}

    def _exchange(self, request: Message, budget: Budget) -> Message:
        worker = self._worker = self._worker or MessageProcess(self._space, self._command)
        reply = worker.exchange(request, (budget.seconds or 1e6) * _PATIENCES_A_TRIAL)
        if reply is None or reply["last"]:
            self.stop()
        if reply is None:
            logs.transcript.info(worker.last_output)
            ended = f"Its process ended early, with status {worker.status}."
            return {"failure": ended.encode(), "stuck": b"", "last": b"True", "trace": b""}
        return reply


def _rounds(trace: bytes) -> list[RoundTrace]:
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
    # The program shares its process with the worker, so nothing is known of these yet.
    text = json.dumps(msgspec.to_builtins(rounds), ensure_ascii=False)
    return msgspec.json.decode(text.encode(errors="replace"), type=list[RoundTrace])


@contextlib.contextmanager
def warmed(
    program: Compiled | Simulated, inputs: Sequence[Input], schedule: Schedule, budget: Budget
) -> Iterator[TrialWorker]:
    """For inputs with those tables and file names, and schedules with that one's settings."""
    with contextlib.ExitStack() as stack:
        if isinstance(program, Simulated):
            space = Workspace(stack.enter_context(private_folder()), Jdk())
            plain = msgspec.structs.replace(schedule, order="arrival")
            warm = TrialWorker(
                space, _python(space, program.runnable_script(), inputs), plain, False
            )
        elif program.python:
            space = stack.enter_context(program.engine.trial_workspace())
            plain = msgspec.structs.replace(schedule, order="reversed", isolated=True)
            warm = TrialWorker(space, _python(space, program.python, inputs), plain, False)
        else:
            space = stack.enter_context(program.engine.trial_workspace())
            libraries = [entry for entry in program.classpath if entry.endswith(".jar")]  # no site
            archive = stack.enter_context(space.quick_start("trials", libraries))
            plain = msgspec.structs.replace(schedule, isolated=program.engine.isolates_tasks)
            command = _java(space, libraries, archive, budget)
            handed = [given.for_program(reads_rows=False) for given in inputs]
            staged = [f"input/{given.file.name}" for given in handed]
            warm = TrialWorker(
                space, command + arguments(program.call, handed, staged, "output"), plain, True
            )
            warm.most_mappers = _MOST_PIPED_MAPPERS if program.call.piped else _MOST_MAPPERS
            fitted = format_properties(
                _PROPERTIES
                | input_properties(handed)
                | {"snakedoop.trial.python": space.python[-1]}
            )
            properties = {"engine": fitted, "quiet": _QUIET_LOG}
            lay_out(space, program, properties | {"job": job_properties(program.call, schedule)})
        stack.callback(warm.stop)
        yield warm


def _java(space: Workspace, libraries: list[str], archive: list[str], budget: Budget) -> list[str]:
    return [
        space.jdk.program("java"),
        f"-Xmx{budget.memory_mb - JVM_OVERHEAD_MB}m",
        *(
            *SHORT_LIVED_JVM,
            *FIXED_LOCALE,
            *working_folder_options(space.where),
            *_STEADY_HASHES,
            *archive,
        ),
        # The JVM's own words must stay off the stream of replies.
        *("-Xlog:disable", "-XX:+DisplayVMOutputToStderr"),
        "-Dlog4j.configuration=file:_quiet.properties",
        *("-cp", os.pathsep.join([*libraries, LAUNCHER_NAME])),
        "snakedoop.trials.Worker",
    ]


def _python(space: Workspace, script: Script, inputs: Sequence[Input]) -> list[str]:
    for name, file in script.files.items():
        space.add(f"job/{name}", file)
    space.add_side_files(script.side_files)
    for name in ("python_task.py", "python_worker.py", "messages.py"):
        space.add(name, WORKER_SCRIPTS / name)
    description = {
        **{key: getattr(script, key) for key in ("defines", "main", "settings", "cached")},
        "inputs": [(given.table.name, given.file.name, given.table.cell_types) for given in inputs],
    }
    (space.folder / DESCRIPTION).write_text(json.dumps(description), encoding="utf-8")
    space.send()
    return [*space.python, "-B", "-X", "utf8", "python_worker.py"]
