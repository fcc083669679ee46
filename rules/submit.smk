# In: hub tables, JARs and settings. Out: part files in results/output.
# A table's digest stands for it. The inputs marked ancient must be there, and cause no rerun.


rule job_settings:
    """Write the settings that a job is submitted with."""
    output:
        layout.PROPERTIES,
    log:
        step_log("settings.{dataset}.{job}"),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=100,
    params:
        properties=jobs.properties,
        code=code("engines.properties"),
    shell:
        "step engines.properties --log {log:q} --properties {params.properties:q}"
        " --target {output:q}"


rule upload:
    """Put a hub table into HDFS, unless it is there."""
    input:
        digest=layout.DIGEST,
        receipt=ancient(layout.RECEIPT),
        toolchain=layout.TOOLCHAIN,
        launcher=ancient(layout.LAUNCHER),
    output:
        layout.UPLOAD,
    log:
        step_log("upload.{dataset}.{table}"),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=400,
    params:
        engine=jobs.engine,
        code=code("engines.upload"),
    shell:
        "step engines.upload --log {log:q} --engine {params.engine:q}"
        " --toolchain {input.toolchain:q} --launcher {input.launcher:q}"
        " --receipt {input.receipt:q} --target {output:q}"


if plan.engine.name == "simulator":

    rule simulate_job:
        """Run one job on one dataset, in Python."""
        input:
            properties=layout.PROPERTIES,
            digests=jobs.digests,
            tables=ancient(jobs.links),
            answers=ancient(jobs.answers),
        output:
            folder=directory(layout.OUTPUT),
            success=layout.SUCCESS,
            record=layout.JOB_RECORD,
        log:
            step_log("run.{dataset}.{job}"),
        conda:
            CONDA_ENVIRONMENT
        resources:
            mem_mb=1000,
        params:
            simulation=jobs.simulation,
            settings=jobs.settings,
            timeout_minutes=jobs.timeout,
            code=jobs.simulation_code,
        shell:
            "step engines.simulator --log {log:q} --simulation {params.simulation:q}"
            " --settings {params.settings:q} --timeout_minutes {params.timeout_minutes:q}"
            " --tables {input.tables:q} --target {output.folder:q}"

else:

    rule run_job:
        """Run one job on one dataset, on Hadoop."""
        input:
            jar=layout.JAR,
            launcher=layout.LAUNCHER,
            toolchain=layout.TOOLCHAIN,
            uploads=jobs.uploads,
            properties=layout.PROPERTIES,
            digests=jobs.digests,
            tables=ancient(jobs.links),
            receipts=ancient(jobs.receipts),
            answers=ancient(jobs.answers),
        output:
            folder=directory(layout.OUTPUT),
            success=layout.SUCCESS,
            record=layout.JOB_RECORD,
        log:
            step_log("run.{dataset}.{job}"),
        conda:
            CONDA_ENVIRONMENT
        threads: sizes.for_hadoop
        resources:
            mem_mb=sizes.java_memory,
        params:
            program=jobs.program,
            libjars=jobs.libjars,
            engine=jobs.engine,
            timeout_minutes=jobs.timeout,
            code=code("engines.submit"),
        shell:
            "step engines.submit --log {log:q} --dataset {wildcards.dataset:q}"
            " --program {params.program:q} --engine {params.engine:q}"
            " --timeout_minutes {params.timeout_minutes:q} --budget {threads} {resources.mem_mb}"
            " --toolchain {input.toolchain:q} --launcher {input.launcher:q} --jar {input.jar:q}"
            " --properties {input.properties:q} --tables {input.tables:q}"
            " --receipts {input.receipts:q} --target {output.folder:q}"
