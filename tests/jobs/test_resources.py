"""A job's CSV resources, as its SQL sees them."""

import pytest

from harness import edit, read_rows
from proving import answer
from snakedoop.config.job_folders import load_job
from snakedoop.errors import UserError
from snakedoop.starters import write_job

RATES = "code,rate\n1.10,2.50\n007,\n"


@pytest.fixture
def answered(here):
    def rows(content, types="{rate: decimal}", query="code, rate * 2"):
        write_job(here, "job", python=True)
        (here / "job/rates [1].csv").write_bytes(content.encode())
        edit(here / "job/job.yaml", "key:", f"resources: ['rates [1].csv': {types}]\nkey:")
        (here / "job/expected.sql").write_text(
            f'from (select {query} from "rates [1]") as answer(carrier, total_minutes)'
        )
        answer(load_job(here / "job").task, [], here / "expected.csv")
        return read_rows(here / "expected.csv")

    return rows


@pytest.mark.parametrize(
    "content", [RATES, "\ufeff" + RATES.replace(",", ";").replace("\n", "\r\n\n")]
)
def test_a_column_is_text_unless_it_is_declared(answered, content):
    assert answered(content) == [["007", ""], ["1.10", "5"]]


@pytest.mark.parametrize(
    ("content", "types", "words"),
    [
        (RATES, "{}", "columns are text unless job.yaml declares them"),
        (RATES, "{rate: integer}", 'line 2: rate "2.50" is no integer'),
        (RATES, "{rates: decimal}", "Did you mean `rate`?"),
        (f"{RATES}1,2,3\n", "{}", "line 4: the row has 3 cells"),
        (f'{RATES}"1,2\n', "{}", "a quote does not close"),
        ("", "{}", "its first line has to give each column a name"),
    ],
)
def test_what_is_wrong_with_one_is_told(answered, content, types, words):
    with pytest.raises(UserError) as caught:
        answered(content, types)
    assert words in str(caught.value)
