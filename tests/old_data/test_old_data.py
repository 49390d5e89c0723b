"""What each release stored still opens. `scripts/make_old_data.py` writes a release's folder, once."""

import gzip
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import psycopg
import pytest

from deskhand import Desk, __version__
from deskhand.archive import layout
from deskhand.archive.restoring import restore
from deskhand.desk.catalog import CATALOG
from deskhand.hosting.manage_accounts import account_named
from deskhand.hosting.password_sign_in import sign_in
from deskhand.integrations.secrets import secret_of
from deskhand.maintenance.doctor import examine
from deskhand.settings.hosting import Hosting
from deskhand.store.transfer import JOURNAL, transferring
from deskhand.toolkit.caller import SERVER_OWNER
from deskhand.writing.images import read_image
from tests.support import FixedClock, ok
from tests.support.hosted import PASSWORD, environment_for, new_person
from tests.support.images import png
from tests.support.planning import Planner
from tests.support.writers import Writer

HERE = Path(__file__).parent
RELEASES = sorted(file.parent for file in HERE.glob("*/desk.zip"))
FLEETING = {
    "leftover_secrets",
    "mowen_queue",
    "open_pages",
    "owed_erasures",
    "owed_replacements",
    "owed_suggestions",
    "sign_in_attempts",
    "site_failures",
}

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@pytest.fixture
def clock():
    """Just after the data was made, so that no calendar is due to be fetched."""
    return FixedClock("2027-05-10T07:03:00+00:00")


@pytest.fixture
def old_desk(release, tmp_path, clock):
    shutil.unpack_archive(release / "desk.zip", tmp_path / "old")
    with Desk(tmp_path / "old", clock=clock) as desk:
        yield desk


@pytest.fixture
def old_account(release, postgres_url, clock):
    with psycopg.connect(postgres_url.replace("+psycopg", "")) as connection:
        connection.execute(gzip.decompress((release / "server.sql.gz").read_bytes()))
    with Desk(Hosting.from_environment(environment_for(postgres_url)), clock=clock) as server:
        yield server.of(account_named(server.executor.store, "writer").desk)


def reading(desk, owner=None):
    return transferring(desk.executor.store, owner or desk.owner, writable=False)


def tables_in_use(desk, owner=None):
    """Every record is read to tell."""
    with reading(desk, owner) as transfer:
        return {name for name, table in CATALOG.tables.items() if transfer.tx.find(table)}


def carried_rows(desk):
    """In no order, since the databases sort text differently."""
    with reading(desk) as transfer:
        rows = {table.name: list(transfer.records(table)) for table in layout.carried(transfer)}
        rows |= {part: list(transfer.journal(part)) for part in JOURNAL}
    for folder in rows["draft_folders"]:  # These tell of the place that the desk is in now.
        del folder["identity"], folder["updated_at"]
    return {name: sorted(json.dumps(row, sort_keys=True) for row in each) for name, each in rows.items()}


def assert_it_reads_and_undoes(desk):
    me = Planner(desk.call)
    assert examine(desk) == ([], [])
    assert sorted(me.titles()) == ["Invoices", "Proofs", "Redone"]
    assert me.blocks() == ["Proofs Tue 14:00-14:40"]
    assert [event["title"] for event in me.do("get_agenda", start="tomorrow")["events"]] == ["Dentist"]
    river = me.do("read_draft", draft="River")
    assert "The river ran fast. It was freezing." in river["text"]
    assert [place["visibility"] for place in river["published"]] == ["public"]
    assert read_image(desk.session(), "River", "images/bank.png").content == png()
    cursor = None
    while True:
        page = me.do("list_changes", cursor=cursor)
        for change in page["changes"]:
            me.do("read_change", change_id=change["id"])
        if not (cursor := page.get("next_cursor")):
            break

    me.do("undo_changes", actor="claude")

    [proofs] = me.do("find_tasks", query="Proofs")["tasks"]
    assert (me.blocks(), proofs.get("priority"), me.task(proofs["id"])["notes"]) == ([], None, "By hand.")
    assert "The river ran slowly. It was freezing." in me.do("read_draft", draft="River")["text"]
    assert examine(desk) == ([], [])


@pytest.mark.parametrize("release", [HERE / __version__], ids=["this version"])
def test_this_version_has_data_with_every_kind_of_record(release, old_desk, old_account, tmp_path):
    """A table that was added since the release gets its records with the next one."""
    shutil.unpack_archive(release / "desk.zip", tmp_path / "as_released")
    with closing(sqlite3.connect(tmp_path / "as_released" / "deskhand.db")) as old:
        released = {name for (name,) in old.execute("SELECT name FROM sqlite_master")}
    found = tables_in_use(old_desk) | tables_in_use(old_account) | tables_in_use(old_account, SERVER_OWNER)
    assert found | FLEETING == released & set(CATALOG.tables)


@each_release
def test_it_names_no_folder_of_the_machine_that_made_it(release):
    contents = [gzip.decompress((release / "server.sql.gz").read_bytes())]
    for name in ("desk.zip", "export.zip"):
        with ZipFile(release / name) as zipped:
            contents += map(zipped.read, zipped.namelist())
    roots = (b"/tmp/", b"/home/", b"/root/", b"/Users/", b"/var/folders/")
    assert not [root for root in roots for content in contents if root in content]


@each_release
def test_a_desk_opens(old_desk):
    assert {"tasks", "drafts", "conversation_messages", "tokens"} <= tables_in_use(old_desk)
    [waiting] = ok(old_desk.call("list_approvals"))["approvals"]
    assert waiting["tool"] == "trash_tasks"
    assert_it_reads_and_undoes(old_desk)
    assert "ran slowly" in (old_desk.path / "drafts" / "River.md").read_text(encoding="utf-8")


def test_what_the_first_release_stored_is_found_as_new_text_is(tmp_path, clock):
    shutil.unpack_archive(HERE / "0.1.0/desk.zip", tmp_path)
    with closing(sqlite3.connect(tmp_path / "deskhand.db")) as old, old:
        old.execute("UPDATE tasks SET notes = 'Tromsø', words = 'tromsø' WHERE title = 'Proofs'")
        old.execute("UPDATE drafts SET searched = ''")
    with Desk(tmp_path, clock=clock) as desk:
        assert ok(desk.call("find_tasks", {"query": "tromso"}))["total"] == 1
        assert ok(desk.call("find_drafts", {"query": '"river ran"'}))["total"] == 1


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)
def test_a_book_keeps_its_order_comments_and_lineage(old_desk):
    me = Writer(old_desk)
    [thread] = me.call("read_draft", draft="Summer")["comments"]
    assert (thread["quote"], len(thread["replies"])) == ("field", 1)
    assert me.text("Winter") == "Snow lay thick.\n"
    assert "See [[Novel/Spring]]." in me.text("Summer")
    path = me.call("export_drafts", folder="Novel", format="md")["path"]
    assert re.search("Hay.*The ice", Path(path).read_text(encoding="utf-8"), re.DOTALL)

    me.call("undo_changes", actor="claude")

    assert me.text("Summer").endswith("## Rain\n\nIt rained for a week.\n")


@each_release
def test_a_server_opens_with_its_passwords_and_secrets(old_account):
    assert sign_in(old_account.executor.store, old_account.hosting, "writer", PASSWORD, "127.0.0.1")
    assert secret_of(old_account.session(), "blog", "https://blog.example").read() == "a sealed key"
    assert {"tasks", "drafts", "images"} <= tables_in_use(old_account)
    assert_it_reads_and_undoes(old_account)


@each_release
@pytest.mark.parametrize("place", ["folder", "server"])
def test_an_export_restores_to_what_the_desk_holds(release, old_desk, place, request, tmp_path, clock):
    with Desk(tmp_path / "new", clock=clock) as in_folder:
        desk = in_folder if place == "folder" else new_person(request.getfixturevalue("hosted")).desk
        restore(desk, release / "export.zip", max_bytes=2**20, is_trusted=lambda _: True)
        assert carried_rows(desk) == carried_rows(old_desk)
        assert_it_reads_and_undoes(desk)
