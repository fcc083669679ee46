"""SQL that turns a cell as it was typed into its canonical text: one module a type."""
