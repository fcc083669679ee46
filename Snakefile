# Hadoop MapReduce jobs, with every output row proven.
#
# sources -> hub -> jobs on an engine -> validation -> databases and reports
#
# Every rule calls one step by its name, and the step looks the rest up in the plan. Its params show
# the settings that it reads there. Its `trigger` makes it run when the step is stale.
#
# `--dag` labels a box only with the wildcards that the boxes before it lack. So that every box has
# a label, {source}, {hub_table} and {check} each stand for DATASET/NAME, {small} for a dataset,
# {program} for a job, and {student} for a submission.

import sys
from pathlib import Path

# A checkout runs its own code, whatever is installed, and a run leaves nothing in it.
sys.path.insert(0, str(Path(str(workflow.current_basedir), "scripts")))
sys.dont_write_bytecode = True

from snakedoop.inputs.builtin import TABLES
from snakedoop.layout import GENERATED
from snakedoop.model.tables import FAMILIES
from snakedoop.steps.generate_steps import raw_source
from snakedoop.steps.hub_steps import input_links, master_names
from snakedoop.steps.proof_steps import master_files
from snakedoop.steps.store_steps import exportable
from snakedoop.workflow.rule_parts import RuleParts, one_of, step_command, tables_of_kind
from snakedoop.workflow.session import open_session
from snakedoop.workflow.resources import COMPILER_MB, StepResources

session = open_session(workflow, config)
plan, engine = session.plan, session.engine
parts = RuleParts(session)
sizes = StepResources(plan, engine, workflow.resource_settings.cores, session.is_due)
trigger, read_by, settings_of = parts.trigger, parts.read_by, parts.settings_of

# Each rule sets its own wildcard_constraints: global ones would also apply to a host workflow.
DATASET, JOB = "[^/]+", one_of(plan.jobs)
GIVEN = one_of(map(str, plan.given))
RUN_HERE = rf"(?!{GIVEN}(?:$|[/.])){DATASET}"  # a dataset, unless the job's output is given
IN_PLACE = one_of(str(check) for check in plan.spark_checks if plan.keeps_output(check))
ON_SPARK = one_of(map(str, plan.spark_checks))
ROW_TABLES = [name for name, table in TABLES.items() if table.kind == "rows"]
INGESTED = "(?!exact/|real/|master/|samples/)[^/]+"


include: "rules/targets.smk"
include: "rules/generate.smk"
include: "rules/hub.smk"
include: "rules/master.smk"
include: "rules/compile.smk"
include: "rules/submit.smk"
include: "rules/validate.smk"
include: "rules/spark.smk"
include: "rules/databases.smk"
include: "rules/reports.smk"
include: "rules/grade.smk"


rule all:
    """Everything: proven results, the databases and the reports."""
    default_target: not session.hosted
    input:
        rules.validate.input,
        rules.hub.input,
        rules.databases.input,
        rules.reports.input,


session.refuse_prefix(rules.validation_report.output[0])
