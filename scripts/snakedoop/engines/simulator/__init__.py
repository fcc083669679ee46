"""The simulator engine, which runs a job's Python form where there is no Java."""
