"""SQL that converts a raw cell to its canonical text, with one module per type."""
