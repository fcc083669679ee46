"""Converting the rows of one source file to canonical cells."""
