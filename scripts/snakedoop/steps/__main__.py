"""The command of every rule: `python -m snakedoop.steps NAME THREADS MEGABYTES`.

The step runs on the run's fork server if there is one, or else in this process. Every import here
slows down every step.
"""

import _socket
import marshal
import os
import sys
import time

from snakedoop.steps import SERVER_VARIABLE


def _run_on_server(address: str) -> int | None:
    """Return the exit status, or None if not accepted. The step stops when this process ends."""
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.connect(address)
        connection.sendall(marshal.dumps((sys.argv[1:], dict(os.environ))))
        if not connection.recv(1):
            return None
    except OSError:
        return None
    status = connection.recv(1)
    return status[0] if status else 1


def _run_in_process() -> int:
    import gc

    parent, began_ns = os.getppid(), time.time_ns()
    gc.set_threshold(100_000)  # importing a library would otherwise collect hundreds of times
    from snakedoop.steps.step_process import run_step  # only now, so that `began_ns` comes first

    def await_parent_exit() -> None:
        while parent == 1 or os.getppid() == parent:
            time.sleep(0.2)

    try:
        return run_step(sys.argv[1:], began_ns, began_ns, await_parent_exit)
    finally:
        gc.freeze()  # or Python would collect every library's objects on its way out


def main() -> int:
    try:
        address = os.environ.pop(SERVER_VARIABLE, None)
        status = _run_on_server(address) if address else None
        return _run_in_process() if status is None else status
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
