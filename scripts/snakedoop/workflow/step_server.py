"""Running a fork server for a run's steps, so that each need not import the libraries again."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from snakedoop.layout import PACKAGE
from snakedoop.steps import SERVER_VARIABLE
from snakedoop.temporary import private_folder

MIN_STEPS = 3  # with fewer, starting the server costs more than it saves
# Import this copy of the package, and nothing from the working directory.
PYTHON = ["env", f"PYTHONPATH={PACKAGE.parent}", "PYTHONUTF8=1", sys.executable, "-B", "-P"]


@contextmanager
def serving_steps(jvms: int) -> Iterator[None]:
    """Run the server during the block. If no socket can be bound, the steps run without it."""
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
    server = [*PYTHON, "-m", "snakedoop.processes.fork_server", "snakedoop.steps.step_process"]
    return subprocess.Popen(
        [*server, str(listener.fileno()), *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[listener.fileno()],
    )
