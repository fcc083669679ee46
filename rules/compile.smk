# In: Java sources. Out: one JAR a job in results/jars, compiled on the host or in the container.


if plan.engine.name == "container":

    rule build_image:
        """Build the image with HDFS and YARN, unless the runtime has it."""
        output:
            layout.IMAGE,
        log:
            step_log("image"),
        conda:
            CONDA_ENVIRONMENT
        resources:
            mem_mb=1000,
        params:
            runtime=plan.engine.runtime,
            base=jobs.base_image,
            publish_ui=as_json(plan.config.container.publish_ui),
            sources=jobs.image_sources,
            code=code("engines.image"),
        shell:
            "step engines.image --log {log:q} --runtime {params.runtime:q} --base {params.base:q}"
            " --publish_ui {params.publish_ui:q} --target {output:q}"


rule find_hadoop:
    """Fetch Hadoop's libraries with Maven, or ask the engine's own client for them."""
    input:
        jobs.image,
    output:
        layout.TOOLCHAIN,
    log:
        step_log("find_hadoop"),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=500,
    params:
        engine=jobs.engine,
        pom=files([layout.POM]),
        code=code("engines.toolchain"),
    shell:
        "step engines.toolchain --log {log:q} --engine {params.engine:q} --target {output:q}"


rule compile_job:
    """Compile one job into a JAR of its own."""
    input:
        toolchain=layout.TOOLCHAIN,
    output:
        layout.JAR,
    log:
        step_log("compile.{job}"),
    conda:
        CONDA_ENVIRONMENT
    resources:
        mem_mb=400,
    params:
        engine=jobs.engine,
        build=jobs.build,
        sources=jobs.sources,
        code=code("engines.compile"),
    shell:
        "step engines.compile --log {log:q} --engine {params.engine:q}"
        " --build {params.build:q} --toolchain {input.toolchain:q} --target {output:q}"


use rule compile_job as compile_launcher with:
    output:
        layout.LAUNCHER,
    log:
        step_log("compile_launcher"),
    params:
        engine=jobs.engine,
        build=jobs.launcher,
        sources=jobs.launcher_sources,
        code=code("engines.compile"),
