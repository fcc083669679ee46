"""Staging a job's input and output in its workspace. `yarn.HdfsStorage` uses HDFS instead."""

from collections.abc import Sequence
from pathlib import Path

from snakedoop.model.inputs import Input
from snakedoop.processes.workspace import Workspace


class LocalStorage:
    def __init__(self, space: Workspace) -> None:
        self.space = space

    def stage(self, inputs: Sequence[Input]) -> tuple[list[str], str]:
        """Stage the inputs, and return the input paths and the output path to give the job."""
        (self.space.folder / "input").mkdir()
        for given in inputs:
            self.place(given, self.space.folder / "input" / given.file.name)
        return [f"input/{given.file.name}" for given in inputs], "output"

    def place(self, given: Input, target: Path) -> None:
        target.symlink_to(given.file.resolve())

    def fetch(self) -> Path:
        return self.space.receive("output")

    def keep(self) -> None:
        """Leave this attempt's output in the storage, and remove that of other attempts."""
        raise NotImplementedError

    def diagnosis(self, applications: list[str]) -> str:
        """Return details of a failure that the program did not print."""
        return ""

    def abandon(self) -> None:
        """Stop any part of the job that outlives its client."""
