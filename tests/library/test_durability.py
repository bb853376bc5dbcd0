import errno
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from clairfin.errors import LibraryError
from clairfin.library import Library
from clairfin.settings import load_settings
from tests.support.shelving import best_passage, files_in, write_report

OLD = "Exports rose to 40 million in the year."
NEW = "Exports rose to 41 million, as restated."
KILLED_WHILE_WRITING = """
import os, signal, sys
from clairfin.library import Library
from clairfin.settings import load_settings
os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGKILL)
Library(load_settings(library=sys.argv[1])).add(sys.argv[2])
"""


@pytest.fixture
def restated(library, tmp_path):
    """A file that has changed since it was stored."""
    library.add(write_report(tmp_path / "report.pdf", OLD))
    return write_report(tmp_path / "report.pdf", NEW)


def test_at_every_step_of_a_write_the_folder_holds_one_whole_version(library, root, restated, monkeypatch):
    copies = []
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: copies.append(shutil.copytree(root, f"{root}-{len(copies)}")))
        library.add(restated)
    found = []
    for copy in copies:
        interrupted = Library(load_settings(library=copy))
        found.append(best_passage(interrupted, "report.pdf"))
        interrupted.add(restated)
        assert best_passage(interrupted, "report.pdf") == NEW
        assert len(files_in(root.with_name(copy.rpartition(os.sep)[2]))) == len(files_in(root))
    assert found == [OLD] * (len(copies) - 1) + [NEW]


def test_a_writer_killed_with_the_lock_in_hand_blocks_nobody(library, root, restated):
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, root, restated], check=False)
    assert killed.returncode == -9
    assert best_passage(library, "report.pdf") == OLD
    library.add(restated)
    assert best_passage(library, "report.pdf") == NEW


@pytest.mark.parametrize("failing", range(4))
def test_a_disk_that_fills_at_any_file_leaves_the_library_as_it_was(
    library, root, restated, monkeypatch, failing
):
    before, files = files_in(root), iter(range(9))

    def fsync(descriptor):
        if os.path.isfile(descriptor) and next(files) >= failing:  # noqa: PTH113
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(LibraryError, match="is full"):
        patch.setattr(os, "fsync", fsync)
        library.add(restated)
    assert files_in(root) == before


def test_two_ingestions_of_one_file_at_once_give_one_entry(reopen, tmp_path):
    path, both_read = write_report(tmp_path / "report.pdf", OLD), threading.Barrier(2, timeout=60)

    def ingest(library):
        return library.add(path, progress=lambda stage, *_: stage == "embedding" and both_read.wait())

    with ThreadPoolExecutor(2) as pool:
        ids = {entry.id for entry in pool.map(ingest, [reopen(), reopen()])}
    assert [entry.id for entry in reopen().entries()] == list(ids)
    assert best_passage(reopen(), "report.pdf") == OLD
