"""A pass is about the files as they are when the run ends."""

import pytest

from harness import edit, wait_for
from held_job import start_and_hold, with_slow_job
from snakedoop.layout import EXPECTED, SUCCESS

pytestmark = pytest.mark.slow

ORACLES_SEAL = ".snakemake/snakedoop/steps/oracle/mine/slow/seal.json"


def release(project, process):
    (project / "hold").unlink()
    run = project.finish(process)
    assert (run.status, "PASSED" in run.output, project.claims_a_pass()) == (1, False, False)
    assert not (project / "results/tables/mine/slow.csv").exists()
    return run.output


def test_an_oracle_that_was_wrong_only_while_it_ran(project):
    with_slow_job(project)
    edit(project / "slow/job.py", "sum(ones)", "7")
    edit(project / "slow/expected.sql", "count(*)", "7")
    process, _ = start_and_hold(project)
    wait_for((project / ORACLES_SEAL).exists)
    edit(project / "slow/expected.sql", "7", "count(*)")
    assert "slow/expected.sql has changed" in release(project, process)
    assert "uses is 7, expected 1" in project.run("validate").output


def test_an_edit_that_is_undone_while_its_step_runs(project):
    with_slow_job(project)
    process, _ = start_and_hold(project)
    edit(project / "slow/job.py", "sum(ones)", "len(ones)")
    edit(project / "slow/job.py", "len(ones)", "sum(ones)")
    assert "slow/job.py changed while it was being read" in release(project, process)
    project.passes()


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("numbers.csv", "2", "3", "numbers.csv has changed"),
        (
            "config.yaml",
            "engine:",
            "hadoop: {reducers: 2}\nengine:",
            "`hadoop.reducers` has changed",
        ),
    ],
)
def test_an_edit_to_what_has_been_read_already(project, file, old, new, words):
    with_slow_job(project)
    process, _ = start_and_hold(project)
    edit(project / file, old, new)
    assert words in release(project, process)


@pytest.mark.parametrize(
    ("first", "oracle_is_done"),
    [(EXPECTED, True), (SUCCESS, False)],
    ids=["after the oracle", "before the oracle"],
)
def test_an_edit_to_a_declaration_is_named_whenever_it_comes(project, first, oracle_is_done):
    with_slow_job(project)
    in_turn = ("--cores", "1", "--prioritize", first.format(dataset="mine", job="slow"))
    process, _ = start_and_hold(project, *in_turn)
    assert (project / ORACLES_SEAL).exists() == oracle_is_done
    edit(project / "slow/job.yaml", "uses: integer", "uses: text")
    assert "slow/job.yaml has changed" in release(project, process)


def test_a_configuration_that_has_been_broken(project):
    with_slow_job(project)
    process, _ = start_and_hold(project)
    edit(project / "config.yaml", "engine:", "engin:")
    (project / "hold").unlink()
    assert project.finish(process).status == 1
    assert "`engin` is not a setting" in project.report()["errors"][0]


def test_a_file_that_arrives_in_a_folder_of_sources(project):
    with_slow_job(project)
    edit(project / "config.yaml", "numbers.csv", "'num*.csv'")
    process, _ = start_and_hold(project)
    project.write("numbers2.csv", "n\n5\n")
    assert "numbers2.csv is new" in release(project, process)
