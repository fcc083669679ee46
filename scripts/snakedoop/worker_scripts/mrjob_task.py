"""Runs a user's mrjob script: `python3 FILE [--describe=ANSWER] SCRIPT ARGUMENT...`.

This file travels to the workers alone. So it imports only the standard library and mrjob, which
lies beside it as a zip, and keeps to Python 3.8.
"""

from __future__ import annotations

import json
import os
import re
import runpy
import shlex
import shutil
import sys
import types
from typing import Any


def _import_mrjob() -> Any:
    """Import mrjob, with stubs for modules that Python has dropped or that slow startup."""
    stubs: dict[str, dict[str, Any]] = {
        "urllib.request": {"urlopen": None, "pathname2url": None},
        "distutils": {},
        "distutils.spawn": {"find_executable": shutil.which},
        "distutils.version": {"LooseVersion": lambda text: [*map(int, re.findall(r"\d+", text))]},
        "pipes": {"quote": shlex.quote},
    }
    for name, members in stubs.items():
        sys.modules[name] = types.ModuleType(name)
        vars(sys.modules[name]).update(members)
    sys.modules["yaml"] = None  # type: ignore[assignment]  # so that importing it fails
    from mrjob.job import MRJob

    for name in (*stubs, "yaml"):
        del sys.modules[name]
    return MRJob


def _describe(job: Any, answer: str) -> None:
    description = {
        "steps": [step.description(number) for number, step in enumerate(job.steps())],
        "jobconf": job.jobconf(),
        "sort_values": job.sort_values(),
        "partitioner": job.partitioner(),
        "input_format": job.hadoop_input_format(),
        "output_format": job.hadoop_output_format(),
    }
    text = json.dumps(description, default=str)
    with open(answer, "w", encoding="ascii") as file:
        file.write(text)
    sys.exit()


def main() -> None:
    here, argv = os.path.dirname(os.path.abspath(__file__)), sys.argv[1:]
    answer = argv.pop(0).partition("=")[2] if argv[0].startswith("--describe=") else None
    sys.path[:] = [*sys.path[1:], os.path.join(here, "mrjob.zip")]
    job_class = _import_mrjob()
    if answer:
        job_class.execute = job_class.make_runner = lambda job: _describe(job, answer)
    sys.path.insert(0, os.path.dirname(os.path.realpath(argv[0])))
    sys.argv[:] = argv
    runpy.run_path(argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
