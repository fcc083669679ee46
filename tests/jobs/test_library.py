"""A built-in job is an ordinary job folder."""

import shutil

import pytest

from harness import ATTENDANCE, CHECKOUT, ENGINES, TIME_SLOTS, edit
from proving import proven


@pytest.mark.parametrize("engine", ENGINES)
def test_a_copy_of_a_built_in_job_works_as_the_users_own(project, engine):
    shutil.copytree(CHECKOUT / "scripts/snakedoop/examples/time_slots", project / "shifts")
    jobs = {"shifts": {"slots": [{"name": "All", "from": "00:00"}]}}
    settings = {"job_folders": ["shifts"], "jobs": jobs, "trials": "none"}
    project.supply(engine, settings, attendance=ATTENDANCE)
    assert "answers.shifts" in project.passes("validate", "results/tables/exact/shifts.csv").steps
    assert project.table("shifts") == [["All", "5", "3", "1"], TIME_SLOTS[-1]]
    assert project.table("time_slots") == TIME_SLOTS


@pytest.mark.parametrize("engine", ENGINES)
def test_settings_reach_a_python_job_and_its_sql(totals, engine):
    (totals / "settings.py").write_text(
        "from msgspec import Struct\n"
        "class Settings(Struct):\n"
        "    scale: int = 1\n"
        "    def values(self):\n"
        "        return {'scale': self.scale}\n",
    )
    edit(totals / "job.yaml", "key:", "settings: settings.py\nkey:")
    edit(totals / "expected.sql", "sum(minutes)", "sum(minutes) * getvariable('scale') + 61")
    edit(totals / "job.py", "sum(minutes)", "sum(minutes) * 60 + settings['scale'] + 1")
    assert proven(totals, engine, {"totals": {"scale": 60}}).passed
    assert not proven(totals, engine, trials=False).passed
