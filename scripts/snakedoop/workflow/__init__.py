"""What the Snakefile calls. No other package knows of Snakemake."""
