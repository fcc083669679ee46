"""The first process of a sandbox: it copies files in and out, and reports on the limits.

It runs as a different user from the programs, so they can neither kill nor impersonate it. The
container ends with its standard input, however the process that started it has ended.
"""

import contextlib
import json
import os
import stat
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # in the container, messages.py is prepended to this file
    from snakedoop.worker_scripts.messages import read_message, write_message

CHUNK = 8 << 20


def _read_cgroup(*names: str) -> dict[str, str]:
    """Parse the first of these cgroup files (v2 or v1) that exists. A lone value has the key ''."""
    for name in names:
        with contextlib.suppress(OSError), open(f"/sys/fs/cgroup/{name}") as file:
            return dict(line.strip().rpartition(" ")[::2] for line in file)
    return {}


def _state() -> dict[str, str | None]:
    return {
        "most memory": _read_cgroup("memory.max", "memory/memory.limit_in_bytes").get(""),
        "most processes": _read_cgroup("pids.max", "pids/pids.max").get(""),
        "processes": _read_cgroup("pids.events", "pids/pids.events").get("max", "0"),
        "output": "0" if os.statvfs(".").f_bavail else "1",
        "memory": _read_cgroup("memory.events", "memory/memory.oom_control").get("oom_kill", "0"),
    }


def _listing(folder: str, max_files: int) -> list[tuple[str, int]] | None:
    """Return the folder's regular files and their sizes, stopping after `max_files` + 1."""
    if os.path.islink(folder) or not os.path.isdir(folder):
        return None
    found = []
    for parent, _, files in os.walk(folder):
        for path in (os.path.join(parent, name) for name in files):
            if stat.S_ISREG((status := os.lstat(path)).st_mode):
                found.append((path, status.st_size))
            if len(found) > max_files:
                return found
    return found


def _answer(action: str, path: str, number: int, content: bytes) -> bytes:
    if action == "make":
        os.makedirs(path, exist_ok=True)
    elif action == "append":
        with open(path, "ab") as file:
            file.write(content)
    elif action == "read":
        with open(path, "rb") as file:
            return os.pread(file.fileno(), CHUNK, number)
    else:
        return json.dumps(_listing(path, number) if action == "list" else _state()).encode()
    return b""


def main() -> None:
    os.umask(0)
    os.mkdir(sys.argv[1])
    os.chdir(sys.argv[1])
    while request := read_message(sys.stdin.buffer):
        action, path, number = json.loads(request["order"])
        answer = _answer(action, path, number, request["content"])
        write_message(sys.stdout.buffer, {"answer": answer})


if __name__ == "__main__":
    main()
