"""The data types that the stages pass to each other. Nothing here does any work."""
