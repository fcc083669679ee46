"""Locking, preparing and cleaning the working directory for one run."""

import fcntl
import os
import shutil
import time
from datetime import datetime
from pathlib import Path

from snakedoop import ownership
from snakedoop.engines import container
from snakedoop.errors import UserError
from snakedoop.files import replacing
from snakedoop.layout import LATEST_LOGS, LOGS, PIPELINE_LOG, SCRATCH, STATE, STEP_LOGS
from snakedoop.steps.step_process import STEPS_LOCK
from snakedoop.temporary import remove_abandoned_folders
from snakedoop.workflow.earlier_releases import adopt_files
from snakedoop.workflow.last_database import restore_database

_ORPHAN_TIMEOUT_SECONDS = 60


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def claim() -> None:
    """Lock the directory until this process ends, however it ends."""
    STATE.mkdir(parents=True, exist_ok=True)
    if not _try_lock(os.open(STATE / "run.lock", os.O_RDWR | os.O_CREAT, 0o666)):
        raise UserError("Another run is at work in this directory. Wait for it to end, or stop it.")
    if not await_steps():
        raise UserError("Steps of an earlier run are still at work in this directory.")
    adopt_files()
    ownership.forget_missing()


def await_steps() -> bool:
    """Wait for the steps of a stopped or killed run to exit. Return False on a timeout."""
    deadline = time.monotonic() + _ORPHAN_TIMEOUT_SECONDS
    with STEPS_LOCK.open("a") as steps:
        while not _try_lock(steps.fileno()):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
    return True


def tidy() -> None:
    """Remove what steps leave when they are killed, and the container."""
    container.remove_if_started()
    restore_database()
    remove_abandoned_folders()
    shutil.rmtree(SCRATCH, ignore_errors=True)
    ownership.forget_missing()


def require_room_for_logs() -> None:
    if not _is_a_copy_of_logs():
        ownership.require_no_foreign_files([LATEST_LOGS])


def _is_a_copy_of_logs() -> bool:
    """Return whether the latest-logs symlink has become a folder, as some copy tools make it."""
    return not LATEST_LOGS.is_symlink() and PIPELINE_LOG.is_file() and STEP_LOGS.is_dir()


def open_log_folder() -> Path:
    require_room_for_logs()
    if _is_a_copy_of_logs():
        LATEST_LOGS.rename(_unused_log_folder(LATEST_LOGS.stat().st_mtime))
    folder = _unused_log_folder(time.time())
    (folder / STEP_LOGS.name).mkdir(parents=True)
    with replacing(LATEST_LOGS) as link:
        link.symlink_to(folder.name)
    return folder


def _unused_log_folder(moment: float) -> Path:
    while (folder := LOGS / f"{datetime.fromtimestamp(moment):%Y%m%d_%H%M%S}").exists():
        moment += 1
    return folder
