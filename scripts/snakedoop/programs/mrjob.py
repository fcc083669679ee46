"""A script for mrjob. Its steps run as Streaming jobs, as its own Hadoop runner would run them."""

import importlib.util
import io
import json
import shlex
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from snakedoop.errors import MachineError, UserError
from snakedoop.job_files import job_file
from snakedoop.layout import WORKER_SCRIPTS
from snakedoop.model.jar import ANSWER, AskPython, fill_placeholders
from snakedoop.model.task import Task
from snakedoop.programs.declaration import ProgramSection, Setting, checked_arguments
from snakedoop.programs.streaming import (
    PHASES,
    PipedStep,
    Steps,
    StreamingProgram,
    files_of,
    streaming_call,
)

_TASK = WORKER_SCRIPTS / "mrjob_task.py"
_RUN = '"${snakedoop_trial_python:-${snakedoop_python:-python3}}" -B -X utf8 "$here/mrjob_task.py"'
_SECONDARY_SORT = {
    "stream.num.map.output.key.fields": 2,
    "mapreduce.partition.keypartitioner.options": "-k1,1",
    "mapred.partitioner.class": "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner",
}


class MrjobSection(ProgramSection):
    script: str
    args: list[str | int] = []
    properties: dict[str, Setting] = {}

    def program(self, name: str, folder: Path, task: Task) -> StreamingProgram:
        script, files = job_file(folder, self.script), files_of(folder, task.resources)
        if script not in files.values():  # also ship its sibling modules
            files |= {file.name: file for file in (*sorted(script.parent.glob("*.py")), script)}
        main = next(inner for inner, file in files.items() if file == script)
        args = [
            fill_placeholders(arg, task.settings) for arg in checked_arguments(self.args, [], task)
        ]
        call = streaming_call(name, self.properties, args, task)
        return StreamingProgram(name, call, task_files=files, steps=MrjobSteps(main, files, args))


class MrjobSteps(Struct, frozen=True):
    script: str  # one of the files
    files: dict[str, Path]
    args: Sequence[str]

    def entries(self, ask_python: AskPython) -> dict[str, bytes]:
        ours = {"mrjob.zip": _zipped_mrjob(), _TASK.name: _TASK.read_bytes()}
        own = {f"job/{name}": file for name, file in self.files.items()}
        argv = [f"../{_TASK.name}", f"--describe={ANSWER}", self.script, *self.args]
        if isinstance(answer := ask_python({**own, **ours}, argv), str):
            cause = answer or "It has to call `run()` of its MRJob."
            raise UserError(f"{self.files[self.script]} does not start an mrjob job:\n{cause}")
        job = json.loads(answer)
        steps = [self._step(job, number) for number in range(len(job["steps"]))]
        return Steps(steps).entries(ask_python) | ours

    def _step(self, job: dict[str, Any], number: int) -> PipedStep:
        step, commands = job["steps"][number], {"mapper": "cat"}
        if step["type"] != "streaming" or step.get("input_manifest"):
            kind = "`mapper_raw`" if step.get("input_manifest") else f"a {step['type']} step"
            raise UserError(f"{self.files[self.script]} has {kind}, which snakedoop cannot run.")
        for phase in filter(step.get, PHASES):
            argv = [self.script, f"--step-num={number}", f"--{phase}", *self.args]
            given = step[phase].get("command") or f"{_RUN} {shlex.join(argv)}"
            command = given if isinstance(given, str) else shlex.join(given)
            commands[phase] = " | ".join(filter(None, [step[phase].get("pre_filter"), command]))
        properties = {
            **(_SECONDARY_SORT if job["sort_values"] else {}),
            "mapred.input.format.class": job["input_format"] if number == 0 else None,
            "mapred.output.format.class": job["output_format"]
            if step is job["steps"][-1]
            else None,
            **({"mapred.partitioner.class": job["partitioner"]} if job["partitioner"] else {}),
            **job["jobconf"],
            **step.get("jobconf", {}),
        }
        return PipedStep(commands, {n: v for n, v in properties.items() if v is not None})


def _zipped_mrjob() -> bytes:
    """Return the mrjob package as a zip, for workers that do not have it installed."""
    if not (found := importlib.util.find_spec("mrjob")) or not found.origin:
        install = f"{sys.executable} -m pip install mrjob"
        raise MachineError(f"This job needs mrjob. Install it: {install}")
    folder, content = Path(found.origin).parent, io.BytesIO()
    with zipfile.ZipFile(content, "w") as library:
        for file in sorted([*folder.glob("*.py"), *folder.glob("fs/*.py")]):
            name = file.relative_to(folder.parent).as_posix()
            library.writestr(zipfile.ZipInfo(name), file.read_bytes())
    return content.getvalue()
