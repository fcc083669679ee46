"""`run` and `judge` need no Snakemake, and a built-in job is an ordinary job folder."""

import shutil

import pytest

from harness import ATTENDANCE, CHECKOUT, TIME_SLOTS, edit
from snakedoop.config.job_folders import load_job
from snakedoop.engines.choice import choose
from snakedoop.engines.running import built, run
from snakedoop.model.config import Config
from snakedoop.model.inputs import Input
from snakedoop.model.schedule import Schedule
from snakedoop.proof.judge import judge
from snakedoop.proof.oracle import answer
from snakedoop.starters import write_job


@pytest.mark.parametrize("engine", ["simulator", "local"])
def test_one_task_judges_many_runs_of_many_programs(here, capfd, engine):
    for name in ("right", "wrong"):
        write_job(here, name, python=True)
    edit(here / "wrong/job.py", "sum(minutes)", "max(minutes)")
    task = load_job(here / "right").task
    inputs = [Input(task.inputs[0], here / "right/trips.csv")]
    expected = answer(task, inputs, here / "out/expected.csv")

    verdicts = {}
    for name in ("right", "wrong"):
        with built(load_job(here / name).program, choose(Config(engine=engine))[0]) as program:
            for reducers in (1, 3):
                output = run(program, inputs, Schedule(reducers), here / f"out/{name}{reducers}")
                assert len(list(output.folder.glob("part-*"))) == reducers
                verdicts[name, reducers] = judge(task, expected, output).errors
    wrong = ["carrier=AA: total_minutes is 45, expected 75"]
    assert list(verdicts.values()) == [[], [], wrong, wrong]
    assert sorted(path.name for path in here.iterdir()) == ["out", "right", "wrong"]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("engine", ["simulator", "local"])
def test_a_copy_of_a_built_in_job_works_as_the_users_own(project, engine):
    shutil.copytree(CHECKOUT / "scripts/snakedoop/examples/time_slots", project / "shifts")
    jobs = {"shifts": {"slots": [{"name": "All", "from": "00:00"}]}}
    project.supply(engine, {"job_folders": ["shifts"], "jobs": jobs}, attendance=ATTENDANCE)
    assert "answers.shifts" in project.passes("validate", "results/tables/exact/shifts.csv").steps
    assert project.table("shifts") == [["All", "5", "3", "1"], TIME_SLOTS[-1]]
    assert project.table("time_slots") == TIME_SLOTS


@pytest.mark.parametrize("engine", ["simulator", "local"])
def test_settings_reach_a_python_job_and_its_sql(project, engine):
    project.with_totals(engine, jobs={"totals": {"scale": 60}})
    project.write(
        "totals/settings.py",
        "from msgspec import Struct\n"
        "class Settings(Struct):\n"
        "    scale: int = 1\n"
        "    def values(self):\n"
        "        return {'scale': self.scale}\n",
    )
    edit(project / "totals/job.yaml", "key:", "settings: settings.py\nkey:")
    edit(project / "totals/expected.sql", "sum(minutes)", "sum(minutes) * getvariable('scale')")
    edit(project / "totals/job.py", "sum(minutes)", "sum(minutes) * settings['scale']")
    project.passes()
    assert project.table("totals")[0] == ["AA", "4500"]
