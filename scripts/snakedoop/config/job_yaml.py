"""What a job.yaml says."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from snakedoop.model.job import Chart
from snakedoop.model.tables import Reading
from snakedoop.model.task import Top

Setting = str | int | float | bool


class Java(Struct, forbid_unknown_fields=True):
    main: str | None = None
    sources: str | list[str] | None = None
    jar: str | None = None
    libjars: list[str] = []
    maven: list[Annotated[str, Meta(pattern=r"^[\w.-]+:[\w.-]+:[\w.+-]+$")]] = []
    args: list[str | int] | None = None
    properties: dict[str, Setting] = {}
    release: int | None = None
    cached: list[str] = []
    fit_reducers: bool = False
    share_jvm: bool = False
    simulation: str | None = None


class Streaming(Struct, forbid_unknown_fields=True):
    mapper: str = "cat"
    combiner: str | None = None
    reducer: str | None = None
    properties: dict[str, Setting] = {}


class Mrjob(Struct, forbid_unknown_fields=True):
    script: str
    args: list[str | int] = []
    properties: dict[str, Setting] = {}


class Declaration(Struct, forbid_unknown_fields=True):
    """The model's Job, Task and programs say what each key means."""

    inputs: dict[str, dict[str, str] | Literal["lines", "files", "result", "builtin"]]
    output: dict[str, str]
    key: list[str]
    java: Java | None = None
    python: str | None = None
    streaming: Streaming | None = None
    mrjob: str | Mrjob | None = None
    reference: str | None = None
    reducers: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    settings: str | dict[str, Setting | list[str | int | float]] | None = None
    read: Reading = Reading()
    top: Top | None = None
    resources: list[str | dict[str, dict[str, str]]] = []
    sql_prelude: list[str] = []
    answers: str | None = None
    order: list[str] = []
    sorted_parts: bool = False
    part: str | None = None
    key_spans_parts: bool = False
    canonical_text: bool = False
    mapped_once: list[str] = []
    description: str = ""
    summary: str | None = None
    chart: Chart | None = None
