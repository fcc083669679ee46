"""The oracle and the comparison on Spark, for data that is too large for this machine."""
