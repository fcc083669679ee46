# In: the `generate` settings. Out: data/raw, and the answers that `exact` is built to give.


rule generate_table:
    """Generate one table of exact, real or full."""
    output:
        layout.RAW,
    log:
        step_log("generate.{dataset}.{table}"),
    wildcard_constraints:
        dataset=one_of(layout.GENERATED),
        table=one_of(hub.tables_in_form("rows")),
    conda:
        CONDA_ENVIRONMENT
    threads: sizes.for_table
    resources:
        mem_mb=lambda wildcards, threads: 200 * (1 + threads),
    params:
        table=hub.table,
        draw=hub.draw,
        code=hub.generator_code,
    shell:
        "step generate.dataset --log {log:q} --dataset {wildcards.dataset:q}"
        " --table {params.table:q} --draw {params.draw:q} --threads {threads}"
        " --target {output:q}"


use rule generate_table as generate_documents with:
    output:
        directory(layout.RAW_DOCUMENTS),
    wildcard_constraints:
        dataset=one_of(layout.GENERATED),
        table=one_of(hub.tables_in_form("documents")),


rule construct_answers:
    """Write a job's right answers on exact, from how that dataset is built."""
    output:
        layout.ANSWERS,
    log:
        step_log("answers.{job}"),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=200,
    params:
        header=jobs.header,
        settings=jobs.settings,
        code=jobs.answers_code,
    shell:
        "step generate.answers --log {log:q} --job {wildcards.job:q}"
        " --header {params.header:q} --settings {params.settings:q} --target {output:q}"
