"""Reading an output, and comparing it with the right answer."""
