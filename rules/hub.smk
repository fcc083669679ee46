# In: generated sources and the user's files. Out: canonical tables in data/hub, and links to them.


rule ingest:
    """Turn a source into a canonical table, or say on which line it is wrong."""
    input:
        hub.generated,
    output:
        hub=layout.HUB,
        sample=layout.SAMPLE,
        digest=layout.DIGEST,
        receipt=layout.RECEIPT,
    log:
        step_log("ingest.{dataset}.{table}"),
    wildcard_constraints:
        dataset=one_of([*layout.GENERATED, *plan.sources]),
        table=one_of(hub.tables_in_form("rows", "documents")),
    conda:
        CONDA_ENVIRONMENT
    threads: sizes.for_table
    resources:
        mem_mb=sizes.sql_memory,
    params:
        table=hub.table,
        source=hub.source,
        source_files=hub.source_files,
        on_bad_rows=hub.on_bad_rows,
        code=code("hub.ingest"),
    shell:
        "step hub.ingest --log {log:q} --dataset {wildcards.dataset:q}"
        " --table {params.table:q} --source {params.source:q}"
        " --on_bad_rows {params.on_bad_rows:q} --budget {threads} {resources.mem_mb}"
        " --hub {output.hub:q} --sample {output.sample:q} --receipt {output.receipt:q}"


use rule ingest as ingest_lines with:
    output:
        hub=layout.HUB_LINES,
        sample=layout.SAMPLE_LINES,
        digest=layout.DIGEST,
        receipt=layout.RECEIPT,
    wildcard_constraints:
        dataset=one_of(plan.sources),
        table=one_of(hub.tables_in_form("lines")),


rule link_input:
    """Link a hub table where Hadoop reads it, or where it caches it from."""
    input:
        ancient("data/hub/{dataset}/{file}"),
    output:
        layout.LINK,
    log:
        step_log("link.{role}.{dataset}.{file}"),
    wildcard_constraints:
        role="input|cache",
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=100,
    shell:
        "ln -sf ../../../{input:q} {output:q} 2>{log:q}"


rule manifest:
    """List every hub table with its size and checksum."""
    input:
        plan.each_table(layout.RECEIPT),
    output:
        layout.MANIFEST,
    log:
        step_log("manifest"),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=100,
    params:
        code=code("hub.manifest"),
    shell:
        "step hub.manifest --log {log:q} --receipts {input:q} --target {output:q}"
