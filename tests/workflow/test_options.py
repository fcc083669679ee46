"""No option, profile or executor prints or leaves a pass that is untrue."""

import shutil

import pytest

from harness import Project, edit

UNTRUE = ("results/tables/mine/totals.csv", "results/validation/mine/totals.json")


@pytest.fixture(scope="module")
def proven(libraries, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("proven")).with_totals()
    project.libraries = libraries
    project.write("by date/config.yaml", "rerun-triggers: [mtime]\n")
    project.passes()
    return project


@pytest.fixture
def spoilt(proven, tmp_path):
    """After a pass the job is made wrong, and its file keeps its size and its date."""
    project = Project(tmp_path)
    project.libraries = proven.libraries
    shutil.copytree(proven.folder, tmp_path, symlinks=True, dirs_exist_ok=True)
    edit(project / "totals/job.py", "sum(minutes)", "len(minutes)")
    shutil.copystat(proven / "totals/job.py", project / "totals/job.py")
    return project


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--executor", "touch"], 1, "totals/job.py has changed"),
        (["--rerun-triggers", "mtime"], 1, "total_minutes is 2, expected 75"),
        (["--profile", "by date", "--no-hooks"], 1, "total_minutes is 2, expected 75"),
        (["--allowed-rules", "validate"], 1, "totals/job.py has changed"),
        (["--forceall", "--allowed-rules", "validate", "validation_report"], 1, "FAILED"),
        (
            ["--forcerun", "check", "--allowed-rules", "validate", "validation_report", "check"],
            1,
            "job.py",
        ),
        (["--until", "oracle"], 0, "Done."),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_a_job_that_has_gone_wrong_does_not_pass(spoilt, options, status, words):
    run = spoilt.run("validate", *options)
    assert (run.status, words in run.output, "PASSED" in run.output) == (status, True, False), (
        run.output
    )
    assert not spoilt.claims_a_pass()
    assert not any((spoilt / file).exists() for file in UNTRUE)
    assert "total_minutes is 2, expected 75" in spoilt.run("validate").output


@pytest.mark.slow
def test_plain_snakemake_fails_too_where_it_would_call_the_run_a_success(spoilt):
    spoilt.module = "snakemake"
    run = spoilt.run("validate", "--snakefile", spoilt.workflow / "Snakefile", "-c1", "--touch")
    assert (run.status, "FAILED" in run.output, spoilt.claims_a_pass()) == (1, True, False)
