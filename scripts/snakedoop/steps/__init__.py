"""The steps of a run, and the seals that say whether their files are still true."""

SERVER_VARIABLE = "SNAKEDOOP_STEP_SERVER"  # the socket of `server.py`, while a run has one
