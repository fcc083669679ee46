"""Spark's driver: a process of its own, which answers SQL until its input ends.

It gives Spark no Python to run, so the cluster's workers need none.
"""

import json
import os
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING or __package__:
    from snakedoop.worker_scripts.messages import read_message, write_message
else:
    from messages import read_message, write_message


def answer(spark: Any, request: dict[str, Any]) -> object:
    """Return the query's rows or, if the request names a `view`, create it and return its types."""
    if "paths" in request:
        frame = spark.read.options(**request["options"]).load(request["paths"], request["format"])
        frame = frame.select("*", "_metadata")
    else:
        frame = spark.sql(request["sql"])
    if "view" not in request:
        return frame.collect()
    # A stored view is computed once, so every later query sees the same rows.
    (frame.localCheckpoint() if request.get("stored") else frame).createOrReplaceTempView(
        request["view"]
    )
    return frame.dtypes


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Spark's JVM would write among the replies
    from pyspark.sql import SparkSession

    spark = None
    while message := read_message(sys.stdin.buffer):
        try:
            spark = spark or SparkSession.builder.getOrCreate()
            reply = {"answer": json.dumps(answer(spark, json.loads(message["request"]))).encode()}
        except Exception as error:
            reply = {"error" if spark else "unstarted": str(error).encode(errors="replace")}
        write_message(replies, reply)
    if spark:
        spark.stop()


if __name__ == "__main__":
    main()
