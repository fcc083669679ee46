# A short name for each stage. Each builds the stages before it too.


rule generate:
    """The generated sources."""
    input:
        [raw_source(place) for place in plan.hub if place.dataset in GENERATED],


rule hub:
    """The canonical tables, the masters and the manifest."""
    input:
        "data/hub/data_hub_manifest.csv",
        master_files(plan),


rule jars:
    """The jobs' JARs."""
    input:
        plan.each_check("results/jars/{job}.jar", run=True) if engine.runs_jars else [],


rule jobs:
    """The jobs' part files, not yet proven."""
    input:
        plan.each_check("results/output/{dataset}/{job}/_SUCCESS"),
        list(input_links(plan)),


rule validate:
    """The proven tables and the validation report."""
    input:
        "results/VALIDATION_REPORT.json",


rule databases:
    """The SQLite databases."""
    input:
        "results/bd_project.db",
        ["data/hub/data_master.db"] if master_files(plan) else [],


rule reports:
    """The reports for people."""
    input:
        "results/report.html",
        "results/data_quality_report.json",
        "results/data_quality_report.pdf",


rule grade:
    """The grades of a class, and each student's feedback."""
    input:
        "results/grades.csv",


rule prune:
    """Remove the results of datasets and jobs that the configuration does not name."""
    input:
        trigger=trigger("prune"),
    log:
        "results/logs/latest/steps/prune.log",
    resources:
        mem_mb=100,
    params:
        step=step_command,
    shell:
        "{params.step} prune {threads} {resources.mem_mb}"
