"""A step's process: its log, its shared lock, its signal handling, and its cause of failure."""

import fcntl
import os
import signal
import threading
import traceback
from collections.abc import Callable

from snakedoop import scratch
from snakedoop.errors import UserError
from snakedoop.freshness import digests
from snakedoop.layout import DIGESTS, SCRATCH, STATE
from snakedoop.model.budget import Budget
from snakedoop.steps.kinds import cause_file, log_file
from snakedoop.steps.perform import perform
from snakedoop.steps.pipeline import Pipeline
from snakedoop.steps.step_log import take_over_output

STEPS_LOCK = STATE / "steps.lock"
STOPPED = "The run was stopped. The same command takes it up where it left off."


def use_run_state() -> None:
    """Share the scratch folder and the digest cache with the run's other processes."""
    scratch.use(SCRATCH)
    digests.remember_in(DIGESTS)


def _stop_at_a_signal_or_after(awaited: Callable[[], object]) -> None:
    signalled = threading.Event()

    def interrupt(number: int, frame: object) -> None:
        signalled.set()
        raise KeyboardInterrupt

    def watch() -> None:
        awaited()
        if not signalled.is_set():  # a second signal would interrupt the cleanup
            os.kill(os.getpid(), signal.SIGTERM)

    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, interrupt)
    threading.Thread(target=watch, daemon=True).start()


def run_step(
    arguments: list[str], code_read_ns: int, began_ns: int, await_callers_end: Callable[[], object]
) -> int:
    """Run a step and return its exit status. Stop if the caller ends, even by `kill -9`."""
    name, threads, megabytes = arguments
    _stop_at_a_signal_or_after(await_callers_end)
    log = take_over_output(name, log_file(name))
    fcntl.flock(os.open(STEPS_LOCK, os.O_RDWR | os.O_CREAT, 0o666), fcntl.LOCK_SH)
    use_run_state()
    cause_file(name).unlink(missing_ok=True)  # from an earlier try, under --retries
    try:
        perform(
            Pipeline.saved(), name, Budget(int(threads), int(megabytes)), code_read_ns, began_ns
        )
    except UserError as error:
        cause = str(error)
    except KeyboardInterrupt:
        cause = STOPPED
    except Exception as error:
        log.write(traceback.format_exc())
        first_line = str(error).partition("\n")[0]
        cause = f"{type(error).__name__}: {first_line} (more is in {log_file(name)})"
    else:
        log.write("")  # applies the size cap to direct writes to stdout and stderr
        return 0
    log.write(f"{cause}\n")
    cause_file(name).write_text(cause, encoding="utf-8", errors="backslashreplace")
    return 1
