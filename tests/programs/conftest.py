import contextlib
from pathlib import Path

import pytest

from proving import NOTES, write_files
from snakedoop.build.compile import make_jar, make_launcher
from snakedoop.build.toolchain import find_toolchain
from snakedoop.config.job_folders import load_job
from snakedoop.engines.choice import choose
from snakedoop.engines.running import run
from snakedoop.engines.submit import Compiled
from snakedoop.errors import UserError
from snakedoop.hadoop_files import data_files
from snakedoop.hub.publish.own_files import write_lines_table
from snakedoop.model.budget import Budget
from snakedoop.model.config import Config
from snakedoop.model.inputs import Input
from snakedoop.model.schedule import Schedule
from snakedoop.proof.judge import judge
from snakedoop.proof.oracle import answer
from snakedoop.trials.search import run_trials
from snakedoop.trials.worker import warmed


class Local:
    """Proves job folders that read the `files` input `notes`, on the local engine."""

    def __init__(self, launcher):
        self.engine, self.launcher = choose(Config(engine="local"))[0], launcher
        self.classpath = find_toolchain(self.engine).classpath
        make_launcher(self.engine, self.classpath, launcher)

    def _ready(self, folder, notes):
        job, jar = load_job(folder), Path("job.jar").absolute()
        make_jar(self.engine, job.program.recipe(), self.classpath, jar)
        given = Input(job.task.inputs[0], Path("notes.csv"))
        write_lines_table(data_files(write_files(given.folder, notes)), given.file)
        program = Compiled(self.engine, job.program.call(), jar, self.launcher, self.classpath)
        return job, program, [given]

    def verdict(self, folder, notes=NOTES):
        job, program, inputs = self._ready(folder, notes)
        output = run(program, inputs, job.schedule(Schedule()), Path("output"))
        return judge(job.task, answer(job.task, inputs, Path("expected.csv")), output)

    def failure(self, folder):
        with pytest.raises(UserError) as caught:
            self.verdict(folder)
        return str(caught.value)

    def trials(self, folder, notes=NOTES, minutes=None):
        job, program, inputs = self._ready(folder, notes)
        with warmed(program, inputs, job.schedule(Schedule()), Budget()) as warm:
            return run_trials(warm, job.task, inputs, Budget(minutes=minutes))


@pytest.fixture(scope="session")
def local(tmp_path_factory):
    with contextlib.chdir(folder := tmp_path_factory.mktemp("launcher")):
        return Local(folder / "launcher.jar")
