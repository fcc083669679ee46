"""The jobs stay right where a table is full, a key is huge, or files are many."""

import pytest

from harness import CACHE, FLIGHTS

pytestmark = pytest.mark.slow


def counter(project, job, name):
    groups = project.record(job)["counters"][0].values()
    return next(group[name] for group in groups if name in group)


def test_more_keys_than_the_mappers_table_holds(project):
    lookups = "".join(f"C,FL-{n % 20_000},,Hit\n" for n in range(60_000))
    small_table = {"hadoop": {"properties": {"snakedoop.table.bytes": 100_000}}}
    project.supply(settings=small_table, flights=FLIGHTS, cache=CACHE + lookups)
    project.passes()
    assert counter(project, "cache_join", "Flushes of a full table") > 10
    assert counter(project, "cache_join", "Lookups with a flight") == 6
    assert len(project.table("cache_join")) == 20_001


def test_keys_of_a_megabyte_in_a_small_heap(project):
    lookups = f"C,{'x' * (1 << 20)},,Hit\n" * 130
    project.supply(settings={"hadoop": {"memory_mb": 128}}, flights=FLIGHTS, cache=CACHE + lookups)
    project.passes()
    assert counter(project, "cache_join", "Lookups without a flight") == 1 + 130


def test_more_flights_than_fit_name_the_setting_to_raise(project):
    flights = "".join(f"X-{n},{'an airline ' * 40},,,,,\n" for n in range(100_000))
    project.supply(settings={"hadoop": {"memory_mb": 128}}, flights=FLIGHTS + flights, cache=CACHE)
    assert "Raise hadoop.memory_mb" in project.run("validate").output
    project.passes("validate", "--config", "hadoop={memory_mb: 256}")


def test_one_author_with_a_million_books_in_a_small_heap(project):
    title = "a title long enough that they could not all be held at once " * 2
    books = "author_id,year,title\n" + "".join(f"1,2000,{title}{n}\n" for n in range(1_000_000))
    authors = "author_id,name\n1,Prolific\n"
    project.supply(settings={"hadoop": {"memory_mb": 128}}, authors=authors, books=books)
    project.passes()
    assert project.check("book_author_join")["matching_rows"] == 1_000_000


def test_ten_thousand_documents_are_one_map_task(project):
    for number in range(10_000):
        project.write(f"texts/{number}.txt", f"document {number}")
    project.configure(engine="local", datasets={"mine": {"documents": "texts"}})
    project.passes("results/tables/mine/inverted_index.csv")
    assert counter(project, "inverted_index", "Shuffled Maps ") == 1
    assert len(project.table("inverted_index")) == 20_000
