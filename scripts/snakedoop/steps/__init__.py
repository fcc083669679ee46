"""The steps of a run: each one's files and work, and the process that performs it."""

SERVER_VARIABLE = "SNAKEDOOP_STEP_SERVER"  # the fork server's socket, while a run has one
