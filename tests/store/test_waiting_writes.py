"""On PostgreSQL a write waits for the next round trip. No transaction may be able to tell."""

import pytest
import sqlalchemy as sa

from deskhand.store import Record, Refusal, Table
from deskhand.toolkit import Catalog, Executor


class Note(Record):
    text: str = ""
    number: int = 0
    data: bytes = b""


NOTES = Table(Note, name="notes", history="operational")


def opened(location):
    return Executor(Catalog([], tables=[NOTES], scopes={}), location)


@pytest.fixture
def store(location):
    with opened(location) as executor:
        yield executor.store


def texts(store):
    with store.transaction("ana", writable=False) as tx:
        return sorted(note.text for note in tx.find(NOTES))


def write(store, *notes):
    with store.transaction("ana", writable=True) as tx:
        stored = [tx.insert(NOTES, note) for note in notes]
        tx.commit()
    return stored


def test_every_kind_of_read_sees_the_writes_before_it(store):
    with store.transaction("ana", writable=True) as tx:
        tx.insert(NOTES, Note(text="one"))
        assert tx.count(NOTES, text="one") == 1
        tx.insert(NOTES, Note(text="two"))
        assert tx.count(NOTES, NOTES.c.text != "") == 2


@pytest.mark.parametrize("count", [1, 120])
def test_writes_that_are_not_committed_do_not_go_out_with_the_next_transaction(store, count):
    with store.transaction("ana", writable=True) as tx:
        for _ in range(count):
            tx.insert(NOTES, Note(text="dropped"))
    write(store, Note(text="kept"))
    assert texts(store) == ["kept"]


def test_a_write_that_the_database_refuses_takes_the_others_with_it(store):
    with pytest.raises(Exception, match=r"too large|out of range"):
        write(store, Note(text="before"), Note(number=2**70), Note(text="after"))
    write(store, Note(text="kept"))
    assert texts(store) == ["kept"]


def test_values_come_back_as_they_were_written(store):
    awkward = Note(text="'); COMMIT; -- $1 %s \\ 稿", number=-(2**62), data=bytes(range(256)) * 4000)
    for note in write(store, awkward, Note(), awkward):
        assert store.get(NOTES, "ana", note.id) == note
        assert store.get(NOTES, "bo", note.id) is None


def test_a_connection_that_is_lost_before_the_commit_stores_nothing(postgres):
    url = postgres.new_database()
    others = "datname = current_database() AND pid != pg_backend_pid() AND backend_type = 'client backend'"
    end_others = sa.text(f"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE {others}")

    def lose_a_write(store):
        with store.transaction("ana", writable=True) as tx:
            tx.insert(NOTES, Note(text="lost"))
            with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
                connection.execute(end_others)
            tx.commit()

    with opened(url) as executor:
        write(executor.store, Note(text="first"))
        with pytest.raises(Refusal) as refused:
            lose_a_write(executor.store)
        assert refused.value.code == "unavailable"
        write(executor.store, Note(text="last"))
        assert texts(executor.store) == ["first", "last"]
