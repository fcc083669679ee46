"""Combining several files or datasets into one table: bad rows, repeated keys and overlaps."""
