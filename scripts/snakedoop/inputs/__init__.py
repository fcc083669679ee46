"""The kinds of input, one module each. Every kind subclasses `model.inputs.InputTable`.

Each run loads these modules, so their methods import DuckDB and the readers only when called.
"""
