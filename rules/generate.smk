# In: the `generate` settings. Out: data/raw, and the answers that `exact` is built to give.


rule construct_exact:
    """Write the small tables of the dataset exact, which have no randomness."""
    input:
        trigger=trigger("construct"),
    output:
        expand("data/raw/exact/{table}.csv", table=ROW_TABLES),
        directory("data/raw/exact/documents"),
    log:
        "results/logs/latest/steps/construct.log",
    resources:
        mem_mb=200,
    params:
        step=step_command,
    shell:
        "{params.step} construct {threads} {resources.mem_mb}"


rule construct_answers:
    """Write a job's known answers for the dataset exact, derived from how it is constructed."""
    input:
        trigger=trigger("answers/{job}"),
    output:
        "data/raw/exact/answers/{job}.csv",
    log:
        "results/logs/latest/steps/answers/{job}.log",
    wildcard_constraints:
        job=JOB,
    resources:
        mem_mb=200,
    params:
        step=step_command,
        settings=settings_of("answers/{job}"),
    shell:
        "{params.step} answers/{wildcards.job:q} {threads} {resources.mem_mb}"


rule generate_real:
    """Generate the small tables of the dataset real, each with its edge cases."""
    input:
        trigger=trigger("generate/real"),
    output:
        expand("data/raw/real/{table}.csv", table=ROW_TABLES),
        directory("data/raw/real/documents"),
    log:
        "results/logs/latest/steps/generate/real.log",
    resources:
        mem_mb=400,
    params:
        step=step_command,
        settings=settings_of("generate/real"),
    shell:
        "{params.step} generate/real {threads} {resources.mem_mb}"


for family, members in FAMILIES.items():

    rule:
        """Generate one family of related tables of the dataset full."""
        name:
            f"generate_{family}"
        input:
            trigger=trigger(f"generate/full/{family}"),
        output:
            [f"data/raw/full/{table}.csv" for table in members if table in ROW_TABLES],
            [directory(f"data/raw/full/{table}") for table in members if table not in ROW_TABLES],
        log:
            f"results/logs/latest/steps/generate/full/{family}.log",
        threads: sizes.for_tables("full", members)
        resources:
            mem_mb=lambda wildcards, threads: 200 * (1 + threads),
        params:
            step=step_command,
            settings=settings_of(f"generate/full/{family}"),
            family=parts.constant(family),
        shell:
            "{params.step} generate/full/{params.family} {threads} {resources.mem_mb}"
