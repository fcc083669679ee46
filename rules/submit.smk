# In: hub tables, JARs and settings. Out: part files in results/output.


rule upload:
    """Put a hub table into HDFS, unless it is there."""
    input:
        table=read_by("upload/{hub_table}", "data/hub/"),
        libraries="results/jars/hadoop.json",
        launcher="results/jars/snakedoop-launcher.jar",
        trigger=trigger("upload/{hub_table}"),
    output:
        "data/hdfs/{hub_table}.json",
    log:
        "results/logs/latest/steps/upload/{hub_table}.log",
    wildcard_constraints:
        hub_table=f"{DATASET}/{one_of(plan.tables)}",
    resources:
        mem_mb=400,
    params:
        step=step_command,
    shell:
        "{params.step} upload/{wildcards.hub_table:q} {threads} {resources.mem_mb}"


rule take_output:
    """Copy an output that was made elsewhere, instead of running its job."""
    input:
        trigger=trigger("run/{given}"),
    output:
        folder=directory("results/output/{given}"),
        success="results/output/{given}/_SUCCESS",
        record="results/output/{given}/_job.json",
    log:
        "results/logs/latest/steps/run/{given}.log",
    wildcard_constraints:
        given=GIVEN,
    resources:
        mem_mb=100,
    params:
        step=step_command,
    shell:
        "{params.step} run/{wildcards.given:q} {threads} {resources.mem_mb}"


if not engine.runs_jars:

    rule simulate_job:
        """Run one job on one dataset, in Python."""
        input:
            tables=read_by("run/{dataset}/{job}", "data/hub/"),
            trigger=trigger("run/{dataset}/{job}"),
        output:
            folder=directory("results/output/{dataset}/{job}"),
            success="results/output/{dataset}/{job}/_SUCCESS",
            record="results/output/{dataset}/{job}/_job.json",
            properties="results/config/{dataset}/{job}.properties",
        log:
            "results/logs/latest/steps/run/{dataset}/{job}.log",
        wildcard_constraints:
            dataset=RUN_HERE,
            job=JOB,
        resources:
            mem_mb=1000,
        params:
            step=step_command,
            settings=settings_of("run/{dataset}/{job}"),
        shell:
            "{params.step} run/{wildcards.dataset:q}/{wildcards.job:q} {threads} {resources.mem_mb}"

else:

    rule run_job:
        """Run one job on one dataset, on Hadoop."""
        input:
            tables=read_by("run/{dataset}/{job}", "data/hub/"),
            uploads=read_by("run/{dataset}/{job}", "data/hdfs/"),
            jar="results/jars/{job}.jar",
            libraries="results/jars/hadoop.json",
            launcher="results/jars/snakedoop-launcher.jar",
            trigger=trigger("run/{dataset}/{job}"),
        output:
            folder=directory("results/output/{dataset}/{job}"),
            success="results/output/{dataset}/{job}/_SUCCESS",
            record="results/output/{dataset}/{job}/_job.json",
            properties="results/config/{dataset}/{job}.properties",
        log:
            "results/logs/latest/steps/run/{dataset}/{job}.log",
        wildcard_constraints:
            dataset=RUN_HERE,
            job=JOB,
        threads: sizes.for_hadoop
        resources:
            mem_mb=sizes.java_memory,
        params:
            step=step_command,
            settings=settings_of("run/{dataset}/{job}"),
        shell:
            "{params.step} run/{wildcards.dataset:q}/{wildcards.job:q} {threads} {resources.mem_mb}"
