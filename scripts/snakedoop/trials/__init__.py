"""Trials: the same program on the same rows, under other schedules that Hadoop allows."""
