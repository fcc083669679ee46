"""Reports for people: on the quality of the data, and on the run."""
