"""What the engines with HDFS and YARN share: their HDFS folder and their tuning."""

import re
import signal
import threading
import uuid
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, ClassVar

from snakedoop.engines.client_log import cause_in
from snakedoop.engines.hadoop import Hadoop, Tuning, Workload
from snakedoop.engines.storage import LocalStorage
from snakedoop.errors import UserError
from snakedoop.files import files_in, size_of, visible_files
from snakedoop.freshness import digests
from snakedoop.model.inputs import Input
from snakedoop.processes.running import ProcessResult
from snakedoop.processes.shared_work import exclusive_lock, once_per_run
from snakedoop.processes.workspace import SHORT_LIVED_JVM, Workspace, directory_id
from snakedoop.scratch import scratch_folder

QUICK_FAILOVER = {f"yarn.client.failover-sleep-{end}-ms": "200" for end in ("base", "max")}
_BYTES_PER_REDUCER = 1 << 30


class Yarn(Hadoop, frozen=True):
    has_hdfs: ClassVar[bool] = True

    def await_cluster(self, hdfs: "Hdfs") -> None:
        """Wait until the cluster is usable, or raise UserError with the reason."""
        raise NotImplementedError

    def hdfs(self, space: Workspace, classpath: list[str]) -> "Hdfs":
        hdfs = Hdfs(space, classpath)
        once_per_run("cluster", lambda: self.await_cluster(hdfs))
        return hdfs

    def storage(self, space: Workspace, classpath: list[str], label: str) -> LocalStorage:
        return HdfsStorage(self.hdfs(space, classpath), label)

    def tuning(self, work: Workload) -> Tuning:
        properties: dict[str, object] = {
            "mapreduce.framework.name": "yarn",
            "snakedoop.application.tag": application_tag(work.label),
            **QUICK_FAILOVER,
            "mapreduce.client.completion.pollinterval": 500,
            "mapreduce.client.progressmonitor.pollinterval": 500,
        }
        if work.fit_reducers:
            properties["mapreduce.job.reduces"] = min(
                100, 1 + work.input_bytes // _BYTES_PER_REDUCER
            )
        return Tuning(properties)


def hdfs_name(given: Input) -> str:
    """Return the input's HDFS path. It includes a checksum, so an existing file is up to date."""
    folder = f"input/{_plain(given.dataset)}/{given.table.name}"
    if not given.file.is_dir():
        return f"{folder}/{digests.sha256(given.file)[:20]}/{given.file.name}"
    listing = [(name, digests.sha256(file)) for name, file in files_in(given.file).items()]
    return f"{folder}.files/{digests.of_text(repr(listing))[:20]}/{given.file.name}"


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9_]", lambda found: f"-{ord(found[0]):x}-", name) or "-"


def own_hdfs_folder() -> str:
    """Return this working directory's folder, relative to the user's HDFS home."""
    return f"snakedoop/{directory_id()}"


class Hdfs:
    """Operations on this working directory's HDFS folder, through the Java ClusterTool."""

    def __init__(self, space: Workspace, classpath: list[str]) -> None:
        self.space = space
        self.place = own_hdfs_folder()
        self._tool = [*space.launch("ClusterTool", classpath, SHORT_LIVED_JVM), self.place]

    def ask(
        self, *argv: str, stdin: IO[bytes] | None = None, timeout: float | None = None
    ) -> ProcessResult:
        return self.space.run([*self._tool, *argv], stdin=stdin, timeout=timeout)

    def upload(self, given: Input) -> None:
        self.put(given.file, hdfs_name(given))

    def put(self, source: Path, name: str) -> None:
        """Upload to `name`, of the form .../VERSION/FILE, and remove the other versions."""
        with (
            exclusive_lock(f"upload.{digests.of_text(name.rsplit('/', 2)[0])}"),
            _zipped(source) if source.is_dir() else source.open("rb") as file,
        ):
            command = "unzip" if source.is_dir() else "put"
            put = self.ask(command, name, str(size_of(source)), stdin=file)
        required(put, f"put {source} into HDFS")

    def prepare(self, tag: str, folder: str, *names_and_sizes: str) -> str:
        """Clear any earlier attempt. The returned text names each listed file that is missing."""
        return required(self.ask("prepare", tag, folder, *names_and_sizes), "use HDFS")

    def clear(self, tag: str, folder: str) -> None:
        with _uninterrupted():
            self.ask("prepare", tag, folder, timeout=30)


@contextmanager
def _zipped(folder: Path) -> Iterator[IO[bytes]]:
    """Yield the folder as a zip stream, so that one JVM uploads all of its files."""
    with scratch_folder() as scratch:
        with zipfile.ZipFile(scratch / "zip", "w", strict_timestamps=False) as archive:
            for file in visible_files(folder):
                archive.write(file, file.relative_to(folder))
        with (scratch / "zip").open("rb") as stream:
            yield stream


def required(finished: ProcessResult, purpose: str) -> str:
    if finished.status != 0:
        raise UserError(f"Could not {purpose}: {cause_in(finished.output)}")
    return finished.output


def home_uri_in(answer: str) -> str:
    """Return our folder's full URI from ClusterTool's output. A relative path is ambiguous."""
    return str(re.findall(r"(?m)^Place: (.*)", answer)[0])


def application_tag(label: str) -> str:
    return f"snakedoop-{directory_id()}-{digests.of_text(label)[:16]}"


def folder_for(label: str) -> str:
    dataset, _, job = label.rpartition("/")
    return f"output/{_plain(dataset)}/{job}"


class HdfsStorage(LocalStorage):
    def __init__(self, hdfs: Hdfs, label: str) -> None:
        super().__init__(hdfs.space)
        self._hdfs = hdfs
        self._tag = application_tag(label)
        self._folder = folder_for(label)
        self._attempt = uuid.uuid4().hex  # the tasks of a killed run may still be writing

    def stage(self, inputs: Sequence[Input]) -> tuple[list[str], str]:
        sizes = [arg for given in inputs for arg in (hdfs_name(given), str(given.bytes))]
        prepared = self._hdfs.prepare(self._tag, self._folder, *sizes)
        for given in inputs:
            if f"Lost: {hdfs_name(given)}\n" in prepared:
                self._hdfs.upload(given)
        place = home_uri_in(prepared)
        staged = [f"{place}/{hdfs_name(given)}" for given in inputs]
        return staged, f"{place}/{self._folder}/{self._attempt}"

    def fetch(self) -> Path:
        required(self._hdfs.ask("fetch", self._folder, self._attempt), "fetch the output from HDFS")
        return super().fetch()

    def keep(self) -> None:
        required(self._hdfs.ask("keep", self._folder, self._attempt), "use HDFS")

    def diagnosis(self, applications: list[str]) -> str:
        if not applications:
            return ""
        return self._hdfs.ask("explain", self._tag, applications[-1], timeout=30).output

    def abandon(self) -> None:
        with _uninterrupted():  # a second Ctrl-C must not leave the job running
            self._hdfs.ask("kill", self._tag, timeout=30)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    main = threading.current_thread() is threading.main_thread()  # only it gets signals
    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if main else ()
    handlers = {stop: signal.signal(stop, signal.SIG_IGN) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
