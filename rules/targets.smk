# A short name for each stage. Each builds the stages before it too.


rule generate:
    """The generated sources."""
    input:
        hub.generated_files,


rule hub:
    """The canonical tables, the masters and the manifest."""
    input:
        layout.MANIFEST,
        hub.master_files,


rule jars:
    """The jobs' JARs."""
    input:
        [] if plan.engine.name == "simulator" else plan.each_check(layout.JAR),


rule jobs:
    """The jobs' part files, not yet proven."""
    input:
        plan.each_check(layout.SUCCESS),


rule validate:
    """The proven tables and the validation report."""
    input:
        layout.REPORT,


rule databases:
    """The SQLite databases."""
    input:
        layout.DATABASE,
        [layout.MASTER_DATABASE] if hub.master_files else [],


rule reports:
    """The reports for people."""
    input:
        layout.PAGE,
        layout.QUALITY,
        layout.QUALITY_PDF,
