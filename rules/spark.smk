# With `oracle: spark`, one of these takes the place of both `oracle` and `check`.


rule check_with_spark:
    """Have Spark work out the answer and compare it, and publish the output if it passes."""
    input:
        parts="results/output/{check}",
        tables=read_by("check/{check}", "data/"),
        jars=read_by("check/{check}", "results/jars/"),
        trials=read_by("check/{check}", "results/trials/"),
        trigger=trigger("check/{check}"),
    output:
        table="results/tables/{check}.csv",
        result="results/tables/{check}.parquet",
        summary="results/summaries/{check}.txt",
        verdict="results/validation/{check}.json",
    log:
        "results/logs/latest/steps/check/{check}.log",
    wildcard_constraints:
        check=rf"(?!{IN_PLACE}\.[a-z]+$){ON_SPARK}",
    threads: sizes.for_hadoop
    resources:
        mem_mb=sizes.spark_memory,
    params:
        step=step_command,
        settings=settings_of("check/{check}"),
    shell:
        "{params.step} check/{wildcards.check:q} {threads} {resources.mem_mb}"


rule check_in_place:
    """Check on Spark an output that stays at its URI. A receipt lists its files and row count."""
    input:
        parts="results/output/{check}",
        tables=read_by("check/{check}", "data/"),
        jars=read_by("check/{check}", "results/jars/"),
        trials=read_by("check/{check}", "results/trials/"),
        trigger=trigger("check/{check}"),
    output:
        receipt="results/tables/{check}.receipt.json",
        summary="results/summaries/{check}.txt",
        verdict="results/validation/{check}.json",
    log:
        "results/logs/latest/steps/check/{check}.log",
    wildcard_constraints:
        check=IN_PLACE,
    threads: sizes.for_hadoop
    resources:
        mem_mb=sizes.spark_memory,
    params:
        step=step_command,
        settings=settings_of("check/{check}"),
    shell:
        "{params.step} check/{wildcards.check:q} {threads} {resources.mem_mb}"


if plan.spark_checks:

    rule refuse_table:
        """Say why an output that stays at its URI has no table."""
        input:
            parts.refusal("{check} stays at its URI. Ask for results/tables/{check}.receipt.json."),
        output:
            "results/tables/{check}.csv",
            "results/tables/{check}.parquet",
        wildcard_constraints:
            check=IN_PLACE,
