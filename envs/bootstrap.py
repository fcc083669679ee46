"""Install a lock file from this folder into .venv. `./run` calls this when .venv is out of date."""

import compileall
import fcntl
import re
import shutil
import subprocess
import sys
from pathlib import Path

ENVS = Path(__file__).resolve().parent
VENV = ENVS.parent / ".venv"
OWNER_MARKER = VENV / "made-by-snakedoop"  # .venv is cleared only if we created it


def run_for_error(*command: str | Path) -> str | None:
    """Return the command's output if it fails. Print nothing, so `./run --dag | dot` works."""
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return (done.stdout + done.stderr).strip() if done.returncode else None


def explain_pip_failure(output: str) -> str:
    if unbuilt := re.search(r"Failed (?:to build|building wheel for) '?([\w.-]+)", output):
        version = "{}.{}".format(*sys.version_info)
        return (
            f"{unbuilt[1]} has no wheel for Python {version} here, and could not be compiled."
            " Install Python 3.13, or a C compiler and Python's headers, and run again."
        )
    if re.search(r"ConnectionError|ConnectTimeout|ProxyError|Name or service not known", output):
        return "the package index cannot be reached. The first run needs the network."
    return next(iter(re.findall(r"(?m)^ERROR: (.*)", output)), "pip's words are above.")


def make_environment() -> None:
    VENV.mkdir(exist_ok=True)
    OWNER_MARKER.touch()
    output = run_for_error(sys.executable, "-m", "venv", "--clear", VENV)
    OWNER_MARKER.touch()  # again, since --clear removes it
    if output:
        sys.exit(f"{output}\nCould not make .venv. On Debian and Ubuntu, install python3-venv.")


def install(lock: Path) -> None:
    python, installed = VENV / "bin/python", VENV / lock.name
    if python.exists() and installed.exists() and installed.read_bytes() == lock.read_bytes():
        return  # another ./run installed it while this one waited for the lock
    print(f"Installing envs/{lock.name} into .venv. This is done once.", file=sys.stderr)
    has_packages = any(VENV.glob("requirements*.txt"))
    if any(VENV.glob("*")) and not (has_packages or OWNER_MARKER.exists()):
        sys.exit(f"{VENV} was not made by ./run, which needs that name. Move it elsewhere.")
    # If no install ever finished, the environment may belong to an unsuitable Python.
    if not (python.exists() and (VENV / "bin/pip").exists() and has_packages):
        make_environment()
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    if (output := run_for_error(python, *pip, "-r", lock)) is not None:
        sys.exit(f"{output}\nCould not install the packages: {explain_pip_failure(output)}")
    # Runs write no bytecode into the checkout, so compile it once here.
    compileall.compile_dir(ENVS.parent / "scripts", quiet=2)
    shutil.copyfile(lock, installed)


if __name__ == "__main__":
    try:
        with VENV.with_name(".venv.lock").open("a") as lock_file:
            fcntl.flock(lock_file, fcntl.LOCK_EX)
            install(ENVS / sys.argv[1])
    except OSError as error:
        sys.exit(
            f"Could not write {VENV}: {error.strerror or error}. The first ./run installs its"
            " libraries there. Use a clone that you can write to, or `pip install` this one."
        )
