"""`.ci/run` runs each test once, except for the cluster tests that are marked `extended`."""

import json
import re
import subprocess
import sys
import tomllib
from collections import defaultdict

from harness import CHECKOUT

LIST_MARKERS = """
import json, sys, pytest
class Lister:
    def pytest_collection_finish(self, session):
        marks = {item.nodeid: [mark.name for mark in item.iter_markers()] for item in session.items}
        print(json.dumps(marks), file=sys.stderr)
sys.exit(pytest.main(["--collect-only", "-m", ""], [Lister()]))
"""


def test_the_selections_of_ci_cover_every_test():
    options = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["pytest"]
    default = re.search(r"-m '(.*)'", options["ini_options"]["addopts"])[1]
    calls = re.findall(
        r"(?m)^ *stage \./run test\b(?: -m '(.*?)')?(.*)", (CHECKOUT / ".ci/run").read_text()
    )
    assert not any(further_arguments for _, further_arguments in calls)
    collected = subprocess.run(
        [sys.executable, "-c", LIST_MARKERS], cwd=CHECKOUT, capture_output=True, check=True
    )
    for test, markers in json.loads(collected.stderr.splitlines()[-1]).items():
        has = defaultdict(bool, dict.fromkeys(markers, True))
        runs = sum(eval(selection or default, {}, has) for selection, _ in calls)
        assert runs == (0 if has["extended"] and has["yarn"] else 1), test
