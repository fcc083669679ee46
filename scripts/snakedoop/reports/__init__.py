"""Human-readable reports on the quality of the data and on the run."""
