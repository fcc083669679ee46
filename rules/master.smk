# In: the hub tables of `master.sources`. Out: the master dataset, and the conflicts met on the way.


rule merge_master:
    """Merge one table of the sources: for each key, the first row."""
    input:
        hub.merged_receipts,
    output:
        hub=of_master(layout.HUB),
        conflicts=layout.TABLE_CONFLICTS,
        sample=of_master(layout.SAMPLE),
        digest=of_master(layout.DIGEST),
        receipt=of_master(layout.RECEIPT),
    log:
        step_log("merge.{table}"),
    wildcard_constraints:
        table=one_of(hub.master_tables),
    conda:
        CONDA_ENVIRONMENT
    threads: sizes.for_table
    resources:
        mem_mb=sizes.sql_memory,
    params:
        table=hub.table,
        order=hub.merge_order,
        code=code("hub.master"),
    shell:
        "step hub.master --log {log:q} --table {params.table:q}"
        " --budget {threads} {resources.mem_mb} --sources {input:q} --hub {output.hub:q}"
        " --conflicts {output.conflicts:q} --sample {output.sample:q}"
        " --receipt {output.receipt:q}"


rule name_master:
    """Link a merged table under its MASTER name."""
    input:
        ancient(hub.master_table),
    output:
        layout.MASTER_FILE,
    log:
        step_log("name_master.{name}"),
    wildcard_constraints:
        name=one_of(hub.master_names),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=100,
    shell:
        "ln -sf master/$(basename {input:q}) {output:q} 2>{log:q}"


rule list_conflicts:
    """Gather the rows that lost to a different row with their key."""
    input:
        expand(layout.TABLE_CONFLICTS, table=hub.master_tables),
    output:
        layout.CONFLICTS,
    log:
        step_log("conflicts"),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=100,
    params:
        code=code("hub.conflicts"),
    shell:
        "step hub.conflicts --log {log:q} --lists {input:q} --target {output:q}"
