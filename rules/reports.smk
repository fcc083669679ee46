# In: hub tables, proven results and verdicts. Out: the reports for people.


rule profile_table:
    """Count and describe one hub table's rows and values."""
    input:
        receipt=layout.RECEIPT,
        parents=store.parent_digests,
    output:
        layout.PROFILE,
    log:
        step_log("profile.{dataset}.{table}"),
    conda:
        CONDA_ENVIRONMENT
    threads: sizes.for_table
    resources:
        mem_mb=sizes.sql_memory,
    params:
        table=hub.table,
        references=store.references,
        code=code("reports.profile"),
    shell:
        "step reports.profile --log {log:q} --table {params.table:q}"
        " --references {params.references:q} --budget {threads} {resources.mem_mb}"
        " --receipt {input.receipt:q} --target {output:q}"


rule quality_report:
    """Gather the profiles."""
    input:
        plan.each_table(layout.PROFILE),
    output:
        layout.QUALITY,
    log:
        step_log("quality_report"),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=100,
    params:
        code=code("reports.quality"),
    shell:
        "step reports.quality --log {log:q} --profiles {input:q} --target {output:q}"
