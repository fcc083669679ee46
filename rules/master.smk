# In: the hub tables of `master.sources`. Out: the master dataset, and the conflicts met on the way.


rule merge_master:
    """Merge one table across the sources, keeping the first row for each key."""
    input:
        tables=read_by("merge/{table}", "data/hub/"),
        trigger=trigger("merge/{table}"),
    output:
        hub="data/hub/master/{table}.csv",
        sample="data/hub/samples/master/{table}.csv",
        digest="data/hub/master/{table}.sha256",
        receipt="data/hub/master/{table}.json",
        conflicts="data/hub/master/{table}.conflicts.csv",
    log:
        "results/logs/latest/steps/merge/{table}.log",
    wildcard_constraints:
        table=one_of(plan.tables_of("master")),
    threads: sizes.for_table
    resources:
        mem_mb=sizes.sql_memory,
    params:
        step=step_command,
        settings=settings_of("merge/{table}"),
    shell:
        "{params.step} merge/{wildcards.table:q} {threads} {resources.mem_mb}"


rule name_masters:
    """Link the merged tables as MASTER_*_DATASET.csv, and list the conflicting rows left out."""
    input:
        tables=read_by("masters", "data/hub/master/"),
        trigger=trigger("masters"),
    output:
        conflicts="data/hub/master_conflicts.csv",
        names=list(master_names(plan)),
    log:
        "results/logs/latest/steps/masters.log",
    resources:
        mem_mb=100,
    params:
        step=step_command,
    shell:
        "{params.step} masters {threads} {resources.mem_mb}"
