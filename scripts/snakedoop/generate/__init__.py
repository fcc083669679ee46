"""The generated datasets, with one module per table."""
