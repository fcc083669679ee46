"""A fault of the machine is named as such, and leaves nothing behind for long."""

import os
import signal
import subprocess
import sys
import tempfile

import pytest

from harness import CHECKOUT
from snakedoop.build.compile import make_jar
from snakedoop.build.image import image_on
from snakedoop.engines import container
from snakedoop.engines.local import Local
from snakedoop.errors import MachineError
from snakedoop.model.jar import JarRecipe
from snakedoop.processes.workspace import Jdk
from snakedoop.temporary import private_folder, remove_abandoned_folders

# As Ubuntu's snap answers, whose AppArmor profile refuses the option.
SNAP_DOCKER = """case "$*" in *no-new-privileges*)
  echo "exec /sbin/docker-init: operation not permitted" >&2; exit 255;;
esac"""
KILLED_WITH_FOLDERS = """
import os, signal
from snakedoop import scratch, temporary
with temporary.private_folder(), scratch.scratch_folder():
    os.kill(os.getpid(), signal.SIGKILL)
"""


def script(file, text):
    file.write_text(f"#!/bin/sh\n{text}\n")
    file.chmod(0o755)
    return str(file)


def test_a_javac_that_is_killed_is_no_compile_error(here):
    script(here / "javac", "kill -9 $$")
    script(here / "java", "exit 1")
    (here / "A.java").write_text("class A {}")
    with pytest.raises(MachineError, match=r"javac ended early.* It was killed"):
        make_jar(Local(Jdk(str(here), 17)), JarRecipe([here / "A.java"]), [], here / "a.jar")


def test_docker_from_a_snap_is_named_as_the_cause(here):
    with pytest.raises(MachineError, match=r"docker-init.*snap never can\. Install Docker's own"):
        container.require_runnable(script(here / "docker", SNAP_DOCKER), image_on("debian"))


def test_the_folders_of_a_killed_process_go_and_no_others(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (theirs := tmp_path / "snakedoop-notes").mkdir()
    environment = os.environ | {"TMPDIR": str(tmp_path), "PYTHONPATH": str(CHECKOUT / "scripts")}
    killed = subprocess.run([sys.executable, "-B", "-c", KILLED_WITH_FOLDERS], env=environment)
    assert (killed.returncode, len([*tmp_path.iterdir()])) == (-signal.SIGKILL, 3)
    with private_folder() as in_use:
        remove_abandoned_folders()
        assert {*tmp_path.iterdir()} == {theirs, in_use}
