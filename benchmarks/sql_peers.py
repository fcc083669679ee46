"""The three jobs as SQL, on DuckDB or PySpark. Arguments: ENGINE JOB INPUT_DIR OUTPUT_DIR."""

import sys
from pathlib import Path

TABLES = {
    "attendance": "emp_id string, check_in timestamp, check_out string,"
    " status string, department string",
    "cache": "cache_id string, flight_id string, query_time string, cache_status string",
    "flights": "flight_id string, airline string, origin string, destination string,"
    " departure_time string, arrival_time string, status string",
    "sales": "moment timestamp, department string, product string",
}
QUERIES = {
    "time_slots": """
        select case when hour(check_in) between 6 and 11 then 'Morning'
                    when hour(check_in) between 12 and 17 then 'Afternoon' else 'Night' end as slot,
            count(*) as n, count_if(status = 'Present') as p, count_if(status = 'Absent') as a
        from attendance group by 1""",
    "cache_join": """
        select c.flight_id, f.flight_id is not null as matched, airline, origin, destination,
            departure_time, arrival_time, status, n, hits, misses, expired
        from (select flight_id, count(*) as n, count_if(cache_status = 'Hit') as hits,
                  count_if(cache_status = 'Miss') as misses,
                      count_if(cache_status = 'Expired') as expired
              from cache group by 1) as c
        left join flights as f on f.flight_id = c.flight_id""",
    "peak_hour": """
        select d, department, product, max_by(h, n * 24 - h) as peak, max(n) as sales
        from (select cast(moment as date) as d, department, product, hour(moment) as h,
            count(*) as n
              from sales group by 1, 2, 3, 4) as hours
        group by 1, 2, 3""",
}


def on_duckdb(query: str, tables: dict[str, Path], output: Path) -> None:
    import duckdb

    for table, file in tables.items():
        columns = dict(column.split() for column in TABLES[table].split(","))
        duckdb.read_csv(str(file), header=True, columns=columns).create_view(table)
    output.mkdir()
    duckdb.execute(
        f"copy ({query}) to ? (format csv, sep '\t', header false)", [str(output / "part-0")]
    )


def on_spark(query: str, tables: dict[str, Path], output: Path) -> None:
    from pyspark.sql import SparkSession

    settings = {"spark.sql.shuffle.partitions": 4, "spark.sql.session.timeZone": "UTC"}
    settings |= {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
    spark = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    for table, file in tables.items():
        spark.read.csv(str(file), schema=TABLES[table], header=True).createTempView(table)
    spark.sql(query).write.csv(str(output), sep="\t")


if __name__ == "__main__":
    _, engine, job, folder, target = sys.argv
    used = {table: Path(folder, f"{table}.csv") for table in TABLES if f" {table} " in QUERIES[job]}
    {"duckdb": on_duckdb, "spark": on_spark}[engine](QUERIES[job], used, Path(target))
