"""Readers of source files: one module per format, and the code that they share."""
