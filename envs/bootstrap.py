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
BEGUN = VENV / "made-by-snakedoop"  # so that no environment of the user's is emptied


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


def make_environment() -> None:
    VENV.mkdir(exist_ok=True)
    BEGUN.touch()
    said = attempt(sys.executable, "-m", "venv", "--clear", VENV)
    BEGUN.touch()  # again, since --clear removes it
    if said:
        sys.exit(f"{said}\nCould not make .venv. On Debian and Ubuntu, install python3-venv.")


def install(lock: Path) -> None:
    python, installed = VENV / "bin/python", VENV / lock.name
    if python.exists() and installed.exists() and installed.read_bytes() == lock.read_bytes():
        return  # another ./run did it while this one waited
    print(f"Installing envs/{lock.name} into .venv. This is done once.", file=sys.stderr)
    filled = any(VENV.glob("requirements*.txt"))
    if any(VENV.glob("*")) and not (filled or BEGUN.exists()):
        sys.exit(f"{VENV} was not made by ./run, which needs that name. Move it elsewhere.")
    # One that was never filled may be of a Python that is no use.
    if not (python.exists() and (VENV / "bin/pip").exists() and filled):
        make_environment()
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    if (said := attempt(python, *pip, "-r", lock)) is not None:
        sys.exit(f"{said}\nCould not install the packages: {pips_cause(said)}")
    # Runs write no bytecode into the checkout, so it is made here.
    compileall.compile_dir(ENVS.parent / "scripts", quiet=2)
    shutil.copyfile(lock, installed)


if __name__ == "__main__":
    try:
        with VENV.with_name(".venv.lock").open("a") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            install(ENVS / sys.argv[1])
    except OSError as error:
        sys.exit(
            f"Could not write {VENV}: {error.strerror or error}. The first ./run installs its"
            " libraries there. Use a clone that you can write to, or `pip install` this one."
        )
