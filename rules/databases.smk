# In: hub tables, proven results and verdicts. Out: the SQLite databases, and exports on request.


rule master_database:
    """Store the masters and their reference tables. No job has to run first."""
    input:
        expand(of_master(layout.DIGEST), table=hub.master_tables),
    output:
        layout.MASTER_DATABASE,
    log:
        step_log("master_database"),
    priority: -1  # left for the end, when the final database keeps only one core busy
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=1000,
    params:
        contents=store.master_contents,
        code=code("store.database"),
    shell:
        "step store.database --log {log:q} --contents {params.contents:q} --by_dataset false"
        " --budget {threads} {resources.mem_mb} --target {output:q}"


rule final_database:
    """Store every hub table, result and check, once all have passed."""
    input:
        digests=plan.each_table(layout.DIGEST),
        results=plan.each_check(layout.RESULT),
        verdicts=plan.each_check(layout.VERDICT),
    output:
        layout.DATABASE,
    log:
        step_log("final_database"),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=1000,
    params:
        contents=store.final_contents,
        code=code("store.database"),
    shell:
        "step store.database --log {log:q} --contents {params.contents:q} --by_dataset true"
        " --verdicts {input.verdicts:q} --budget {threads} {resources.mem_mb}"
        " --target {output:q}"


rule export_table:
    """Write a table of the final database as CSV."""
    input:
        layout.DATABASE,
    output:
        layout.EXPORT,
    log:
        step_log("export.{name}"),
    wildcard_constraints:
        name=one_of(store.exportable),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=200,
    params:
        table=store.exported,
        code=code("store.export"),
    shell:
        "step store.export --log {log:q} --table {params.table:q} --database {input:q}"
        " --target {output:q}"


rule export_workbook:
    """Write a dataset's proven results as a workbook."""
    input:
        store.sheet_results,
    output:
        layout.WORKBOOK,
    log:
        step_log("workbook.{dataset}"),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=1000,
    params:
        tables=store.sheets,
        code=code("store.workbook"),
    shell:
        "step store.workbook --log {log:q} --tables {params.tables:q} --results {input:q}"
        " --target {output:q}"
