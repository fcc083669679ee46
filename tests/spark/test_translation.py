"""Translated SQL gives what DuckDB gives, or is refused. Awkward values go through both."""

from pathlib import Path

import pytest

from harness import Project, read_rows
from proving import answer, job_folder
from snakedoop import sql
from snakedoop.config.job_folders import example_folders, load_job
from snakedoop.errors import UserError
from snakedoop.files import write_rows
from snakedoop.model.budget import Budget
from snakedoop.model.inputs import Input
from snakedoop.model.output import JobRecord, Output
from snakedoop.spark.judge import SparkComparison
from snakedoop.spark.oracle import create_expected, spark_views

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.slow]

COLUMNS = {
    "id": "integer",
    "s": "text",
    "num": "text",
    "n": "integer",
    "d": "decimal",
    "x": "double",
    "day": "date",
    "t": "timestamp",
}
ROWS = [
    [1, "ΟΔΟΣ İ ß", "1.5", 5, "2.675", "2.5", "2024-02-29", "2024-02-29T23:59:59.999900"],
    [2, "\xa0a b  c\\ ", " -2.5 ", -7, "-0.5", "1.005", "2023-12-31", "2024-03-01T00:00:00"],
    [3, "a.b\x0b${x}", "1e3", 0, "0.000000001", "1e-07", "1999-01-01", "1999-01-01T12:30:00"],
    [4, "", "", "", "", "", "", ""],
    [5, "😀a%b_", "none", 2, "123456.123456789", "-3.5", "2024-01-01", "2024-01-01T00:00:00"],
    [6, "a", ".5", 2, "", "123456789.25", "", "2024-01-01T00:00:00.500000"],
]
SETTINGS = {"limit": 2, "rate": 0.25, "names": ["a", "it's"]}

OF_A_ROW = {
    "arithmetic": """n / 2; d / 4; n // 2; n % 3; d * d; d + n - 1; x * 1e16; -x; abs(d); n * 1.5
        sqrt(abs(x)); greatest(n, 1); least(d, 1); day - date '2024-01-01'; (n / 2)::int""",
    "rounding": """round(x); round(x, 2); round(d, 2); round(d / 1, 2); floor(x); ceil(d); floor(n)
        x::bigint; d::int; x::decimal(18, 2); d::decimal(18, 2); d::double""",
    "casts": """try_cast(num as int); try_cast(num as double); try_cast(num as decimal(9, 1))
        t::date; day::timestamp; try_cast(day::varchar as date); x::varchar; (n > 1)::int
        s || n || x; concat(s, x, d); concat_ws('-', s, x, t)""",
    "text": r"""lower(s); upper(s); trim(s); ltrim(s, 'a'); length(s); substr(s, 2, 2); left(s, 2)
        right(s, 2); replace(s, 'a', '${y}'); strpos(s, 'b'); starts_with(s, 'a')
        ends_with(s, '_')
        contains(s, '.'); s like '%\ '; s not like 'a_b%'; s ilike 'οδοσ%'
        split_part(s, ' ', 2)
        split_part(s, chr(32), -1); string_split(s, '.')[2]; len(string_split(s, ' '))""",
    "patterns": r"""regexp_matches(s, '\s\$'); regexp_full_match(s, '\w|\p{Lu}.*')
        regexp_extract(s, '([a-z])[.%]', 1); regexp_extract(s, '\S+')
        regexp_replace(s, '(a)(.)', '\2$\11', 'g'); regexp_extract_all(s, '[^\s.]+')[2]
        string_split_regex(s, '\s+')[2]; regexp_split_to_array(s, 'a')[1]""",
    "times": """year(day); month(t); day(t); hour(t); minute(t); second(t); extract(second from t)
        date_trunc('month', t); strftime(t, '%Y-%m-%dT%H:%M:%S')
        datediff('day', t, '2024-03-01'::date)
        datediff('millisecond', day::timestamp, t); date_diff('month', day, t)""",
    "choices": """case when n > 0 then 'up' else s end; if(n in (2, 5), 1, 0); coalesce(s, 'none')
        nullif(n, 2); n between 0 and getvariable('limit'); n * getvariable('rate'); s is not null
        list_contains(getvariable('names'), s); n is distinct from 2; not (n = 2 or x < 0)
        list_position(list_append(getvariable('names'), 'z'), s)""",
    "windows": """row_number() over (order by n desc, id); rank() over (order by n)
        dense_rank() over (order by d desc); lag(s) over (order by id)
        lead(n, 2) over (order by id)
        sum(n) over (order by id rows between 1 preceding and current row); avg(n) over ()""",
}
OF_ALL_ROWS = """count(*); count(distinct n); sum(d); round(avg(d), 6); avg(n); min(s); max(t)
    count(*) filter (n > 0); arg_max(d, id); arg_min(s, n); bool_or(n > 2); bool_and(n > 2)
    first(s order by n desc, id); first(id order by d); string_agg(s, '|' order by id)
    round(stddev(n), 6)
    arg_max(s, id) filter (n < 0); avg(n) filter (n > 0)"""
QUERIES = [
    "select w v, count(*) id from (select unnest(string_split(s, ' ')) w from t) group by all",
    "select w as v, id from t, unnest(string_split(s, 'a')) as u(w)",
    "create temp view big as from t where n > 0;\nfrom big select id, s as v -- done;",
    "with a as (select * exclude (s) from t) select id, n + 1 as v from a where v > 2",
    "select id, n as v from t qualify row_number() over (partition by n order by id) = 1",
    "select id, n as v from t order by n desc, id limit 2 offset 1",
    "select id, b.s as v from t full join (select id + 3 as id, s from t) as b using (id)",
    "select id, s as v from t where n not in (select n from t where id < 3)",
    "select id, s as v from t as a where exists (from t where n > a.n)",
    f"select n as id, round(n / 1000, 2) as v from (select unnest({[*range(-995, 3000, 10)]}) n)",
    "select 1 as id, string_agg(distinct num, ',' order by num) as v from t",
    "select n as id, 'x' as v from t except select 2, 'x' union all select 9, 'y'",
    "select distinct n as id, v from t, (values ('a'), ('b')) as letters(v)",
]


def job_with(query, columns):
    output = {"id": "integer"} | dict.fromkeys(columns, "text")
    declared = {"inputs": {"t": COLUMNS}, "output": output, "key": ["id"], "settings": SETTINGS}
    return load_job(job_folder("job", sql=query, **declared)).task


def on_spark(spark, task):
    views = spark_views(task, Budget())
    write_rows(Path("t.csv"), COLUMNS, ROWS)
    with sql.connect(Budget()) as db:
        db.execute(f"copy ({task.inputs[0].scan(Path('t.csv'), Path())}) to 't.parquet'")
    spark.read("sent", "parquet", [f"file:{Path.cwd()}/t.parquet"])
    spark.view("t", "select * except (_metadata) from sent")
    create_expected(spark, task, views)
    return sorted([cell or "" for cell in row] for row in spark.rows("select * from expected"))


def on_duckdb(task):
    return sorted(
        read_rows(answer(task, [Input(task.inputs[0], Path("t.csv"))], Path("e.csv")).rows)
    )


@pytest.mark.parametrize("kind", [*OF_A_ROW, "aggregates"])
def test_an_expression_has_the_same_value(spark, kind):
    given = OF_A_ROW.get(kind, OF_ALL_ROWS).replace("\n", ";").split(";")
    columns = {f"c{number}": expression.strip() for number, expression in enumerate(given)}
    cells = ", ".join(f"{expression} as {column}" for column, expression in columns.items())
    task = job_with(f"select {'id' if kind in OF_A_ROW else '1 as id'}, {cells} from t", columns)
    sides = on_spark(spark, task), on_duckdb(task)
    theirs, ours = (
        dict(zip(["id", *given], zip(*rows, strict=True), strict=True)) for rows in sides
    )
    assert theirs == ours


@pytest.mark.parametrize("query", QUERIES)
def test_a_query_has_the_same_rows(spark, query):
    task = job_with(query, ["v"])
    assert on_spark(spark, task) == on_duckdb(task)


@pytest.mark.parametrize(
    "value",
    [
        *("median(d) over ()", "d // 2", "reverse(s)", "s[1:2]", "t + interval 1 day", "x::float"),
        *("regexp_replace(s, 'a', 'b')", r"regexp_matches(s, '\bb')", "regexp_matches(s, s)"),
        *("regexp_matches(s, '[[:alpha:]]')", "string_split_regex(s, 'a*')[1]", "dayofweek(t)"),
        *("string_split(s, '')[1]", "first(s) over ()", "unnest([1, 2]) + unnest([3, 4])"),
        *("max(n, 2) over ()", "(select string_agg(x, '' order by id) from t)"),
        "(select max(k) from t, unnest([n]) with ordinality as u(v, k))",
        *("avg(distinct n) over ()", "strftime(t, '%a')", "s.upper().reverse()"),
    ],
)
def test_what_spark_would_read_in_another_way_is_refused(value):
    task = job_with(f"select id, {value} as v from t", ["v"])
    with pytest.raises(UserError, match=r"cannot be translated .* as job/expected\.spark\.sql"):
        spark_views(task, Budget())


@pytest.mark.parametrize(
    "value", ["substr(s, n, 2)", "upper(s || 'ﬁ')", "try_cast(num || '_0' as int)", "1 / n"]
)
def test_a_value_on_which_they_differ_stops_it(spark, value):
    with pytest.raises(UserError, match=r"fails in Spark: .* as job/expected\.spark\.sql"):
        on_spark(spark, job_with(f"select id, {value} as v from t", ["v"]))


def test_sql_for_spark_takes_the_place_of_the_translation(spark):
    own = "-- two; statements\ncreate temp view few as select * from t limit 1;\n"
    job_folder(
        "job", {"expected.spark.sql": own + "select id, getvariable('names')[1] v from few;"}
    )
    assert on_spark(spark, job_with("select median(id) as id, '' as v from t", ["v"])) == [
        ["1", "it's"]
    ]


@pytest.mark.parametrize(
    "statement",
    ["insert overwrite directory '{}/out' using csv select 1", "select * from csv.`{}/t.csv`"],
)
def test_sql_for_spark_neither_writes_nor_opens_a_file(spark, statement):
    job_folder("job", {"expected.spark.sql": statement.format(Path.cwd())})
    with pytest.raises(UserError, match=r"(?i)expected\.spark\.sql: .*(syntax|cannot be found)"):
        on_spark(spark, job_with("select 1", ["v"]))
    assert not Path("out").exists()


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("hub"))
    project.passes("hub", "--config", "run=[real]", "generate={real_rows: 300}")
    return project / "data/hub/real"


@pytest.mark.parametrize("folder", example_folders(), ids=lambda folder: folder.name)
def test_a_built_in_job_has_the_same_answer_on_the_awkward_rows_of_real(spark, hub, folder, here):
    task = load_job(folder).task
    inputs = [Input(table, hub / f"{table.name}.csv") for table in task.inputs]
    case = SparkComparison(task, inputs, Output(here / "none", JobRecord("local")))
    case.pack(here)
    spark.shipped = f"file:{here}"
    case.answer(spark, None)
    rows = sorted([cell or "" for cell in row] for row in spark.rows("select * from expected"))
    assert rows == sorted(read_rows(answer(task, inputs, here / "expected.csv").rows)) != []
