"""Where a job's input and output lie while it runs. Here, in its workspace."""

from collections.abc import Sequence
from pathlib import Path

from snakedoop.model.inputs import Input
from snakedoop.processes.workspace import Workspace


class LocalStorage:
    def __init__(self, space: Workspace) -> None:
        self.space = space

    def stage(self, inputs: Sequence[Input]) -> tuple[list[str], str]:
        """Returns the paths of the inputs and of the output, as the job is to be given them."""
        (self.space.folder / "input").mkdir()
        for given in inputs:
            self.place(given, self.space.folder / "input" / given.file.name)
        return [f"input/{given.file.name}" for given in inputs], "output"

    def place(self, given: Input, target: Path) -> None:
        target.symlink_to(given.file.resolve())

    def fetch(self) -> Path:
        return self.space.receive("output")

    def keep(self) -> None:
        """Leave the output where it is, and nothing else."""
        raise NotImplementedError

    def diagnosis(self, applications: list[str]) -> str:
        """More on a failure than the program printed."""
        return ""

    def abandon(self) -> None:
        """Stop whatever of the job lives on without its client."""
