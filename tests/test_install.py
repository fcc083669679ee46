"""`pip install`, of a wheel and of a git URL, gives a command that works in an empty folder."""

import os
import shutil
import subprocess
import sys

import pytest

from harness import ATTENDANCE, CHECKOUT, TIME_SLOTS, copy_of_checkout, read_rows
from snakedoop import __version__

pytestmark = pytest.mark.slow


def call(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def installed_files(venv):
    files = next(venv.glob("lib/*/site-packages/snakedoop")).rglob("*")
    return {file: file.read_bytes() for file in files if file.is_file() and file.suffix != ".pyc"}


def use(venv, folder):
    """The whole workflow, Java included, and nothing written into the install."""
    folder.mkdir()
    command = venv / "bin/snakedoop"
    package = next(venv.glob("lib/*/site-packages/snakedoop"))
    call(venv / "bin/python", "-m", "compileall", "-q", package, cwd=folder)  # as pip would
    installed = {file: file.stat().st_mtime_ns for file in package.rglob("*")}
    assert call(command, "--version", cwd=folder) == f"snakedoop {__version__}\n"
    assert "new-job" in call(command, "--help", cwd=folder)
    call(command, "init", cwd=folder)
    call(command, "new-job", "totals", cwd=folder)
    (folder / "clock.csv").write_text(ATTENDANCE)
    (folder / "csv.py").write_text("raise SystemExit('a file of the user was imported')")
    dataset = "datasets={mine: {attendance: clock.csv, trips: totals/trips.csv}}"
    call(command, "--config", "engine=local", "job_folders=[totals]", dataset, cwd=folder)
    assert read_rows(folder / "results/tables/mine/time_slots.csv") == TIME_SLOTS
    assert {file: file.stat().st_mtime_ns for file in package.rglob("*")} == installed


def test_both_installs(tmp_path):
    source, venv = copy_of_checkout(tmp_path / "source"), tmp_path / "venv"
    for name in ("pyproject.toml", "README.md", "LICENSE", "config.schema.json", ".gitignore"):
        shutil.copy(CHECKOUT / name, source)
    call("git", "init", cwd=source)
    call("git", "add", ".", cwd=source)
    call("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Test", cwd=source)
    call(sys.executable, "-m", "build", "--outdir", tmp_path, cwd=source)
    call(sys.executable, "-m", "venv", venv, cwd=tmp_path)
    pip = [venv / "bin/pip", "install", "--constraint", CHECKOUT / "envs/requirements.txt"]

    call(*pip, "--no-compile", next(tmp_path.glob("*.whl")), cwd=tmp_path)
    use(venv, tmp_path / "from wheel")
    assert (
        (tmp_path / "from wheel/results/data_quality_report.pdf").read_bytes().startswith(b"%PDF")
    )

    from_wheel = installed_files(venv)
    call(venv / "bin/pip", "uninstall", "--yes", "snakedoop", cwd=tmp_path)
    call(*pip, f"git+{source.as_uri()}", cwd=tmp_path)
    assert installed_files(venv) == from_wheel
    assert call(venv / "bin/snakedoop", "--version", cwd=tmp_path) == f"snakedoop {__version__}\n"
