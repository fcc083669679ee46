"""Scripts that are copied to where a program runs. They need only Python 3.8 or `sh`."""
