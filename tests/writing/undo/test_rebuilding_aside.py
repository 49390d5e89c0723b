"""Others write and search while the lineage or the index is rebuilt, on both databases."""

import pytest
import sqlalchemy as sa

from deskhand.desk.catalog import CATALOG
from deskhand.store import rebuilding_aside
from deskhand.store.index import rebuilding
from deskhand.store.journal_schema import entries, sentences
from deskhand.store.prepared import channel
from deskhand.toolkit import Caller, Executor
from deskhand.toolkit.history import undo_selection
from tests.support import ok

FIRST, SEA = "We rowed out at first light.\n", "The sea {} that whole day. Gulls rose from it.\n"


@pytest.fixture
def executor(location, clock):
    with Executor(CATALOG, location, clock=clock) as executor:
        yield executor
        assert executor.store.check() == []


@pytest.fixture
def call(executor):
    return lambda tool, **given: ok(executor.call(Caller.person(), tool, given))


@pytest.fixture
def store(executor, call):
    """An agent has reworded the essay."""
    call("create_draft", title="Essay", text=f"{FIRST}\n{SEA.format('was calm')}")
    call("create_draft", title="Other", text="Notes on the harbour. #sea\n")
    edits = [{"find": "was calm", "replace": "lay like pewter"}]
    ok(executor.call(Caller.agent("claude"), "edit_draft", {"draft": "Essay", "edits": edits}))
    return executor.store


def lose_lineage(store):
    with store.open().writing("local") as connection:
        connection.execute(entries.update().values(lineage=None))
        connection.execute(sentences.update().values(position=sentences.c.position + 7))
        channel(connection).commit()


def stored(store):
    with store.open().reading() as connection:
        lineages = sa.select(entries.c.lineage).order_by(entries.c.change, entries.c.position)
        return connection.scalars(lineages).all(), set(connection.execute(sa.select(sentences)))


@pytest.fixture
def midway(monkeypatch):
    """Does something once, when the copy of the journal has been worked through."""
    rebuild, due = rebuilding_aside.rebuild, []

    def interrupted(*arguments):
        rebuild(*arguments)
        while due:
            due.pop()()

    monkeypatch.setattr(rebuilding_aside, "rebuild", interrupted)
    return due.append


@pytest.mark.parametrize("more_edits", [0, 12])
def test_a_move_made_meanwhile_is_followed(store, call, midway, more_edits):
    def move():
        call("edit_draft", draft="Other", edits=[{"append": SEA.format("lay like pewter")}])
        version = call("read_draft", draft="Essay")["version"]
        call("save_draft", draft="Essay", text=FIRST, version=version)
        for number in range(more_edits):
            call("edit_draft", draft="Essay", edits=[{"append": f"Day {number}."}])

    lose_lineage(store)
    midway(move)
    store.rebuild_lineage()

    assert call("undo_changes", actor="claude")["kept"] == []
    assert call("read_draft", draft="Other")["text"].endswith(SEA.format("was calm"))


def test_an_undo_that_was_worked_out_before_the_rebuild_is_worked_out_again(store, call, monkeypatch):
    call("save_draft", draft="Essay", text=FIRST, version=call("read_draft", draft="Essay")["version"])
    with store.open().writing("local") as connection:
        connection.execute(sentences.delete())  # So the paste is not known for one.
        channel(connection).commit()
    call("edit_draft", draft="Other", edits=[{"append": SEA.format("lay like pewter")}])
    plan = undo_selection.plan
    monkeypatch.setattr(undo_selection, "plan", lambda *given: (plan(*given), store.rebuild_lineage())[0])

    assert call("undo_changes", actor="claude")["kept"] == []
    assert call("read_draft", draft="Other")["text"].endswith(SEA.format("was calm"))


def test_nothing_returns_of_what_is_erased_meanwhile(store, call, midway):
    def erase():
        call("trash_drafts", drafts=["Essay", "Other"])
        call("empty_trash", kind="drafts")

    midway(erase)
    store.rebuild_lineage()

    lineages, found = stored(store)
    assert (any(lineages), found) == (False, set())


def test_a_rebuild_that_fails_changes_nothing_and_the_next_mends_all(store, midway):
    sound = stored(store)
    lose_lineage(store)
    damaged = stored(store)
    midway(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        store.rebuild_lineage()
    assert stored(store) == damaged

    store.rebuild_lineage()
    assert stored(store) == sound


def test_all_is_found_after_a_rebuild_of_the_index_that_stops_early(store, call, monkeypatch):
    monkeypatch.setattr(rebuilding, "derive_again", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        store.rebuild_index()

    assert [each["title"] for each in call("find_drafts", query="harb", tag="sea")["drafts"]] == ["Other"]
