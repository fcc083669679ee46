# Hadoop MapReduce jobs, with every output row proven.
#
# sources -> hub -> jobs on an engine -> validation -> databases and reports

import sys
from pathlib import Path

# A checkout runs its own code, whatever is installed, and a run leaves nothing in it.
sys.path.insert(0, str(Path(workflow.basedir, "scripts")))
sys.dont_write_bytecode = True

from snakedoop import layout
from snakedoop.workflow.fingerprints import code, files
from snakedoop.workflow.hub_wiring import HubWiring
from snakedoop.workflow.job_wiring import JobWiring
from snakedoop.workflow.session import Session
from snakedoop.workflow.sizes import Sizes
from snakedoop.workflow.store_wiring import StoreWiring
from snakedoop.workflow.wiring import CONDA_ENVIRONMENT, as_json, of_master, one_of, step_log

session = Session(workflow)
plan = session.plan
hub, jobs, store = HubWiring(plan), JobWiring(plan), StoreWiring(plan)
sizes = Sizes(plan)
shell.prefix(session.shell_prefix)


wildcard_constraints:
    dataset=one_of(plan.datasets),
    table=one_of(plan.tables),
    job=one_of(plan.jobs),


include: "rules/targets.smk"
include: "rules/generate.smk"
include: "rules/hub.smk"
include: "rules/master.smk"
include: "rules/compile.smk"
include: "rules/submit.smk"
include: "rules/validate.smk"
include: "rules/databases.smk"
include: "rules/reports.smk"


rule all:
    """Everything: proven results, the databases and the reports."""
    default_target: True
    input:
        rules.validate.input,
        rules.hub.input,
        rules.databases.input,
        rules.reports.input,


onstart:
    session.start()


onsuccess:
    session.succeed()


onerror:
    session.fail()
