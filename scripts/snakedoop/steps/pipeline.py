"""Every step that a plan makes possible, by its name and by the files that it makes."""

import importlib
import pickle
import re
from collections.abc import Iterable, Sequence
from functools import cache

from snakedoop import layout
from snakedoop.engines.engine import Engine
from snakedoop.errors import UserError
from snakedoop.files import replacing
from snakedoop.freshness.step import Step
from snakedoop.inputs.builtin import TABLES
from snakedoop.model.plan import Plan
from snakedoop.model.tables import FAMILIES

_SAVED = layout.STATE / "plan.pickle"
_OF_A_HUB_TABLE = (
    *(layout.HUB, layout.HUB_LINES, layout.HUB_FILES, layout.RECEIPT, layout.DIGEST),
    *(layout.SAMPLE, layout.SAMPLE_LINES),
)
_MAY_HAVE_DOTS = ("dataset", "file", "submission")
_RAW = (layout.RAW, layout.RAW_DOCUMENTS)


def _of(patterns: Sequence[str], dataset: str, *tables: str) -> list[str]:
    return [pattern.format(dataset=dataset, table=t) for pattern in patterns for t in tables]


# The name of a step, and the files that it makes. The first that fits a path is its maker.
# A step's kind is a function of that name in one of these modules.
_STEPS: dict[str, dict[str, Sequence[str]]] = {
    "generate_steps": {
        "construct": _of(_RAW, "exact", "{table}"),
        "generate/real": _of(_RAW, "real", "{table}"),
        **{
            f"generate/full/{family}": _of(_RAW, "full", *tables)
            for family, tables in FAMILIES.items()
        },
    },
    "hub_steps": {
        "merge/{table}": [layout.TABLE_CONFLICTS, *_of(_OF_A_HUB_TABLE, layout.MASTER, "{table}")],
        "masters": [layout.CONFLICTS, layout.MASTER_FILE],
        "manifest": [layout.MANIFEST],
        "links": [layout.LINK.replace("{role}", role) for role in ("input", "cache")],
    },
    "ingest_steps": {
        **{f"ingest/{small}": _of(_OF_A_HUB_TABLE, small, *TABLES) for small in layout.SMALL},
        "ingest/{dataset}/{table}": _OF_A_HUB_TABLE,
    },
    "job_steps": {
        "image": [layout.IMAGE],
        "hadoop": [layout.TOOLCHAIN, layout.LAUNCHER],
        "compile/{job}": [layout.JAR],
        "upload/{dataset}/{table}": [layout.UPLOAD],
        "run/{dataset}/{job}": [
            layout.OUTPUT,
            layout.SUCCESS,
            layout.JOB_RECORD,
            layout.PROPERTIES,
        ],
    },
    "trial_steps": {"trials/{dataset}/{job}": [layout.TRIALS]},
    "proof_steps": {
        "answers/{job}": [layout.ANSWERS],
        "oracle/{dataset}/{job}": [layout.EXPECTED],
        "check/{dataset}/{job}": [
            layout.VERDICT,
            layout.TABLE,
            layout.RESULT,
            layout.RESULT_RECEIPT,
            layout.SUMMARY,
        ],
        "validation_report": [layout.REPORT],
        "junit": [layout.JUNIT],
    },
    "store_steps": {
        "master_database": [layout.MASTER_DATABASE],
        "final_database": [layout.DATABASE],
        "export/{name}": [layout.EXPORT],
        "workbook/{dataset}": [layout.WORKBOOK],
    },
    "report_steps": {
        "profile/{dataset}": [layout.PROFILES],
        "quality_report": [layout.QUALITY],
        "quality_pdf": [layout.QUALITY_PDF],
        "page": [layout.PAGE],
    },
    "mark_steps": {
        "grader": [layout.GRADER, layout.GRADERS_LAUNCHER],
        "mark/{submission}": [layout.MARK],
    },
    "grade_steps": {
        "feedback/{submission}": [layout.FEEDBACK, layout.GRADESCOPE],
        "grades": [layout.GRADES, layout.GRADES_PAGE],
    },
    "leftovers": {"prune": []},
}
_MODULES = {name.partition("/")[0]: module for module, steps in _STEPS.items() for name in steps}


class Pipeline:
    def __init__(self, plan: Plan, engine: Engine) -> None:
        self.plan, self.engine = plan, engine
        self.step = cache(self._step)
        self.before = cache(self._before)

    def save(self) -> None:
        """For the steps' processes, which are told only their names."""
        with replacing(_SAVED) as draft:
            draft.write_bytes(pickle.dumps((self.plan, self.engine)))

    @classmethod
    def saved(cls) -> "Pipeline":
        return cls(*pickle.loads(_SAVED.read_bytes()))

    def _step(self, name: str) -> Step:
        """A UserError says why the plan has no such step."""
        kind, *subject = name.split("/")
        module = importlib.import_module(f"snakedoop.steps.{_MODULES[kind]}")
        try:
            step: Step = getattr(module, kind)(self.plan, self.engine, *subject)
        except KeyError as unknown:
            raise UserError(f"This configuration has no {unknown.args[0]}.") from None
        return step

    def _before(self, name: str) -> list[str]:
        """The steps that make its inputs."""
        try:
            inputs = self.step(name).inputs
        except UserError:
            return []
        return list(dict.fromkeys(filter(None, map(maker_of, inputs))))

    def with_all_before(self, names: Iterable[str]) -> list[str]:
        """Each comes after those that it needs."""
        found: dict[str, None] = {}

        def visit(name: str) -> None:
            if name not in found:
                for earlier in self.before(name):
                    visit(earlier)
                found[name] = None

        for name in names:
            visit(name)
        return list(found)

    def making(self, path: str) -> str | None:
        """The step of this plan that has the path among its outputs."""
        name = maker_of(path)
        try:
            return name if name and path in self.step(name).outputs else None
        except UserError:
            return None


@cache
def maker_of(path: str) -> str | None:
    """By the look of the path alone."""
    for start, pattern, name in _makers():
        if path.startswith(start) and (found := re.fullmatch(pattern, path)):
            return name.format(**found.groupdict())
    return None


@cache
def _makers() -> list[tuple[str, str, str]]:
    def part(found: re.Match[str]) -> str:
        return f"(?P<{found[1]}>[^/{'' if found[1] in _MAY_HAVE_DOTS else '.'}]+)"

    return [
        (file.partition("{")[0], re.sub(r"\{(\w+)\}", part, file.replace(".", r"\.")), name)
        for steps in _STEPS.values()
        for name, files in steps.items()
        for file in files
    ]
