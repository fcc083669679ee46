"""Locating each of a table's columns in a file, independently of the file's format."""
