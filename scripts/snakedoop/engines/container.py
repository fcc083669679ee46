"""The container engine: HDFS and YARN in one container, started on need and removed afterwards."""

import contextlib
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from snakedoop import logs, scratch
from snakedoop.build.image import Image, ensure_built
from snakedoop.engines.yarn import Hdfs, Yarn
from snakedoop.errors import MachineError, UserError
from snakedoop.files import write_text
from snakedoop.processes.running import run_logged
from snakedoop.processes.shared_work import forget, once_per_run
from snakedoop.processes.workspace import Jdk, Workspace, directory_id
from snakedoop.temporary import private_folder

HARDENED = (
    *("--init", "--stop-timeout", "0"),
    *("--cap-drop", "ALL", "--security-opt", "no-new-privileges"),
)
_WEB_PORTS = {"NameNode": 9870, "ResourceManager": 8088}


class Container(Yarn, frozen=True):
    name: ClassVar[str] = "container"
    reads_uris: ClassVar[bool] = False  # it has no network, and none of this machine's files
    runtime: str  # docker or podman
    image: Image
    publish_ui: bool = False

    @property
    def has_hadoop_classpath(self) -> bool:
        return True

    @contextlib.contextmanager
    def workspace(self) -> Iterator[Workspace]:
        once_per_run("container", lambda: _start(self.runtime, self.image, self.publish_ui))
        with private_folder() as folder:
            yield _InContainer(folder, self.runtime)

    def await_cluster(self, hdfs: Hdfs) -> None:
        hdfs.space.run(["await-cluster"]).required("start HDFS and YARN in the container")


def container_name() -> str:
    """Return the container's name. A library call has its own, and never removes a workflow's."""
    return scratch.session_name() or f"snakedoop-{directory_id()}"


def _marker_file() -> Path:
    """Return the marker file that names the runtime while a container may need removing."""
    return scratch.root() / "container"


def require_runnable(runtime: str, image: Image) -> None:
    """Run a test container in the foreground, since a detached one dies without an error."""
    ensure_built(runtime, image)  # it may have been pruned since its receipt was written
    probe = run_logged([runtime, "run", "--rm", "--network", "none", *HARDENED, image.tag, "true"])
    if probe.status != 0 and (refusal := re.search("exec .*operation not permitted", probe.output)):
        raise MachineError(
            f"{runtime} cannot start a container with `no-new-privileges` ({refusal[0]})."
            " Docker from Ubuntu's snap never can. Install Docker's own package, or install Podman"
            " and set `container: {runtime: podman}`."
        )
    probe.required("start a container")


def _start(runtime: str, image: Image, publish_ui: bool) -> None:
    require_runnable(runtime, image)
    logs.progress.info("starting HDFS and YARN in the container")
    write_text(_marker_file(), runtime)
    scratch.at_session_end(remove_if_started)
    name = container_name()
    subprocess.run([runtime, "rm", "--force", name], capture_output=True, check=False)
    options = ["--detach", "--rm", *HARDENED, "--name", name, "--hostname", "localhost"]
    if publish_ui:
        options += ["--env", "PUBLISH_UI=1"]
        options += [f"--publish=127.0.0.1::{port}" for port in _WEB_PORTS.values()]
    else:
        options += ["--network", "none"]
    run_logged([runtime, "run", *options, image.tag]).required("start the container")
    for page, port in _WEB_PORTS.items() if publish_ui else ():
        address = run_logged([runtime, "port", name, str(port)]).required("find a published port")
        # Take the last word, since Podman's `docker` wrapper prints a notice first.
        logs.notices.info(f"{page}: http://{address.split()[-1]}/")


def remove_if_started() -> None:
    if (marker := _marker_file()).exists():
        command = [marker.read_text(encoding="utf-8"), "rm", "--force", container_name()]
        with contextlib.suppress(FileNotFoundError):
            # In a session of its own, so that a second Ctrl-C does not leave the container behind.
            subprocess.run(command, capture_output=True, check=False, start_new_session=True)
        marker.unlink()
        forget("container", "cluster")


class _InContainer(Workspace):
    """A workspace in the container. Files are copied by tar, so the user stays their owner."""

    hadoop = "hadoop"
    python = ("python3",)

    def __init__(self, folder: Path, runtime: str) -> None:
        super().__init__(folder, Jdk())
        self._runtime = runtime

    @property
    def visible_path(self) -> str:
        return f"/home/hadoop/{self.folder.name}"

    def send(self) -> None:
        with tempfile.TemporaryFile() as archive:
            with tarfile.open(fileobj=archive, mode="w") as tar:
                tar.add(self.folder.resolve(), self.folder.name)
            archive.seek(0)
            unpack = self._exec(["tar", "-x", "-C", "/home/hadoop"], with_input=True)
            run_logged(unpack, stdin=archive).required("copy files into the container")

    def receive(self, name: str) -> Path:
        pack = self._exec(["tar", "-c", "--ignore-failed-read", "-C", self.visible_path, name])
        with subprocess.Popen(pack, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL) as packer:
            with tarfile.open(fileobj=packer.stdout, mode="r|") as tar:
                for member in tar:
                    # What a job leaves is not trusted: plain files only, and only below `name`.
                    parts = Path(member.name).parts
                    if member.isfile() and parts[0] == name and ".." not in parts:
                        self._unpack(tar, member)
            packer.communicate()
        if packer.returncode != 0:
            raise UserError(f"Could not copy {name} out of the container.")
        return self.folder / name

    def _unpack(self, tar: tarfile.TarFile, member: tarfile.TarInfo) -> None:
        target, content = self.folder / member.name, tar.extractfile(member)
        assert content is not None
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            shutil.copyfileobj(content, file)

    def _wrap_command(self, command: Sequence[str], with_input: bool) -> Sequence[str]:
        return self._exec(["env", "-C", self.visible_path, *command], with_input)

    def _exec(self, command: Sequence[str], with_input: bool = False) -> list[str]:
        interactive = ["--interactive"] if with_input else []
        return [self._runtime, "exec", *interactive, container_name(), *command]
