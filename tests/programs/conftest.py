from contextlib import contextmanager
from pathlib import Path

import pytest

from proving import NOTES, engine_named, input_of, proven, write_files
from snakedoop.build.toolchain import find_toolchain
from snakedoop.config.job_folders import load_job
from snakedoop.errors import UserError
from snakedoop.model.budget import Budget
from snakedoop.model.settings import ProofSettings, RunSettings
from snakedoop.proving import try_schedules


class Local:
    """Proves job folders that read the `files` input `notes`, on the local engine."""

    @property
    def engine(self):
        return engine_named("local")

    @property
    def classpath(self):
        return find_toolchain(self.engine).classpath

    def verdict(self, folder, trials=False, notes=NOTES):
        write_files(Path("notes.files"), notes)
        return proven(folder, "local", trials=trials)

    def failure(self, folder):
        """Return the one error of a program that does not build, or that crashes."""
        try:
            (error,) = self.verdict(folder).errors
        except UserError as refusal:
            return str(refusal)
        return error

    @contextmanager
    def built(self, folder, notes=NOTES):
        job = load_job(folder)
        write_files(Path("notes.files"), notes)
        with job.program.built(self.engine) as program:
            yield job.task, program, [input_of(table) for table in job.task.inputs]

    def run(self, folder):
        """Run it once, into the folder `output`."""
        with self.built(folder) as (_, program, inputs):
            return program.run(inputs, RunSettings(), Path("output"))

    def trials(self, folder, notes=NOTES, minutes=None):
        """Run its trials, with no plain run."""
        with self.built(folder, notes) as (task, program, inputs):
            settings = ProofSettings(self.engine, budget=Budget(minutes=minutes))
            return try_schedules(task, program, inputs, settings)[0]


@pytest.fixture
def local():
    return Local()
