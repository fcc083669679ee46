"""Grading many programs against one task: from a submission's files to its score."""
