"""A built-in job is an ordinary job folder."""

import shutil

import pytest

from harness import ATTENDANCE, CHECKOUT, TIME_SLOTS, edit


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
