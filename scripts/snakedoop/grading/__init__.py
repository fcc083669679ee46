"""Many programs for one task: from what was handed in to a score."""
