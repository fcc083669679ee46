"""Which steps are stale, on a toy graph: source.txt -> `upper` -> `count` -> `report`."""

import contextlib
import os
import shutil
import time
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snakedoop import layout
from snakedoop.errors import UserError
from snakedoop.files import remove
from snakedoop.freshness import held_outputs
from snakedoop.freshness.checker import FreshnessChecker
from snakedoop.freshness.seal import seal_file
from snakedoop.freshness.sealing import begin, finish
from snakedoop.freshness.step import DiscoveredDependencies, Step

ORDER = ["upper", "count", "report"]


def upper(during):
    Path("upper.txt").write_text(Path("source.txt").read_text().upper())
    return during()


def count(letter):
    Path("count").mkdir()
    Path("count/part").write_text(str(Path("upper.txt").read_text().count(letter)))


def report():
    Path("report.txt").write_text(Path("count/part").read_text())


class Toys:
    """A StepSource, and a scheduler that deletes a step's outputs before it starts it."""

    def __init__(self):
        self.letter, self.sources, self.remote = "A", [Path("source.txt")], {}
        self.while_upper_runs = lambda: None
        Path("source.txt").write_text("banana")

    def __call__(self):
        return self.while_upper_runs()

    def __repr__(self):
        return "toys"

    def step(self, name):
        return {
            "upper": Step(
                partial(upper, self),
                sources=self.sources,
                outputs=["upper.txt"],
                optional_outputs=["rejected.txt"],
                remote_sources=self.remote,
            ),
            "count": Step(partial(count, self.letter), ["upper.txt"], outputs=["count"]),
            "report": Step(partial(report), ["count"], outputs=["report.txt"], claims_pass=True),
        }[name]

    def before(self, name):
        return ORDER[: ORDER.index(name)][-1:]

    def origins(self, step):
        return {"the setting `letter`": self.letter} if step.work.func is count else {}

    def run(self, names=ORDER):
        """Start each stale step, and return those that did their work."""
        checker, worked = FreshnessChecker(self), []
        stale = [name for name in names if not checker.is_fresh(name)]
        for name in stale:
            if not (change := checker.change(name)) or change.in_an_input:
                held_outputs.hold(name, self.step(name).outputs)
        for name in stale:
            for output in self.step(name).outputs:
                remove(Path(output))
            if started := begin(FreshnessChecker(self), name, time.time_ns()):
                finish(started, started.step.work(), time.time_ns())
                worked.append(name)
        shutil.rmtree(layout.SCRATCH, ignore_errors=True)
        return worked

    def why_stale(self):
        return FreshnessChecker(self).why_stale("report")


@pytest.fixture
def toys(here):
    toys = Toys()
    assert (toys.run(), toys.why_stale()) == (ORDER, None)
    return toys


def write(name, text, date=None):
    Path(name).write_text(text)
    if date:
        os.utime(name, (date, date))


# An edit, the reason that it gives, and the steps that then do their work.
EDITS = {
    "a source": (lambda _: write("source.txt", "papayaa"), "source.txt has changed", ORDER),
    "an older source of the same size": (
        lambda _: write("source.txt", "aanana", date=1e9),
        "source.txt has changed",
        ORDER,
    ),
    "a source that gives the same bytes": (
        lambda _: write("source.txt", "BANANA"),
        "source.txt has changed",
        ["upper"],
    ),
    "a source that gives the same count": (
        lambda _: write("source.txt", "papaya"),
        "source.txt has changed",
        ["upper", "count"],
    ),
    "a further source": (
        lambda toys: toys.sources.append(Path(__file__)),
        "test_toy_steps.py is new",
        ["upper"],
    ),
    "a source less": (lambda toys: toys.sources.clear(), "source.txt is no longer used", ["upper"]),
    "a file at a URI": (
        lambda toys: toys.remote.update({"hdfs:/a": "1 bytes at 2"}),
        "hdfs:/a is new",
        ["upper"],
    ),
    "a setting": (
        lambda toys: setattr(toys, "letter", "N"),
        "the setting `letter` has changed",
        ["count", "report"],
    ),
    "an output": (lambda _: write("upper.txt", "A"), "upper.txt has been edited", ["upper"]),
    "a deleted output": (lambda _: os.remove("count/part"), "count/part is gone", ["count"]),
    "a file in an output": (lambda _: write("count/more", ""), "count/more is new", ["count"]),
    "an optional output": (lambda _: write("rejected.txt", ""), "rejected.txt is new", ["upper"]),
    "a damaged seal": (lambda _: write(seal_file("count"), "{"), "not been done yet", ["count"]),
    "all seals": (lambda _: shutil.rmtree(".snakemake"), "not been done yet", ORDER),
}


@pytest.mark.parametrize(("edit", "reason", "steps"), EDITS.values(), ids=EDITS)
def test_an_edit_is_named_and_only_what_it_changes_is_redone(toys, edit, reason, steps):
    edit(toys)
    assert reason in toys.why_stale()
    assert (toys.run(), toys.why_stale(), toys.run()) == (steps, None, [])


def test_dates_alone_make_nothing_stale(toys):
    for number, file in enumerate(["report.txt", "count/part", "upper.txt", "source.txt"]):
        os.utime(file, (1e9 + number, 1e9 + number))
    assert toys.run() == []


def test_a_step_that_claims_a_pass_refuses_to_follow_a_stale_one(toys):
    write("source.txt", "cherry")
    with pytest.raises(UserError, match="Not proven, because upper is stale: source"):
        toys.run(["count", "report"])
    assert not Path("report.txt").exists()


def test_an_edit_during_a_step_leaves_it_unsealed_even_if_it_is_undone(toys):
    write("source.txt", "cherry", date=1e9)
    toys.while_upper_runs = lambda: write("source.txt", "x") or write("source.txt", "cherry")
    with pytest.raises(UserError, match=r"source\.txt changed while it was being read"):
        toys.run()
    assert "upper is stale: it has not been done yet" in toys.why_stale()


def test_a_file_that_the_work_found_is_tracked_but_not_one_that_it_wrote(toys):
    def work():
        write("log", "a line")
        return DiscoveredDependencies([Path("module.py")], named=[Path("words"), Path("log")])

    for name in ("module.py", "words", "source.txt"):
        write(name, "first")
    toys.while_upper_runs = lambda: time.sleep(0.02) or work()  # past the file system's clock tick
    toys.run()
    write("log", "another line")
    assert toys.why_stale() is None
    for name in ("module.py", "words"):
        write(name, "second")
        assert toys.why_stale() == f"upper is stale: {name} has changed"
        write(name, "first")


@settings(max_examples=25)
@given(st.lists(st.tuples(st.text("aAn", max_size=3), st.sampled_from("AN"), st.integers(0, 3))))
def test_a_fresh_report_is_always_right_wherever_runs_are_cut_short(tmp_path_factory, history):
    with contextlib.chdir(tmp_path_factory.mktemp("toys")):
        toys = Toys()
        for text, toys.letter, reached in history[:5]:
            write("source.txt", text, date=1e9)
            toys.run(ORDER[:reached])
            assert reached < len(ORDER) or toys.why_stale() is None
            if toys.why_stale() is None:
                assert Path("report.txt").read_text() == str(text.upper().count(toys.letter))
