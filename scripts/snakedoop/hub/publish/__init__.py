"""Writing the files beside a hub table, and reading the table back for SQL."""
