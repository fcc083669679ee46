"""Installs one of the locks beside this file into .venv. `./run` calls it when that is due."""

import compileall
import fcntl
import re
import shutil
import subprocess
import sys
from pathlib import Path

ENVS = Path(__file__).resolve().parent
VENV = ENVS.parent / ".venv"


def attempt(*command: str | Path) -> str | None:
    """What it said, if it failed. Standard output stays clean, for `./run --dag | dot`."""
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return (done.stdout + done.stderr).strip() if done.returncode else None


def pips_cause(said: str) -> str:
    if unbuilt := re.search(r"Failed (?:to build|building wheel for) '?([\w.-]+)", said):
        version = "{}.{}".format(*sys.version_info)
        return (
            f"{unbuilt[1]} has no wheel for Python {version} here, and could not be compiled."
            " Install Python 3.13, or a C compiler and Python's headers, and run again."
        )
    if re.search(r"ConnectionError|ConnectTimeout|ProxyError|Name or service not known", said):
        return "the package index cannot be reached. The first run needs the network."
    return next(iter(re.findall(r"(?m)^ERROR: (.*)", said)), "pip's words are above.")


def install(lock: Path) -> None:
    python, installed = VENV / "bin/python", VENV / lock.name
    if python.exists() and installed.exists() and installed.read_bytes() == lock.read_bytes():
        return  # another ./run did it while this one waited
    print(f"Installing envs/{lock.name} into .venv. This is done once.", file=sys.stderr)
    # One that was never filled may be of a Python that is no use.
    usable = python.exists() and (VENV / "bin/pip").exists() and any(VENV.glob("requirements*"))
    if not usable and (said := attempt(sys.executable, "-m", "venv", "--clear", VENV)):
        sys.exit(f"{said}\nCould not make .venv. On Debian and Ubuntu, install python3-venv.")
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    if (said := attempt(python, *pip, "-r", lock)) is not None:
        sys.exit(f"{said}\nCould not install the packages: {pips_cause(said)}")
    # Runs write no bytecode into the checkout, so it is made here.
    compileall.compile_dir(ENVS.parent / "scripts", quiet=2)
    shutil.copyfile(lock, installed)


if __name__ == "__main__":
    with VENV.with_name(".venv.lock").open("a") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        install(ENVS / sys.argv[1])
