"""The configuration: its model, its layers and its error messages."""
