"""From sources to the canonical tables that every later stage reads."""
