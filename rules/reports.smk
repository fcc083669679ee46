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
    priority: -1  # left for the end, when the final database keeps only one core busy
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


rule quality_pdf:
    """Typeset the data quality report."""
    input:
        layout.QUALITY,
    output:
        layout.QUALITY_PDF,
    log:
        step_log("quality_pdf"),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=500,
    params:
        template=files(layout.TEMPLATES.glob("*.typ")),
        code=code("reports.pdf"),
    shell:
        "step reports.pdf --log {log:q} --quality {input:q} --target {output:q}"


rule report_page:
    """Write the page of a run that passed. The session writes that of one that failed."""
    input:
        verdicts=plan.each_check(layout.VERDICT),
        results=plan.each_check(layout.RESULT),
        summaries=plan.each_check(layout.SUMMARY),
        records=plan.each_check(layout.JOB_RECORD),
        profiles=plan.each_table(layout.PROFILE),
    output:
        layout.PAGE,
    log:
        step_log("report_page"),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=1000,
    params:
        jobs=store.job_views,
        templates=files(sorted(layout.TEMPLATES.iterdir())),
        code=code("reports.page"),
    shell:
        "step reports.page --log {log:q} --jobs {params.jobs:q} --verdicts {input.verdicts:q}"
        " --profiles {input.profiles:q} --target {output:q}"
