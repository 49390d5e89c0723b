"""On PostgreSQL a write waits for the next round trip. No transaction may be able to tell."""

import psycopg
import pytest
import sqlalchemy as sa

from deskhand.store import First, Record, Refusal, Table
from deskhand.store.prepared import channel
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


def test_a_refused_write_among_many_is_reported_once(store, caplog):
    with pytest.raises(Exception, match=r"too large|out of range"):
        write(store, Note(number=2**70), *[Note(text="after")] * 40)
    assert (texts(store), caplog.messages) == ([], [])


def test_a_write_that_cannot_be_sent_leaves_nothing_to_commit(postgres_url):
    def commit_all_the_same(store):
        with store.transaction("ana", writable=True) as tx:
            for text in ("before", "\0", "after"):
                tx.insert(NOTES, Note(text=text))
            with pytest.raises(psycopg.DataError):
                tx.count(NOTES)
            tx.commit()

    with opened(postgres_url) as executor:
        with pytest.raises(Refusal):
            commit_all_the_same(executor.store)
        write(executor.store, Note(text="kept"))
        assert texts(executor.store) == ["kept"]


def test_records_of_one_table_that_are_read_together_are_told_apart(store):
    notes = write(store, Note(text="one"), Note(text="two"))
    for _ in range(2):
        with store.transaction("ana", writable=False, needing=[(NOTES, note.id) for note in notes]) as tx:
            assert [tx.get(NOTES, note.id) for note in notes] == notes


def test_a_query_that_was_sent_at_the_start_is_asked_again_after_a_write(store):
    write(store, Note(text="one", number=1), Note(text="two", number=2))
    highest = First(NOTES, ("text",), {}, order_by=("-number",))
    with store.transaction("bo", writable=False, asking=highest) as tx:
        assert tx.first(highest) is None
    with store.transaction("ana", writable=True, asking=highest) as tx:
        assert tx.first(highest).text == "two"
        assert tx.first(highest._replace(order_by=("number",))).text == "one"
        tx.insert(NOTES, Note(text="three", number=3))
        assert tx.first(highest).text == "three"


def test_reading_leaves_the_statements_prepared(postgres_url):
    def prepared(store):
        with store.open().reading() as connection:
            return set(connection.execute(sa.text("SELECT name, statement FROM pg_prepared_statements")))

    with opened(postgres_url) as executor:
        write(executor.store, Note(text="one"))
        before = prepared(executor.store)
        texts(executor.store)
        assert any(statement.startswith("INSERT INTO notes") for _, statement in before)
        assert before <= prepared(executor.store)


def test_a_connection_keeps_only_so_many_statements_prepared(postgres_url):
    with opened(postgres_url) as executor, executor.store.open().reading() as connection:
        for number in [*range(1200), 0]:
            [(rows, _)] = channel(connection).ask([(f"SELECT {number} + $1::INT", [1])])
            assert rows == [(number + 1,)]
        assert connection.scalar(sa.text("SELECT count(*) FROM pg_prepared_statements")) <= 500


def test_a_statement_that_could_not_be_prepared_works_once_it_can(postgres_url):
    def count(store):
        with store.open().reading() as connection:
            return channel(connection).ask([("SELECT count(*) FROM later", ()), ("SELECT 7", ())])

    with opened(postgres_url) as executor:
        with pytest.raises(Refusal, match='"later" does not exist'):
            count(executor.store)
        with executor.store.open().migrating() as connection:
            connection.exec_driver_sql("CREATE TABLE later (id INT)")
            connection.commit()
        assert [rows for rows, _ in count(executor.store)] == [[(0,)], [(7,)]]


def test_values_come_back_as_they_were_written(store):
    awkward = Note(text="'); COMMIT; -- $1 %s \\ 稿", number=-(2**62), data=bytes(range(256)) * 4000)
    for note in write(store, awkward, Note(), awkward):
        assert store.get(NOTES, "ana", note.id) == note
        assert store.get(NOTES, "bo", note.id) is None


@pytest.mark.parametrize("count", [0, 2])
def test_a_transaction_that_the_server_times_out_is_refused_as_unavailable(postgres_url, count):
    def commit_too_late(store):
        with store.open().writing("ana") as connection, psycopg.connect(url, autocommit=True) as watcher:
            timeout = "set_config('idle_in_transaction_session_timeout', '1', true)"
            pid = connection.scalar(sa.text(f"SELECT pg_backend_pid(), {timeout}"))
            while watcher.execute("SELECT 1 FROM pg_stat_activity WHERE pid = %s", [pid]).fetchone():
                pass
            for _ in range(count):
                channel(connection).write("DELETE FROM notes", ())
            channel(connection).commit()

    url = postgres_url.replace("+psycopg", "")
    with opened(postgres_url) as executor, pytest.raises(Refusal) as refused:
        commit_too_late(executor.store)
    assert refused.value.code == "unavailable"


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
