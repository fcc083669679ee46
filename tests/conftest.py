import pytest
from hypothesis import HealthCheck, settings

from harness import Project

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working directory, for code that is called in this process."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def project(tmp_path):
    """An empty working directory, for the real command."""
    return Project(tmp_path / "work")
