"""Installs one of the locks beside this file into .venv. `./run` calls it when that is due."""

import compileall
import fcntl
import shutil
import subprocess
import sys
from pathlib import Path

ENVS = Path(__file__).resolve().parent
VENV = ENVS.parent / ".venv"


def attempt(purpose: str, *command: str | Path) -> None:
    # Standard output stays clean, for `./run --dag | dot`.
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode != 0:
        sys.exit(f"Could not {purpose}.")


def install(lock: Path) -> None:
    python, installed = VENV / "bin/python", VENV / lock.name
    if python.exists() and installed.exists() and installed.read_bytes() == lock.read_bytes():
        return  # another ./run did it while this one waited
    print(f"Installing envs/{lock.name} into .venv. This is done once.", file=sys.stderr)
    if not python.exists() or not (VENV / "bin/pip").exists():
        purpose = "make .venv (on Debian and Ubuntu, install python3-venv)"
        attempt(purpose, sys.executable, "-m", "venv", "--clear", VENV)
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    attempt("install the packages (the first run needs the network)", python, *pip, "-r", lock)
    # Runs write no bytecode into the checkout, so it is made here.
    compileall.compile_dir(ENVS.parent / "scripts", quiet=2)
    shutil.copyfile(lock, installed)


if __name__ == "__main__":
    with VENV.with_name(".venv.lock").open("a") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        install(ENVS / sys.argv[1])
