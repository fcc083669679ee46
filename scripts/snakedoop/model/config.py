"""Every setting, with its type and default. The JSON Schema for editors is made from this."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from snakedoop.model.source import Source

Positive = Annotated[int, Meta(ge=1)]
Property = str | int | float | bool
GIVEN_KEY = "datasets.*.outputs"


class Section(Struct, forbid_unknown_fields=True):
    pass


class Generate(Section):
    """The generated datasets. A size is the number of rows in the largest tables."""

    seed: Annotated[int, Meta(ge=0)] = 42
    real_rows: Positive = 5000
    full_rows: Positive = 500_000

    def rows_of(self, dataset: str) -> int | None:
        """Return the dataset's configured size, or None if its size is not configurable."""
        return {"real": self.real_rows, "full": self.full_rows}.get(dataset)


class Master(Section):
    """The datasets that `master` merges. For a key, the first one wins."""

    sources: Annotated[list[str], Meta(min_length=1)] | None = None


class HadoopSettings(Section):
    """Settings for every job."""

    reducers: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    properties: dict[str, Property] = {}
    timeout_minutes: Annotated[float, Meta(gt=0)] | None = None
    memory_mb: Annotated[int, Meta(ge=128)] | None = None


class ContainerSettings(Section):
    """The container engine."""

    runtime: Literal["docker", "podman"] | None = None
    base_image: str = "debian:bookworm-slim"
    publish_ui: bool = False


class GradeLimits(Section):
    """What a submission may use. Its time and its heap are set under `hadoop`."""

    processes: Annotated[int, Meta(ge=64)] | None = None
    output_mb: Positive | None = None
    size_mb: Positive | None = None


class Grade(Section):
    """One assignment, and the class that has attempted it."""

    job: str
    submissions: Annotated[str, Meta(min_length=1)]
    hidden: list[str] = []
    points: dict[str, Annotated[float, Meta(ge=0, le=1_000_000)]] = {}
    trusted: bool = False
    limits: GradeLimits = field(default_factory=GradeLimits)


class Config(Section):
    """The configuration of a snakedoop workflow."""

    engine: Literal["auto", "local", "container", "cluster", "simulator"] = "auto"
    run: list[str] | str | None = None
    datasets: dict[str, dict[str, str | list[str] | Source]] = {}
    on_bad_rows: Literal["stop", "quarantine"] = "stop"
    generate: Generate = field(default_factory=Generate)
    master: Master = field(default_factory=Master)
    job_folders: list[str] = []
    trials: Literal["own", "all", "none"] = "own"
    oracle: Literal["duckdb", "spark"] = "duckdb"
    jobs: dict[str, Any] = {}  # each section is declared beside its job
    hadoop: HadoopSettings = field(default_factory=HadoopSettings)
    container: ContainerSettings = field(default_factory=ContainerSettings)
    grade: Grade | None = None

    # Each dataset's `outputs`, by job. `as_config` moves them here from `datasets`.
    given: dict[str, dict[str, str]] = field(default_factory=dict, name=GIVEN_KEY)

    def setting(self, *key: str) -> object:
        """Return the value at a key such as ("hadoop", "reducers"), or None if it is not set."""
        value: Any = self
        for part in key:
            value = value.get(part) if isinstance(value, dict) else getattr(value, part, None)
        return value


SETTING_NAMES = [name for name in Config.__struct_encode_fields__ if name != GIVEN_KEY]
