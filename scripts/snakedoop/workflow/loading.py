"""Making a plan from Snakemake's configuration, standalone or inside a host workflow."""

from pathlib import Path
from typing import Any

from snakedoop.config import layers
from snakedoop.config.documents import read_yaml
from snakedoop.config.planning import make_plan
from snakedoop.config.protection import refuse_overlap, refuse_written
from snakedoop.errors import UserError
from snakedoop.freshness.seal import source_digests
from snakedoop.layout import WORKFLOW
from snakedoop.model.plan import Plan
from snakedoop.workflow.invocation import Invocation


def is_hosted(workflow: Any) -> bool:
    """Return whether another Snakefile includes this one or uses it as a module."""
    return Path(workflow.main_snakefile).resolve() != (WORKFLOW / "Snakefile").resolve()


class Loader:
    def __init__(self, workflow: Any, config: layers.Settings) -> None:
        self._workflow, self._config = workflow, config
        self._hosted = is_hosted(workflow)
        self._hosts_files = source_digests(workflow.configfiles if self._hosted else ())

    def plan(self) -> Plan:
        """Make the plan from the current content of the configuration files."""
        settings = layers.merge(self._layers(), shared=self._hosted)
        refuse_overlap(settings)
        plan = make_plan(layers.as_config(settings))
        refuse_written(
            "job's file", (f for name in plan.listed_jobs for f in plan.jobs[name].files)
        )
        return plan

    def _layers(self) -> list[layers.Settings]:
        typed = Invocation.current().settings()
        if not self._hosted:
            files = self._workflow.config_settings.configfiles
            return [*(read_yaml(Path(file)) for file in files), typed]
        # The host has read these, and cannot be asked to read them again.
        for file, digest in source_digests(self._hosts_files).items():
            if digest != self._hosts_files[file]:
                raise UserError(f"{file} changed during the run. Run again.")
        return [self._config, {key: typed[key] for key in typed if key in self._config}]
