"""The parts of the search that need no program."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snakedoop.inputs.rows import RowsInput
from snakedoop.model.inputs import Input
from snakedoop.model.schedule import TrialSchedule
from snakedoop.model.tables import Column
from snakedoop.model.trace import RoundTrace
from snakedoop.trials.rounding import differ_only_by_rounding
from snakedoop.trials.sampling import sample
from snakedoop.trials.schedules import FIELDS_BY_CAUSE, differences, trial_schedules
from snakedoop.trials.shrinking import fewest


@given(
    st.integers(1, 300).flatmap(
        lambda n: st.tuples(st.just(n), st.sets(st.integers(0, n - 1), min_size=1, max_size=4))
    )
)
def test_shrinking_keeps_just_the_rows_that_are_needed_in_their_order(case):
    count, needed = case
    assert fewest(tuple(range(count)), needed.issubset) == tuple(sorted(needed))


def test_shrinking_drops_rows_that_can_only_go_in_pairs():
    assert fewest(tuple(range(7)), lambda rows: 3 in rows and len(rows) % 2 == 1) == (3,)


def test_the_schedules_cover_every_pair_of_causes():
    schedules = list(trial_schedules(TrialSchedule(), [RoundTrace(1, 1, True)], 100))
    covered = {pair for s in schedules for pair in combinations(differences(s, TrialSchedule()), 2)}
    assert covered == set(combinations(FIELDS_BY_CAUSE, 2))


@given(st.lists(st.integers(0, 10**9), max_size=60), st.integers(4, 40))
def test_a_sample_neither_invents_nor_reorders_rows(tmp_path_factory, cells, most):
    lines = [f"{number},{cell}\n".encode() for number, cell in enumerate(cells)]
    (file := tmp_path_factory.mktemp("rows") / "t.csv").write_bytes(b"".join([b"a,b\n", *lines]))
    taken = sample([Input(RowsInput("t", (Column("a"), Column("b"))), file)], most)
    chosen = [line for _, line in taken.rows]
    assert chosen == [line for line in lines if line in chosen]
    assert taken.whole == (chosen == lines) == (len(lines) <= most)
    assert len(chosen) <= most


@pytest.mark.parametrize(
    ("other", "on_the_boundary", "harmless"),
    [
        (b"AA\t1.2500000000001", False, True),
        (b"AA\t1.26", True, True),
        (b"AA\t1.26", False, False),
        (b"AA\t1.27", True, False),
        (b"BA\t1.25", True, False),
    ],
)
def test_only_the_noise_of_doubles_is_forgiven(other, on_the_boundary, harmless):
    columns = [Column("carrier"), Column("mean", "decimal", places=2)]
    found = differ_only_by_rounding([b"AA\t1.25"], [other], columns, lambda *_: on_the_boundary)
    assert found is harmless
