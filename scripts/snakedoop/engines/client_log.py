"""Parsing the log of Hadoop's client for progress, counters and the cause of a failure."""

import re
from itertools import pairwise
from urllib.parse import unquote_plus

from snakedoop import logs
from snakedoop.errors import SUPPLY_A_LIBRARY
from snakedoop.model.output import Counters

_EXCEPTION = re.compile(r"(?:[a-z_][\w$]*\.)+[A-Z][\w$]*(?:Exception|Error)\b")
_FRAME = re.compile(r"\s+at (?:\S+/)?([\w$.<>]+)\((.*)\)")
_LIBRARIES = (
    *("java.", "javax.", "jdk.", "sun.", "com.sun.", "org.apache.hadoop."),
    *("snakedoop.launch.", "snakedoop.streaming.", "snakedoop.trials."),
)
# Failures that have no stack trace, most informative first.
_FAILURE_MESSAGES = (
    r"Container .* is running .*beyond .*memory limit.*",
    r"Error: (?:Java heap space|GC overhead limit exceeded).*",
    r"Attempt\w*:\S+ Timed out after .*",
    r"Job \S+ failed with state \w+ due to: .*",
    r"YARN says: .+",
)


class ClientLogParser:
    """A line-by-line parser of the log, which collects counters and reports progress."""

    def __init__(self, label: str) -> None:
        self.counters: list[Counters] = []
        self.applications: list[str] = []
        self.started, self.failed = 0, 0  # counts of Hadoop jobs, as the launcher reports them
        self._label = label
        self._group: dict[str, int] | None = None
        self._in_counters = False

    def __call__(self, line: str) -> None:
        if self._in_counters and line.startswith("\t"):
            self._count(line.rstrip("\n"))
        elif re.search(r"Job: Counters: \d+$", line):
            self._in_counters = True
            self.counters.append({})
        else:
            self._in_counters = False
            self._progress(line)

    def _count(self, line: str) -> None:
        name, _, value = line.strip().rpartition("=")
        if not line.startswith("\t\t"):
            self._group = self.counters[-1].setdefault(line.strip(), {})
        elif self._group is not None and value.lstrip("-").isdigit():
            self._group[name] = int(value)

    def _progress(self, line: str) -> None:
        self.started += line.startswith("snakedoop: started ")
        self.failed += line.startswith("snakedoop: failed ")
        if submitted := re.search(r"Submitted application (application_\w+)", line):
            self.applications.append(submitted[1])
            logs.notices.info(f"{self._label}: {submitted[1]}")
        if (found := re.search(r"map (\d+)% reduce (\d+)%", line)) and found[1] != "0":
            logs.progress.info(f"map {found[1]}%" if found[2] == "0" else f"reduce {found[2]}%")


def exception_in(log: str, library_advice: str = SUPPLY_A_LIBRARY.text) -> str | None:
    """Return the root cause in the best stack trace, with its first frame in the job's code."""
    if python := re.search(r"Piped task failed: (\S+)", log):
        return _command_failure(unquote_plus(python[1]).strip())
    traces: list[tuple[str, str | None]] = []
    lines = log.splitlines()
    for number, (line, following) in enumerate(pairwise(lines)):
        if (
            _FRAME.match(following)
            and not _FRAME.match(line)
            and (found := _EXCEPTION.search(line))
        ):
            outer_frame = traces.pop()[1] if line.startswith("Caused by") and traces else None
            traces.append(
                (line[found.start() :], _first_own_frame(lines, number + 1) or outer_frame)
            )
    traces = [trace for trace in traces if not trace[0].endswith("Job failed!")]  # no detail
    if not traces:
        return None
    exception, frame = next((trace for trace in traces if trace[1]), traces[-1])
    lines = [exception, *([f"  at {frame}"] if frame else [])]
    return "\n".join([*lines, *[library_advice] * ("ClassNotFoundException" in exception)])


def _command_failure(output: str) -> str:
    """Summarize a failed Streaming command: its status, and its last lines or Python frame."""
    ending, *lines = output.split("\n")
    frames = re.findall(
        r'File "(?:.*/(?:job|task\.\w+)/)?(?:\./)?([^/<].*?)", line (\d+)(?:, in (.*))?', output
    )
    if frames and ending.startswith("the "):
        file, line, function = frames[-1]
        return f"{lines[-1]}\n  at {function}({file}:{line})\n  {ending}"
    return "\n".join([ending, *lines[-6:]])


def _first_own_frame(lines: list[str], start: int) -> str | None:
    for line in lines[start : start + 200]:
        frame = _FRAME.match(line)
        if not frame:
            return None
        if not frame[1].startswith(_LIBRARIES):
            return f"{frame[1]}({frame[2]})"
    return None


def place_in(stacks: str) -> str | None:
    """Return the job's innermost frame in a JVM or Python stack dump, preferring a task's."""
    if python := re.search(r'File ".*/job/(.+?)", line (\d+) in (.+)', stacks):
        return f"{python[3]}({python[1]}:{python[2]})"
    threads = sorted(re.split(r'(?m)^(?=")', stacks)[1:], key=lambda t: t.startswith('"main"'))
    frames = (frame for t in threads for frame in map(_FRAME.match, t.splitlines()) if frame)
    return next((f"{f[1]}({f[2]})" for f in frames if not f[1].startswith(_LIBRARIES)), None)


def last_output(log: str) -> str:
    """Return the last lines that the program itself printed, such as a usage message."""
    ours = r" INFO |^\t|^Picked up |^snakedoop: |^$"
    return "\n".join([line for line in log.splitlines() if not re.search(ours, line)][-5:])


def _application_master_failure(log: str) -> str | None:
    """Return why the application master could not start, from the log tails that YARN quotes."""
    ends = re.findall(r"(?s)Last \d+ bytes of \S+ ?:\n(.*?)(?=\n\n|Last \d+ bytes of|\Z)", log)
    noise = r"log4j:WARN|SLF4J:|WARNING:|Picked up |\s*$"
    lines = [line for end in ends for line in end.splitlines() if not re.match(noise, line)]
    if not lines or not re.search(r"AM Container for \S+ exited", log):
        return None
    output = "\n".join(list(dict.fromkeys(lines))[:6])
    return f"its application master could not start: {exception_in(output) or output}"


def cause_in(log: str, library_advice: str = SUPPLY_A_LIBRARY.text) -> str:
    if cause := _application_master_failure(log):
        return cause
    statements = (found[0] for pattern in _FAILURE_MESSAGES for found in re.finditer(pattern, log))
    exception = exception_in(log, library_advice)
    return exception or next(statements, None) or last_output(log) or "it gave no cause"
