"""The first `./run`: which Python it takes, and what it says when pip fails."""

import os
import shutil
import subprocess
import sys

import pytest

from harness import CHECKOUT

# It answers `./run`'s question as that version would, and says when it is the one taken.
PYTHON = """#!/bin/sh
[ "$1" = -c ] && exec {real} -c "import sys; sys.version_info = (3, {minor}, 0); $2"
echo 3.{minor} is taken
exit 1
"""
UNBUILDABLE = """\
from setuptools import Extension, setup
setup(name="needs-c", version="1", ext_modules=[Extension("c", ["c.c"])])
"""


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "envs").mkdir()
    for name in ("run", "envs/bootstrap.py"):
        shutil.copy(CHECKOUT / name, tmp_path / name)
    return tmp_path


def first_run(checkout, **environment):
    done = subprocess.run(
        [checkout / "run"], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 1
    return (done.stdout + done.stderr).splitlines()[-1]


def test_a_python_that_has_wheels_comes_before_a_newer_one(checkout):
    (folder := checkout / "bin").mkdir()
    (folder / "dirname").symlink_to(shutil.which("dirname"))
    for name, minor in (("python3", 14), ("python3.12", 12)):
        (folder / name).write_text(PYTHON.format(real=sys.executable, minor=minor))
        (folder / name).chmod(0o755)
    assert first_run(checkout, PATH=str(folder)) == "3.12 is taken"


@pytest.mark.slow
def test_a_package_that_does_not_compile_is_not_blamed_on_the_network(checkout):
    (checkout / "package").mkdir()
    (checkout / "package/setup.py").write_text(UNBUILDABLE)
    (checkout / "package/c.c").touch()
    (checkout / "envs/requirements.txt").write_text(str(checkout / "package"))
    said = first_run(checkout, CC="no-such-compiler")
    assert "needs-c has no wheel for Python 3." in said.replace("_", "-")
    assert "network" not in said


def test_a_clone_that_cannot_be_written_is_the_cause(checkout):
    (checkout / ".venv.lock").mkdir()  # which stops root too
    assert first_run(checkout).startswith(f"Could not write {checkout / '.venv'}: Is a directory.")


def test_an_environment_of_the_users_is_not_emptied(checkout):
    (checkout / "envs/requirements.txt").touch()
    (checkout / ".venv").mkdir()
    (checkout / ".venv/pyvenv.cfg").write_text("mine")
    assert ".venv was not made by ./run" in first_run(checkout)
    assert (checkout / ".venv/pyvenv.cfg").read_text() == "mine"
