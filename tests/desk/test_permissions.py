"""The machine's other users cannot read what a desk stores."""

import os
import shutil
import stat
from pathlib import Path

import pytest

from deskhand import Desk
from tests.support import ok


@pytest.fixture(autouse=True)
def _loose_umask():
    before = os.umask(0o002)
    yield
    os.umask(before)


def use(desk):
    ok(desk.call("add_tasks", {"tasks": [{"title": "See the doctor"}]}))
    desk.executor.log.error("A line.")


def open_to_others(*paths):
    return [path.name for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077]


def test_a_new_desk_its_backups_and_its_export_are_the_owners_alone(cli, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    with Desk.open(tmp_path / "new") as desk:
        use(desk)
        made = [
            Path(cli(*command, "--desk", desk.path).ok().out.strip())
            for command in (["backup"], ["backup", empty], ["export", tmp_path])
        ]
        stored = list(desk.path.glob("deskhand.*"))
        assert {"deskhand.db", "deskhand.db-wal", "deskhand.log"} <= {each.name for each in stored}
        assert open_to_others(desk.path, desk.path / "backups", *stored, *made, empty / "deskhand.db") == []


def test_a_folder_that_was_there_keeps_its_permissions(tmp_path):
    (shared := tmp_path / "shared").mkdir()
    with Desk.open(shared) as desk:
        use(desk)
        assert open_to_others(shared, *shared.glob("deskhand.*")) == ["shared"]


def test_an_earlier_versions_desk_is_closed_to_others_when_it_is_opened(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "old_data/0.1.0/desk.zip", old := tmp_path / "old")
    (old / "deskhand.log").touch()
    assert open_to_others(old / "deskhand.db", old / "deskhand.log") == ["deskhand.db", "deskhand.log"]
    with Desk.open(old):
        (before_upgrade,) = (old / "backups").iterdir()
        assert open_to_others(*old.glob("deskhand.*"), old / "backups", before_upgrade) == []
