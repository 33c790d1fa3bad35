import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from sockcheck.storage import files
from sockcheck.storage.files import locked, write_whole

COUNT_UP = """
import sys
from pathlib import Path
from sockcheck.storage.files import locked, write_whole

path = Path(sys.argv[1])
for _ in range(25):
    with locked(path):
        write_whole(path, b"%d" % (int(path.read_bytes()) + 1))
"""


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_programs_that_change_a_file_at_once_lose_nothing_whatever_they_call_it(tmp_path):
    (path := tmp_path / "count").write_text("0")
    (link := tmp_path / "link").symlink_to(path)
    programs = [subprocess.Popen([sys.executable, "-c", COUNT_UP, name]) for name in (path, link, path)]
    assert [program.wait() for program in programs] == [0, 0, 0]
    assert path.read_text() == "75" and link.is_symlink()


def test_another_thread_waits_too_and_is_told_why_in_the_end(tmp_path, monkeypatch):
    def change(name):
        with locked(tmp_path / name):
            write_whole(tmp_path / name, b"changed")

    monkeypatch.setattr(files, "LOCK_SECONDS", 0.1)
    with locked(tmp_path / "held"), ThreadPoolExecutor() as other:
        other.submit(change, "free").result()
        with pytest.raises(OSError, match="Another sockcheck is changing it"):
            other.submit(change, "held").result()
    assert [file.name for file in tmp_path.glob("[!.]*")] == ["free"]


def test_a_file_may_have_the_longest_name_there_is(tmp_path):
    with locked(path := tmp_path / ("x" * 255)):
        write_whole(path, b"whole")
    assert path.read_bytes() == b"whole"
