"""A process that preloads the libraries, and forks once for each step of a run.

Its arguments are the module whose `run_step` does a step, the descriptor of a listening socket, a
private folder, and the number of shared JVMs of each kind. It and its steps end when its standard
input does.
"""

import contextlib
import gc
import importlib
import marshal
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

# A seal covers each of our loaded modules, so preload only those of ours that every step needs.
_LIBRARIES = ("duckdb", "psutil", "runpy", "secrets", "subprocess", "uuid")


def serve(entry: str, listener: socket.socket, folder: Path, jvms: int) -> None:
    code_read_ns = time.time_ns()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # avoids hundreds of collections during imports
    for module in _LIBRARIES:
        importlib.import_module(module)
    run_step = importlib.import_module(entry).run_step
    # Our modules are imported only now, so that `code_read_ns` comes first.
    from snakedoop.freshness.sealing import cache_code_digests
    from snakedoop.processes import shared_jvms

    shared_jvms.create_slots(folder, jvms)
    cache_code_digests()
    gc.freeze()
    parent = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    while parent not in select.select([listener.fileno(), parent], [], [])[0]:
        with listener.accept()[0] as client:
            if os.fork() == 0:
                listener.close()
                _do_step(run_step, client, parent, code_read_ns)
        _reap()
    _reap()


def _reap() -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _do_step(
    run_step: Callable[..., int], client: socket.socket, parent: int, code_read_ns: int
) -> NoReturn:
    """Run a step in the forked child. Send one byte on accepting it, and then its status."""
    try:
        began_ns = time.time_ns()
        with client.makefile("rb") as request:
            argv, environment = marshal.load(request)
        os.environ.clear()
        os.environ.update(environment)
        client.sendall(b"+")
        status = run_step(
            argv, code_read_ns, began_ns, lambda: select.select([client.fileno(), parent], [], [])
        )
        sys.stdout.flush()
        client.sendall(bytes([status]))
    finally:
        os._exit(0)


if __name__ == "__main__":
    serve(sys.argv[1], socket.socket(fileno=int(sys.argv[2])), Path(sys.argv[3]), int(sys.argv[4]))
