"""How a job is declared, and one folder for each built-in job."""
