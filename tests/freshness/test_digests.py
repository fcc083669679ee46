"""The digests of large files are cached on disk, for the other processes of a run."""

import hashlib
import os
import time

import pytest

from snakedoop.freshness import digests


@pytest.fixture
def reads(here, monkeypatch):
    """The files that have been read whole."""
    files, file_digest = [], hashlib.file_digest
    monkeypatch.setattr(digests, "_cache_folder", here / "cache")
    monkeypatch.setattr(hashlib, "file_digest", lambda f, n: files.append(f) or file_digest(f, n))
    return files


def digest_in_a_new_process(file):
    digests._known.clear()
    return digests.sha256(file)


def test_a_file_is_read_once_and_again_when_it_changes_with_the_same_size_and_date(here, reads):
    file = here / "large"
    for versions, content in enumerate((b"a" * 100_000, b"b" * 100_000), 1):
        file.write_bytes(content)
        os.utime(file, (1e9, 1e9))
        time.sleep(0.1)
        for _ in ("by reading", "from the cache"):
            assert digest_in_a_new_process(file) == hashlib.sha256(content).hexdigest()
        assert len(reads) == versions


def test_a_cache_entry_that_was_cut_short_is_not_believed(here, reads):
    (file := here / "large").write_bytes(b"a" * 100_000)
    time.sleep(0.1)
    digest = digest_in_a_new_process(file)
    (entry,) = (here / "cache").iterdir()
    entry.write_text(entry.read_text()[:-9])
    assert (digest_in_a_new_process(file), len(reads)) == (digest, 2)
