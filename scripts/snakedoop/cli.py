"""The `snakedoop` command, which is also what `./run` calls."""

import argparse
import gc
import io
import os
import re
import sys
import tempfile
import threading
from contextlib import ExitStack, redirect_stdout
from pathlib import Path

from snakedoop import __version__, starters
from snakedoop.config.documents import read_yaml
from snakedoop.errors import UserError
from snakedoop.layout import WORKFLOW
from snakedoop.temporary import private_folder

HELP = """\
Runs Hadoop MapReduce jobs and proves every output row.

usage: snakedoop [TARGET ...] [OPTION ...]    build the targets; none means everything
       snakedoop init                         write a commented config.yaml here
       snakedoop new-job NAME [--python]      write a working job of your own, to edit
       snakedoop new-job NAME --from PATH     write a first job.yaml for a program that you have
       snakedoop replay FOLDER                run a counterexample again

targets: generate, hub, jars, jobs, validate, databases, reports, or any file of a run;
         grade marks a class's submissions;
         prune removes the results of datasets and jobs that the configuration does not name

options:
  -d, --directory DIR      work there, not here
  --configfile FILE        settings on top of config.yaml
  --config KEY=VALUE ...   settings on top of those, such as engine=container
  -c, --cores N            all, unless told
  -n                       show what would run, and why
  --dag, --rulegraph       print the graph of steps, or of rules, as DOT
  --version                print the version

Every other option is Snakemake's; --snakemake-help lists them. Targets go before options.
"""


def main() -> None:
    argv = sys.argv[1:]
    try:
        if "--help" in argv or "-h" in argv:
            print(HELP, end="")
        elif argv == ["--version"]:
            print(f"snakedoop {__version__}")
        elif argv[:1] in (["init"], ["new-job"]):
            print(_write_starter(argv))
        elif argv[:1] == ["replay"]:
            _replay(argv)
        else:
            _run_workflow(["--help" if arg == "--snakemake-help" else arg for arg in argv])
    except (UserError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _write_starter(argv: list[str]) -> str:
    parser = argparse.ArgumentParser(f"snakedoop {argv[0]}")
    parser.add_argument("-d", "--directory", type=Path, default=Path())
    if argv[0] == "init":
        return starters.write_config(parser.parse_args(argv[1:]).directory)
    parser.add_argument("name")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--python", action="store_true")
    kinds.add_argument("--from", dest="program", type=Path, metavar="PATH")
    arguments = parser.parse_args(argv[1:])
    if arguments.program:
        return starters.write_job_for(arguments.directory, arguments.name, arguments.program)
    return starters.write_job(arguments.directory, arguments.name, arguments.python)


def _replay(argv: list[str]) -> None:
    from snakedoop.replay import replay

    parser = argparse.ArgumentParser("snakedoop replay")
    parser.add_argument("folder", type=Path, help="one in results/counterexamples")
    right, lines = replay(parser.parse_args(argv[1:]).folder)
    print(*lines, sep="\n")
    sys.exit(not right)


def _run_workflow(argv: list[str]) -> None:
    # Pass the profile as options, so that it applies even if the user's folder has a profile.
    profile = read_yaml(WORKFLOW / "profiles/default/config.yaml")
    defaults = [
        f"--{key}" if value is True else f"--{key}={value}" for key, value in profile.items()
    ]
    if not any(re.match(r"--jobs|-[a-zA-Z]*j", arg) for arg in argv):
        defaults.append("--cores=all")
    sys.argv[1:] = [
        f"--snakefile={WORKFLOW / 'Snakefile'}",
        "--workflow-profile=none",
        *defaults,
        *argv,
    ]

    gc.set_threshold(100_000)  # avoids hundreds of collections while Snakemake loads
    from snakemake.cli import main as snakemake

    from snakedoop.workflow.failure import check_config_files
    from snakedoop.workflow.invocation import Invocation
    from snakedoop.workflow.session import end_session

    check_config_files()
    options = Invocation.current().arguments
    with private_folder() as cache, ExitStack() as cleanup:
        # Snakemake would keep a cache in the user's home, outside the working directory.
        os.environ.setdefault("XDG_CACHE_HOME", str(cache))
        # It also makes a temporary folder that would survive `kill -9`. The session resets this.
        tempfile.tempdir = str(cache)
        cleanup.callback(_cancel_timers)
        cleanup.callback(end_session)
        if "dot" in (options.dag, options.rulegraph):
            printed = io.StringIO()
            cleanup.callback(lambda: _print_graph(printed.getvalue(), bool(options.dag)))
            cleanup.enter_context(redirect_stdout(printed))
        snakemake(sys.argv[1:])


def _cancel_timers() -> None:
    """Cancel the scheduler's leftover timers, which would delay Python's exit by a second."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()


def _print_graph(dot: str, by_dataset: bool) -> None:
    from snakedoop.workflow.drawing import tidied

    if "digraph" in dot:
        print(tidied(dot[dot.index("digraph") :], by_dataset))
