# In: generated sources and the user's files. Out: canonical tables in data/hub, and links to them.
# A user's files are in the seal and not under `input`: Snakemake would misread their names and dates.


rule ingest_small:
    """Turn all the sources of exact or of real into canonical tables."""
    input:
        generated=read_by("ingest/{small}", "data/raw/"),
        trigger=trigger("ingest/{small}"),
    output:
        hub=expand("data/hub/{{small}}/{table}.csv", table=TABLES),
        sample=expand("data/hub/samples/{{small}}/{table}.csv", table=TABLES),
        digest=expand("data/hub/{{small}}/{table}.sha256", table=TABLES),
        receipt=expand("data/hub/{{small}}/{table}.json", table=TABLES),
    log:
        "results/logs/latest/steps/ingest/{small}.log",
    wildcard_constraints:
        small="exact|real",
    threads: sizes.for_dataset
    resources:
        mem_mb=sizes.sql_memory,
    params:
        step=step_command,
    shell:
        "{params.step} ingest/{wildcards.small:q} {threads} {resources.mem_mb}"


rule ingest:
    """Turn a source into a canonical table, or say on which line it is wrong."""
    input:
        generated=read_by("ingest/{source}", "data/raw/"),
        trigger=trigger("ingest/{source}"),
    output:
        hub="data/hub/{source}.csv",
        sample="data/hub/samples/{source}.csv",
        digest="data/hub/{source}.sha256",
        receipt="data/hub/{source}.json",
    log:
        "results/logs/latest/steps/ingest/{source}.log",
    wildcard_constraints:
        source=f"{INGESTED}/{tables_of_kind(plan, 'rows', 'documents')}",
    threads: sizes.for_ingest
    resources:
        mem_mb=sizes.sql_memory,
    params:
        step=step_command,
        settings=settings_of("ingest/{source}"),
    shell:
        "{params.step} ingest/{wildcards.source:q} {threads} {resources.mem_mb}"


rule ingest_lines:
    """Gather the plain text of a job's `lines` input."""
    input:
        trigger=trigger("ingest/{source}"),
    output:
        hub="data/hub/{source}.txt",
        sample="data/hub/samples/{source}.txt",
        digest="data/hub/{source}.sha256",
        receipt="data/hub/{source}.json",
    log:
        "results/logs/latest/steps/ingest/{source}.log",
    wildcard_constraints:
        source=f"{INGESTED}/{tables_of_kind(plan, 'lines')}",
    threads: sizes.for_table
    resources:
        mem_mb=sizes.sql_memory,
    params:
        step=step_command,
        settings=settings_of("ingest/{source}"),
    shell:
        "{params.step} ingest/{wildcards.source:q} {threads} {resources.mem_mb}"


rule copy_files:
    """Copy the files of a job's `files` input, and list their lines for its SQL."""
    input:
        trigger=trigger("ingest/{source}"),
    output:
        files=directory("data/hub/{source}.files"),
        hub="data/hub/{source}.csv",
        sample="data/hub/samples/{source}.csv",
        digest="data/hub/{source}.sha256",
        receipt="data/hub/{source}.json",
    log:
        "results/logs/latest/steps/ingest/{source}.log",
    wildcard_constraints:
        source=f"{INGESTED}/{tables_of_kind(plan, 'files')}",
    resources:
        mem_mb=sizes.sql_memory,
    params:
        step=step_command,
        settings=settings_of("ingest/{source}"),
    shell:
        "{params.step} ingest/{wildcards.source:q} {threads} {resources.mem_mb}"


rule hand_on_result:
    """Copy a proven output, and type its rows, for the jobs that read it."""
    input:
        parts="results/output/{source}",
        verdict="results/validation/{source}.json",
        receipts=read_by("ingest/{source}", "data/hub/"),
        trigger=trigger("ingest/{source}"),
    output:
        files=directory("data/hub/{source}.files"),
        hub="data/hub/{source}.csv",
        sample="data/hub/samples/{source}.csv",
        digest="data/hub/{source}.sha256",
        receipt="data/hub/{source}.json",
    log:
        "results/logs/latest/steps/ingest/{source}.log",
    wildcard_constraints:
        source=f"(?!samples/){DATASET}/{one_of(plan.results)}",
    resources:
        mem_mb=sizes.sql_memory,
    params:
        step=step_command,
    shell:
        "{params.step} ingest/{wildcards.source:q} {threads} {resources.mem_mb}"


rule link_inputs:
    """Link the tables that Hadoop reads into data/input, and those it caches into data/cache."""
    input:
        tables=read_by("links", "data/hub/"),
        trigger=trigger("links"),
    output:
        list(input_links(plan)),
    log:
        "results/logs/latest/steps/links.log",
    resources:
        mem_mb=100,
    params:
        step=step_command,
    shell:
        "{params.step} links {threads} {resources.mem_mb}"


rule manifest:
    """List every hub table with its size and checksum."""
    input:
        receipts=plan.each_table("data/hub/{dataset}/{table}.json"),
        trigger=trigger("manifest"),
    output:
        "data/hub/data_hub_manifest.csv",
    log:
        "results/logs/latest/steps/manifest.log",
    resources:
        mem_mb=100,
    params:
        step=step_command,
    shell:
        "{params.step} manifest {threads} {resources.mem_mb}"
