"""The kinds of oracle, one module each. Every kind subclasses `model.oracle.Oracle`.

Each run loads these modules, so their methods import DuckDB only when they are called.
"""
