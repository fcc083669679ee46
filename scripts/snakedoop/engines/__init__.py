"""Compiling jobs and running them."""
