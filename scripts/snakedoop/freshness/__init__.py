"""Deciding which steps are stale, from checksums. This package knows nothing of Snakemake."""
