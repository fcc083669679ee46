import pytest

from ingesting import ingest, refusal
from snakedoop.inputs.lines import LinesInput

pytestmark = pytest.mark.usefixtures("here")
NOTES = LinesInput("notes")


def test_documents_are_named_by_their_path_below_the_folder(here):
    (here / "texts/more").mkdir(parents=True)
    (here / "texts/_b, c.txt").write_bytes('He said "cafe\u0301"\r\n\r\nand\tleft'.encode("utf-16"))
    (here / "texts/more/a.txt").write_bytes("Crème brûlée for two\n".encode("cp1252"))
    (here / "texts/empty.txt").touch()
    done = ingest(None, "documents", path="texts")
    assert done.rows == [
        ["_b, c.txt", 'He said "café"'],
        ["_b, c.txt", "and left"],
        ["more/a.txt", "Crème brûlée for two"],
    ]
    assert ingest(None, "documents", path="texts/more/*.txt").rows[0][0] == "a.txt"


def test_two_documents_cannot_have_one_name(here):
    for folder in "ab":
        (here / folder).mkdir()
        (here / folder / "same.txt").write_text("text")
    assert "would both be the document same.txt" in refusal(None, "documents", path=["a", "b"])


def test_a_pdf_is_not_counted_as_words():
    assert "is a PDF" in refusal(b"%PDF-1.7\n1 0 obj", "documents")


def test_lines_are_kept_as_they_are(here):
    text = ' a\t"b", \r\n\ncafe\u0301\rlast'
    done = ingest(text.encode("utf-16"), NOTES)
    assert (done.text, done.account.kept) == (text, 4)
    (here / "next.txt").write_text("next")
    assert ingest(None, NOTES, path=["source.csv", "next.txt"]).text == text + "\nnext"
