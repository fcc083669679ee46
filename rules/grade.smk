# In: a folder of submissions, hub tables and the oracle's answers. Out: grades and feedback.
# A wrong submission gets a mark like any other. A step fails only on a fault of the machine.


rule prepare_grader:
    """Find a container runtime, unless the submissions are trusted, and compile our launcher."""
    input:
        trigger=trigger("grader"),
    output:
        place="results/grading/hadoop.json",
        launcher="results/grading/launcher.jar",
    log:
        "results/logs/latest/steps/grader.log",
    resources:
        mem_mb=1000,
    params:
        step=step_command,
        settings=settings_of("grader"),
    shell:
        "{params.step} grader {threads} {resources.mem_mb}"


rule mark:
    """Find one submission's program, run it on each dataset and in trials, and judge it."""
    input:
        tables=read_by("mark/{submission}", "data/hub/"),
        expected=read_by("mark/{submission}", "results/expected/"),
        reference=read_by("mark/{submission}", "results/jars/"),
        place="results/grading/hadoop.json",
        launcher="results/grading/launcher.jar",
        trigger=trigger("mark/{submission}"),
    output:
        "results/grading/marks/{submission}.json",
    log:
        "results/logs/latest/steps/mark/{submission}.log",
    wildcard_constraints:
        submission="[^/]+",
    resources:
        mem_mb=sizes.submission_memory,
    params:
        step=step_command,
        settings=settings_of("mark/{submission}"),
    shell:
        "{params.step} mark/{wildcards.submission:q} {threads} {resources.mem_mb}"


rule feedback:
    """Write what one student may see, as a page and for Gradescope."""
    input:
        mark="results/grading/marks/{student}.json",
        trigger=trigger("feedback/{student}"),
    output:
        page="results/feedback/{student}/feedback.html",
        gradescope="results/feedback/{student}/results.json",
    log:
        "results/logs/latest/steps/feedback/{student}.log",
    wildcard_constraints:
        student="[^/]+",
    resources:
        mem_mb=100,
    params:
        step=step_command,
        settings=settings_of("feedback/{student}"),
    shell:
        "{params.step} feedback/{wildcards.student:q} {threads} {resources.mem_mb}"


rule grade_class:
    """Gather the scores, and the commonest faults."""
    input:
        marks=read_by("grades", "results/grading/marks/"),
        feedback=read_by("grades", "results/feedback/"),
        trigger=trigger("grades"),
    output:
        table="results/grades.csv",
        page="results/grades.html",
    log:
        "results/logs/latest/steps/grades.log",
    resources:
        mem_mb=200,
    params:
        step=step_command,
        settings=settings_of("grades"),
    shell:
        "{params.step} grades {threads} {resources.mem_mb}"
