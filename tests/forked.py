"""The real command, in a process that is forked from one with Snakemake's libraries loaded.

Loading them is half of a small run. None of our own code is loaded ahead.
"""

import atexit
import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        *("snakemake.cli", "snakemake.report.html_reporter", "snakemake.executors.local"),
        *("yte", "smart_open", "msgspec", "jsonschema", "jinja2"),
    ]
)


def run_forked(scripts, arguments, folder, environment, seconds):
    """Returns its status, and what it wrote to standard output and to standard error."""
    with tempfile.TemporaryDirectory() as scratch:
        streams = [Path(scratch, name) for name in ("out", "err")]
        process = _context.Process(
            target=_main, args=(scripts, arguments, folder, environment, streams)
        )
        process.start()
        try:
            process.join(seconds)
            assert process.exitcode is not None, "it did not end in time"
        finally:
            process.kill()
        return process.exitcode, *(file.read_text(encoding="utf-8") for file in streams)


def _main(scripts, arguments, folder, environment, streams):
    assert "snakedoop" not in sys.modules
    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, file in enumerate(streams, 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT), number)
    sys.path.insert(0, str(scripts))
    sys.argv[1:], sys.dont_write_bytecode = map(str, arguments), True
    try:
        runpy.run_module("snakedoop", run_name="__main__", alter_sys=True)
    finally:
        atexit._run_exitfuncs()  # which multiprocessing leaves out
