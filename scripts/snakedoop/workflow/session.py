"""One use of Snakemake, from loading the Snakefile to the last line on the terminal.

Snakemake calls no handler of a module, none under --no-hooks, and none when it has nothing to do.
So a run begins with Snakemake's first event, and ends when its process does.
"""

import atexit
import contextlib
import os
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn

from snakedoop.config.layers import Settings
from snakedoop.engines.choice import choose
from snakedoop.errors import UserError
from snakedoop.freshness.checker import FreshnessChecker
from snakedoop.freshness.step import Step, trigger_file
from snakedoop.layout import REPORT
from snakedoop.ownership import InTheWayError, forget_missing, require_no_foreign_files
from snakedoop.spark.driver import require_spark
from snakedoop.steps.pipeline import Pipeline
from snakedoop.steps.step_process import use_run_state
from snakedoop.workflow import directory, ending, failure, summary, terminal
from snakedoop.workflow.console import Console
from snakedoop.workflow.invocation import Invocation
from snakedoop.workflow.listings import with_listings
from snakedoop.workflow.loading import Loader, is_hosted
from snakedoop.workflow.outcome import Outcome
from snakedoop.workflow.resources import limit_memory
from snakedoop.workflow.snakemake_events import Events
from snakedoop.workflow.stale_results import forget_failures, remove_stale_results
from snakedoop.workflow.step_server import MIN_STEPS, serving_steps
from snakedoop.workflow.triggers import Triggers


class Session:
    """The session of a process that an executor starts for one job. The main run did the setup."""

    def __init__(self, workflow: Any, pipeline: Pipeline) -> None:
        self.hosted = is_hosted(workflow)
        self.pipeline, self.plan, self.engine = pipeline, pipeline.plan, pipeline.engine

    def step(self, name: str) -> Step:
        return self.pipeline.step(name)

    def trigger(self, name: str) -> str:
        return str(trigger_file(name))

    def is_due(self, name: str) -> bool:
        return False

    def refuse_target(self, cause: str) -> NoReturn:
        raise UserError(cause)

    def refuse_prefix(self, report: str) -> None:
        if report != REPORT:
            failure.exit_with("As a module, snakedoop cannot take a `prefix`: its paths are fixed.")

    def end(self) -> None:
        """Exit with 1 if the requested results are not proven, whatever Snakemake's own status."""


class _MainSession(Session):
    def __init__(self, workflow: Any, config: Settings) -> None:
        self._workflow, self._directory = workflow, Path.cwd()
        self._loader = Loader(workflow, config)
        self._logs: Path | None = None
        invocation, output = Invocation.current(), workflow.output_settings
        self._runs_steps = invocation.runs_steps and not output.dryrun
        self._changes_files = invocation.changes_files and not output.dryrun
        self._unobstructed: set[str] = set()  # steps with no user's file at their outputs
        self._is_obstructed = False
        try:
            if self._changes_files:
                directory.claim()
        except (UserError, OSError) as refusal:
            failure.exit_with(str(refusal))
        try:
            if self._changes_files:
                directory.require_room_for_logs()
            plan = self._loader.plan()
            engine, self._engine_reason = choose(plan.config, probe=self._runs_steps)
            super().__init__(workflow, Pipeline(with_listings(plan, engine), engine))
            if self._runs_steps and plan.spark_checks:
                require_spark()
            if self._runs_steps:
                directory.tidy()
                self.pipeline.save()
        except (UserError, OSError) as error:
            self._refuse(str(error))
        self._jvms = 0 if self.hosted else limit_memory(workflow, plan, engine)
        self._helpers = contextlib.ExitStack()

        self._checker = FreshnessChecker(self.pipeline)  # sees the files before any step runs
        self._triggers, self._console = Triggers(self._checker), Console()
        verbose = output.verbose or output.printshellcmds or output.debug_dag
        self._quiet = self._runs_steps and not (self.hosted or verbose or _has_logger(output))
        self._events = Events(self._console, self._begin, self._triggers.explanation, self._quiet)

    def step(self, name: str) -> Step:
        try:
            return super().step(name)
        except UserError as refusal:
            self.refuse_target(str(refusal))

    def is_due(self, name: str) -> bool:
        try:
            return self._triggers.is_due(name)
        except UserError:  # it cannot be done at all
            return False

    def refuse_target(self, cause: str) -> NoReturn:
        self._events.refusal = cause
        raise UserError(cause)

    def trigger(self, name: str) -> str:
        self.step(name)
        if self._changes_files and name not in self._unobstructed:
            self._require_room(self.pipeline.with_all_before([name]))
        if self._runs_steps and self._is_executing:
            asked = self._workflow.dag_settings
            self._triggers.hold_outputs(
                name, bool(asked.forceall or asked.forcetargets or asked.forcerun)
            )
        return self._triggers.write(name)

    def _require_room(self, names: list[str]) -> None:
        """Refuse to run if a user's file is at a step's outputs, as Snakemake would delete it."""
        outputs: list[str] = []
        for name in {*names} - self._unobstructed:
            with contextlib.suppress(UserError):  # it cannot be done at all
                outputs += self.pipeline.step(name).outputs
        try:
            require_no_foreign_files(outputs)
        except (InTheWayError, OSError) as obstacle:
            self._is_obstructed = True
            self.refuse_target(str(obstacle))
        self._unobstructed.update(names)

    def end(self) -> None:
        with contextlib.chdir(self._directory):
            if self._events.refusal and self._workflow.scheduler is None:
                # A wrong target changes nothing, but a plan with no checks invalidates the report.
                self._runs_steps &= self._is_obstructed or not self.plan.checks
                self._refuse(self._events.refusal)
            elif self._workflow.dryrun:
                self._explain()
            elif self._runs_steps:
                try:
                    if self._workflow.scheduler is not None:
                        self._conclude()
                finally:
                    self._helpers.close()
                    directory.tidy()
            elif self._changes_files:
                forget_missing()

    @property
    def _is_executing(self) -> bool:
        return self._workflow.executor_plugin is not None and not self._workflow.dryrun

    def _refuse(self, cause: str) -> NoReturn:
        if self._runs_steps:
            failure.fail_outside_the_steps(cause)
        failure.exit_with(cause)

    def _wanted(self, pipeline: Pipeline) -> list[str]:
        """Return the steps behind each file in Snakemake's DAG, even if their rules are omitted."""
        files = {str(file) for job in self._workflow.dag.jobs for file in (*job.input, *job.output)}
        return pipeline.with_all_before(sorted(filter(None, map(self.pipeline.making, files))))

    def _jobs_left(self) -> int:
        return sum(1 for _ in self._workflow.dag.needrun_jobs())

    def _begin(self) -> None:
        if not (self._runs_steps and self._is_executing):
            return
        # A host may put our rules in a container or an environment, and a cluster sends them away.
        here = self._workflow.local_exec and not self.hosted
        if here and self._events.began and self._jobs_left() >= MIN_STEPS:
            self._helpers.enter_context(serving_steps(self._jvms))
        wanted = self._wanted(self.pipeline)
        # Now, since `kill -9` gives no later chance.
        remove_stale_results(self.pipeline, self._checker, wanted)
        forget_failures(wanted)
        forget_missing()
        if wanted or not self.hosted or self._triggers.write.cache_info().currsize:
            self._logs = directory.open_log_folder()
            self._events.copy_to(self._logs / "snakemake.log")
            terminal.say(f"Engine: {self.engine.name} ({self._engine_reason}).")
            shows_progress = self._quiet and not self._workflow.output_settings.quiet
            self._console.follow(self._jobs_left(), shows_progress)

    def _conclude(self) -> None:
        pipeline, checker, events = self.pipeline, self._checker, self._events
        if not events.began:
            self._begin()
        self._console.stop()
        if self._logs is None:  # the host wanted nothing of ours
            return
        directory.await_steps()
        if not events.began:
            terminal.say("Nothing to be done.")
        else:
            try:
                checker = FreshnessChecker(pipeline := self._plan_again())
            except (UserError, OSError) as error:
                remove_stale_results(
                    self.pipeline, FreshnessChecker(self.pipeline), self._wanted(self.pipeline)
                )
                self._refuse(str(error))
        stopped = self._jobs_left() > 0
        outcome = Outcome(pipeline, checker, self._wanted(pipeline), events.failed, stopped)
        errors = events.errors if self._quiet else []
        ending.conclude(outcome, errors, stopped, self._logs)
        if outcome.failed:
            raise SystemExit(1)

    def _plan_again(self) -> Pipeline:
        """Plan again, since a setting, a job or a source folder may have changed during the run."""
        plan, before = self._loader.plan(), self.plan.config
        same = (plan.config.engine, plan.config.container) == (before.engine, before.container)
        engine = self.engine if same else choose(plan.config)[0]
        return Pipeline(with_listings(plan, engine), engine)

    def _explain(self) -> None:
        reasons = {step: self._triggers.reason(step) for step in self._events.listed}
        lines = summary.reasons_for_running({step: r and r.words for step, r in reasons.items()})
        if lines:
            print("", *lines, sep="\n")


def _has_logger(output_settings: Any) -> bool:
    """Return whether a logger plugin is in use. If so, no log record may be filtered out."""
    named = Invocation.current().arguments.logger
    return bool(named or getattr(output_settings, "log_handler_settings", None))


_open: list[tuple[Settings, Session]] = []


def open_session(workflow: Any, config: Settings) -> Session:
    """Return the one shared session. Snakemake loads a module again for each `use rule`."""
    if not _open:
        tempfile.tempdir = None  # the command has set it for Snakemake's own start
        use_run_state()
        if workflow.is_main_process:
            session: Session = _MainSession(workflow, config)
            atexit.register(_end_with_the_process)
        else:
            session = Session(workflow, Pipeline.saved())
        _open.append((config, session))
    elif _open[0][0] != config:
        failure.exit_with("snakedoop is a module twice here. A directory has room for one.")
    return _open[0][1]


def end_session() -> None:
    while _open:
        _open.pop()[1].end()


def _end_with_the_process() -> None:
    try:
        end_session()
    except SystemExit:
        sys.stdout.flush()
        os._exit(1)  # by now there is no other way to set the status
