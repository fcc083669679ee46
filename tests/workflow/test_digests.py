import hashlib
import os
import time

from snakedoop.freshness import digests


def test_a_large_file_that_keeps_its_size_and_date_is_not_taken_for_the_old_one(here, monkeypatch):
    monkeypatch.setattr(digests, "_cache_folder", here / "notes")
    file = here / "large"
    for content in (b"a" * 100_000, b"b" * 100_000):
        file.write_bytes(content)
        os.utime(file, (1e9, 1e9))
        time.sleep(0.1)
        for _ in ("by reading", "from its note"):
            digests._known.clear()
            assert digests.sha256(file) == hashlib.sha256(content).hexdigest()
        assert len(list((here / "notes").iterdir())) == 1
