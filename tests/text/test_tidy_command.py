from functools import partial

import pytest

from tests.support import FixedClock
from tests.support.command_line import run_here

tidy = partial(run_here, FixedClock(), "tidy")


@pytest.fixture
def note(tmp_path):
    path = tmp_path / "note.md"
    path.write_bytes(b"##Kit\r\nrope\r\n")
    return path


def test_a_file_is_repaired_with_its_endings_and_mode_and_no_desk(note, tmp_path):
    note.chmod(0o640)
    mode = note.stat().st_mode
    assert f"{note}:1: repaired" in tidy(note, "--desk", tmp_path / "desk").ok().err
    assert (note.read_bytes(), note.stat().st_mode) == (b"## Kit\r\nrope\r\n", mode)
    assert not (tmp_path / "desk").exists()
    written = note.stat()
    tidy(note).ok()
    assert (note.stat().st_ino, note.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)
    tidy("--check", note).ok()


def test_check_and_diff_write_nothing(note):
    assert tidy("--check", note).status == 1
    assert "-##Kit\r\n+## Kit\r\n" in tidy("--diff", note).ok().out
    assert note.read_bytes() == b"##Kit\r\nrope\r\n"


def test_standard_input_goes_to_standard_output():
    assert tidy("-", stdin="• 茶\r\n").ok().out == "- 茶\r\n"


def test_bad_files_are_reported_and_the_rest_are_tidied(note, tmp_path):
    (tmp_path / "old.md").write_bytes("##茶".encode("gbk"))
    ran = tidy(tmp_path / "old.md", tmp_path / "gone.md", tmp_path, note)
    assert (ran.status, ran.err.count("Error: ")) == (1, 3)
    assert "old.md is not UTF-8" in ran.err
    assert note.read_bytes().startswith(b"## Kit")
