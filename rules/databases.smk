# In: hub tables, proven results and verdicts. Out: the SQLite databases, and exports on request.


rule master_database:
    """Store the masters and their reference tables. No job has to run first."""
    input:
        tables=read_by("master_database", "data/hub/master/"),
        trigger=trigger("master_database"),
    output:
        "data/hub/data_master.db",
    log:
        "results/logs/latest/steps/master_database.log",
    priority: -1  # left for the end, when the final database keeps only one core busy
    resources:
        mem_mb=1000,
    params:
        step=step_command,
    shell:
        "{params.step} master_database {threads} {resources.mem_mb}"


rule final_database:
    """Store every hub table, result and check, once all have passed."""
    input:
        tables=read_by("final_database", "data/hub/"),
        results=read_by("final_database", "results/tables/"),
        verdicts=plan.each_check("results/validation/{dataset}/{job}.json"),
        trigger=trigger("final_database"),
    output:
        "results/bd_project.db",
    log:
        "results/logs/latest/steps/final_database.log",
    threads: sizes.for_database
    resources:
        mem_mb=1000,
    params:
        step=step_command,
    shell:
        "{params.step} final_database {threads} {resources.mem_mb}"


rule export_table:
    """Write a table of the final database as CSV."""
    input:
        database="results/bd_project.db",
        trigger=trigger("export/{name}"),
    output:
        "results/export/{name}.csv",
    log:
        "results/logs/latest/steps/export/{name}.log",
    wildcard_constraints:
        name=one_of(exportable(plan)),
    resources:
        mem_mb=200,
    params:
        step=step_command,
    shell:
        "{params.step} export/{wildcards.name:q} {threads} {resources.mem_mb}"


rule export_workbook:
    """Write a dataset's proven results as a workbook."""
    input:
        results=read_by("workbook/{dataset}", "results/tables/"),
        trigger=trigger("workbook/{dataset}"),
    output:
        "results/export/{dataset}.xlsx",
    log:
        "results/logs/latest/steps/workbook/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(plan.datasets),
    resources:
        mem_mb=1000,
    params:
        step=step_command,
    shell:
        "{params.step} workbook/{wildcards.dataset:q} {threads} {resources.mem_mb}"
