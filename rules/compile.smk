# In: Java sources. Out: one JAR a job in results/jars, compiled on the host or in the container.


rule build_image:
    """Build the container engine's image with HDFS and YARN, unless the runtime has it."""
    input:
        trigger=trigger("image"),
    output:
        "results/jars/image.json",
    log:
        "results/logs/latest/steps/image.log",
    resources:
        mem_mb=1000,
    params:
        step=step_command,
        settings=settings_of("image"),
    shell:
        "{params.step} image {threads} {resources.mem_mb}"


rule prepare_hadoop:
    """Find Hadoop's libraries, by Maven or the engine's own client, and compile our launcher."""
    input:
        image=read_by("hadoop", "results/jars/image.json"),
        trigger=trigger("hadoop"),
    output:
        libraries="results/jars/hadoop.json",
        launcher="results/jars/snakedoop-launcher.jar",
    log:
        "results/logs/latest/steps/hadoop.log",
    resources:
        mem_mb=500,
    params:
        step=step_command,
        settings=settings_of("hadoop"),
    shell:
        "{params.step} hadoop {threads} {resources.mem_mb}"


rule compile_job:
    """Compile one job into a JAR of its own."""
    input:
        libraries="results/jars/hadoop.json",
        launcher="results/jars/snakedoop-launcher.jar",
        trigger=trigger("compile/{program}"),
    output:
        "results/jars/{program}.jar",
    log:
        "results/logs/latest/steps/compile/{program}.log",
    wildcard_constraints:
        program=one_of(plan.programs),
    resources:
        mem_mb=COMPILER_MB,
    params:
        step=step_command,
    shell:
        "{params.step} compile/{wildcards.program:q} {threads} {resources.mem_mb}"
