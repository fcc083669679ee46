"""Keeping a server for the steps of a run, so that each need not load the libraries again."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from snakedoop.layout import PACKAGE
from snakedoop.steps import SERVER_VARIABLE
from snakedoop.temporary import private_folder

MIN_STEPS = 3  # for which its own start pays
# It runs this copy of the package, and nothing of the user's folder.
PYTHON = ["env", f"PYTHONPATH={PACKAGE.parent}", "PYTHONUTF8=1", sys.executable, "-B", "-P"]


@contextmanager
def serving_steps(jvms: int) -> Iterator[None]:
    """Where there can be no socket, each step does without."""
    with private_folder() as folder:
        address = str(folder / "steps")
        with socket.socket(socket.AF_UNIX) as listener:
            try:
                listener.bind(address)
            except OSError:
                server = None
            else:
                server = _start(listener, str(folder), str(jvms))
        if not server:
            yield
            return
        with server:
            os.environ[SERVER_VARIABLE] = address
            try:
                yield
            finally:
                del os.environ[SERVER_VARIABLE]


def _start(listener: socket.socket, *arguments: str) -> "subprocess.Popen[bytes]":
    listener.listen()
    return subprocess.Popen(
        [
            *PYTHON,
            "-m",
            "snakedoop.processes.fork_server",
            "snakedoop.steps.attempt",
            str(listener.fileno()),
            *arguments,
        ],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[listener.fileno()],
    )
