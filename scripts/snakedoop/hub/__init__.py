"""The hub: converts source files to the canonical tables that every later stage reads."""
