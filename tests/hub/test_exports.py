"""Exports of banks, tills and spreadsheets: amounts, guarded cells, footers and short rows."""

import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingesting import ingest, refusal
from snakedoop.inputs.rows import RowsInput
from snakedoop.model.tables import Column

pytestmark = pytest.mark.usefixtures("here")
PAID = RowsInput("paid", (Column("shop"), Column("amount", "decimal")))
COUNTED = RowsInput(
    "counted", (Column("shop"), Column("n", "integer"), Column("amount", "decimal"))
)


def payments(*amounts, delimiter="\t"):
    return "".join(f"{a}{delimiter}{b}\n" for a, b in [PAID.names, *(("x", a) for a in amounts)])


def amounts(content, **options):
    return [row[-1] for row in ingest(content, PAID, **options).rows]


@pytest.mark.parametrize(
    "forms",
    [
        {"$1,400.00": "1400", "($30.00)": "-30", "-$5": "-5", "$-5": "-5", "$ (2.50)": "-2.5"},
        {" $-   ": "0", "$.99": "0.99", "(1,200.50)": "-1200.5", "7": "7", "30.00-": "-30"},
        {
            "12,50 €": "12.5",
            "-1.234,56\xa0€": "-1234.56",
            "€ 3": "3",
            "12,- €": "12",
            "(4 €)": "-4",
        },
        {"R$ 1.234,56": "1234.56"},
        {"CHF 1'400.50": "1400.5", "3 CHF": "3"},
        {"1 200,50 kr": "1200.5", "Kr. 5": "5"},
        {"'-70.00": "-70", "'+5": "5", "'007": "7", '="-1.50"': "-1.5"},
    ],
)
def test_an_amount_is_its_number(forms):
    assert amounts(payments(*forms)) == list(forms.values())


@pytest.mark.parametrize("cell", ["(1999)", "12-", "$5k", "-$-5", "($5", "$", "12 KG", "$1.2.3"])
def test_what_is_no_amount(cell):
    assert f'amount "{cell}" is not a number' in refusal(payments("1.5", cell), PAID)


@settings(max_examples=5)
@given(st.lists(st.decimals(-(10**7), 10**7, places=2), min_size=1, max_size=40), st.booleans())
def test_any_amount_as_accountants_write_it(values, european):
    def written(value):
        digits = f"{abs(value):,.2f}"
        if european:
            return f"{'-' * (value < 0)}{digits.translate(str.maketrans('.,', ',.'))} €"
        return f"(${digits})" if value < 0 else f"${digits}"

    assert [*map(Decimal, amounts(payments(*map(written, values))))] == values


def test_two_currencies_in_a_column_stop_quarantine_too(here):
    message = refusal(payments("$5", "7", "€6"), PAID, on_bad_rows="quarantine")
    assert "amount has two currencies, as in €6 and $5" in message
    for number, amount in enumerate(["$5", "$5", "$5", "6 USD", "£7"]):
        (here / f"{number}.tsv").write_text(payments(amount))
    assert "3.tsv: amount has two currencies" in refusal(None, PAID, path="*.tsv")
    assert amounts("shop,amount\na,$5\nb,€6\n", only={"shop": "b"}) == ["6"]


def test_an_amount_in_the_first_row_shows_that_it_is_no_header():
    message = refusal("a,($5.00)\nb,$6\n", PAID, columns={"shop": 1, "amount": 2})
    assert "this reads as data" in message


def test_a_formula_that_keeps_a_cell_as_text_is_that_text():
    content = '="author_id",name\n="017",=1+1\n"=""018""","=""say """"hi"""""""\n="019",=""\n'
    assert ingest(content, "authors").rows == [["017", "=1+1"], ["018", 'say "hi"'], ["019", ""]]
    as_json = '{"author_id": "=\\"017\\"", "name": "\'-1"}\n'
    assert ingest(as_json, "authors").rows == [['="017"', "'-1"]]


@pytest.mark.parametrize(
    "content",
    [
        payments("1.250", "980", "12.000", delimiter=";"),
        payments("1.251", delimiter=";"),
        payments("1.250 €", "980 €"),
        "shop\tamount\tshare\nx\t1.250\t0,5\n",
    ],
)
def test_a_point_that_may_group_thousands_asks_for_the_mark(content):
    assert "decimal_mark" in refusal(content, PAID, on_bad_rows="quarantine")
    assert "quarantine" not in refusal(content, PAID)
    assert amounts(content, decimal_mark=",")[0].startswith("125")
    assert amounts(content, decimal_mark=".")[0].startswith("1.25")


@pytest.mark.parametrize(("last", "first"), [("0.5", "1.251"), ("0,5", "1251")])
def test_a_late_row_of_a_semicolon_file_tells_the_mark(last, first):
    assert amounts(payments(*["1.251"] * 5000, last, delimiter=";"))[0] == first


def test_a_decimal_comma_beside_points_in_other_columns_asks_for_the_mark():
    content = 'shop,amount,rate\na,"1,25",2.5\nb,3,1.250\n'
    message = refusal(content, PAID, on_bad_rows="quarantine")
    assert "line 2: 1,25 has a decimal comma, but 2.5 in another column" in message
    assert amounts(content, decimal_mark=",") == ["1.25", "3"]
    both = RowsInput("both", (*PAID.columns, Column("rate", "decimal")))
    assert "decimal_mark" in refusal(content, both)
    rows = ingest(content, both, decimal_mark={"amount": ","}).rows
    assert rows == [["a", "1.25", "2.5"], ["b", "3", "1.25"]]
    assert amounts("shop;day;amount\n10.0.0.1;13.03.2024;1,25\n") == ["1.25"]


SOLD = "shop,n,amount\nA,1,0.10\nB,2,0.20\n"


@pytest.mark.parametrize(
    "footer",
    [
        "Total (2 rows),3,0.30",
        "Total général,3,",
        "GRAND TOTAL (all shops),,$0.30",
        "Gesamtsumme,3,0.15",
        "Итого:,3,0.3\n\nPrinted on Monday,,",
        "合計,3,0.3",
    ],
)
def test_a_last_row_that_sums_the_others_up_is_bad(footer):
    label = footer.partition(",")[0]
    assert f'line 4: the row "{label}" reads as a total' in refusal(f"{SOLD}{footer}\n", COUNTED)
    set_aside = ingest(f"{SOLD}{footer}\n", COUNTED, on_bad_rows="quarantine")
    assert label not in [row[0] for row in set_aside.rows]
    assert ingest(f"{SOLD}{footer}\n", COUNTED, values={"shop": {label: label}}).rows[2][0] == label


@pytest.mark.parametrize("last", ["Total Energies,4,0.5", "C,3,0.30", "Totally,3,0.30"])
def test_a_last_row_with_only_the_word_or_only_the_sums_is_data(last):
    assert len(ingest(f"{SOLD}{last}\n", COUNTED).rows) == 3


def test_each_of_many_small_files_may_end_in_a_total(here):
    for number in range(5):
        (here / f"{number}.csv").write_text(f"{SOLD}Total (2 rows),3,0.3\n")
    account = ingest(None, COUNTED, path="?.csv", on_bad_rows="quarantine").account
    assert (account.kept, account.rejected) == (10, 5)


def test_rows_that_lack_only_unused_cells_are_read_if_there_are_two():
    content = "shop,amount,by,note\na,1,x,y\nb,2\nc,3,x\nd,4\ne\nf\n"
    found = ingest(content, PAID, on_bad_rows="quarantine")
    assert [row[0] for row in found.rows] == ["a", "b", "d"]
    assert [row[1] for row in found.rejected] == ["4", "6", "7"]
    assert found.account.notes == ["has 2 rows that lack only unused cells"]


def test_an_arrival_before_its_departure_on_one_date_is_counted():
    content = "flight_id,day,out,in\n1,2024-03-13,23:10,01:05\n2,2024-03-13,08:00,09:00\n"
    times = {"departure_time": ["day", "out"], "arrival_time": ["day", "in"]}
    absent = dict.fromkeys(["airline", "origin", "destination", "status"])
    account = ingest(content, "flights", columns=times | absent).account
    assert account.times_out_of_order == {"arrival_time before departure_time": 1}
    assert account.notes[0].startswith("has 1 row with arrival_time before departure_time, as both")


@pytest.mark.parametrize(
    ("code_page", "name"),
    [
        ("cp1252", "José Müller"),
        ("cp1251", "Иван Петров"),
        ("gb18030", "王小明"),
        ("cp1250", "Łódź"),
    ],
)
@pytest.mark.parametrize("utf8_rows", [[2], [199], range(3, 200)])
def test_utf8_among_a_code_page_stops_at_the_line(code_page, name, utf8_rows):
    lines = [
        f"{n},{name}\n".encode("utf-8" if n in utf8_rows else code_page) for n in range(2, 200)
    ]
    message = refusal(b"author_id,name\n" + b"".join(lines), "authors", on_bad_rows="quarantine")
    other = min({*range(2, 200)} - {*utf8_rows})
    assert re.search(f"line {utf8_rows[0]}: this is UTF-8 .* but line {other} is in", message)
    assert "a file of its own" in message


def test_chinese_beside_a_latin_word_is_not_taken_for_utf8():
    names = ["jdk目录", *["我们的数据是从北京和上海的商店收集来的"] * 5]
    content = "author_id,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names))
    assert [row[1] for row in ingest(content.encode("gb18030"), "authors").rows] == names


def test_a_code_page_that_is_valid_utf8_by_chance_is_read():
    names = ["SPÓŁKA", "PÓŁ", "Zażółć gęślą jaźń", "Świętokrzyskie, Łódź i Gdańsk"]
    content = "author_id;name\n" + "".join(f"{n};{name}\n" for n, name in enumerate(names))
    assert [row[1] for row in ingest(content.encode("cp1250"), "authors").rows] == names
