# In: hub tables, proven results and verdicts. Out: the reports for people.


rule profile_dataset:
    """Count and describe the rows and values of each table of a dataset."""
    input:
        tables=read_by("profile/{dataset}", "data/hub/"),
        trigger=trigger("profile/{dataset}"),
    output:
        directory("results/quality/{dataset}"),
    log:
        "results/logs/latest/steps/profile/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(plan.datasets),
    priority: -1  # left for the end, when the final database keeps only one core busy
    threads: sizes.for_dataset
    resources:
        mem_mb=sizes.sql_memory,
    params:
        step=step_command,
    shell:
        "{params.step} profile/{wildcards.dataset:q} {threads} {resources.mem_mb}"


rule quality_report:
    """Gather the profiles."""
    input:
        profiles=plan.each_table("results/quality/{dataset}"),
        trigger=trigger("quality_report"),
    output:
        "results/data_quality_report.json",
    log:
        "results/logs/latest/steps/quality_report.log",
    resources:
        mem_mb=100,
    params:
        step=step_command,
    shell:
        "{params.step} quality_report {threads} {resources.mem_mb}"


rule quality_pdf:
    """Typeset the data quality report."""
    input:
        quality="results/data_quality_report.json",
        trigger=trigger("quality_pdf"),
    output:
        "results/data_quality_report.pdf",
    log:
        "results/logs/latest/steps/quality_pdf.log",
    resources:
        mem_mb=500,
    params:
        step=step_command,
    shell:
        "{params.step} quality_pdf {threads} {resources.mem_mb}"


rule report_page:
    """Write the HTML report of a passing run. A failing run writes its own as it ends."""
    input:
        results=read_by("page", "results/"),
        receipts=read_by("page", "data/hub/"),
        trigger=trigger("page"),
    output:
        "results/report.html",
    log:
        "results/logs/latest/steps/page.log",
    resources:
        mem_mb=1000,
    params:
        step=step_command,
    shell:
        "{params.step} page {threads} {resources.mem_mb}"
