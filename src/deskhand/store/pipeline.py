"""The statements that every call runs, on PostgreSQL, in as few round trips as they allow.

A round trip costs more than a small statement does, in this process and in the server. So a write waits until
an answer is needed, and all that waits is then sent at once, as prepared statements in libpq's pipeline mode.
This uses `psycopg.pq`, since psycopg's own pipeline writes to the socket, and polls it, for each statement.
"""

import selectors
from collections.abc import Sequence
from itertools import repeat
from operator import length_hint
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ExecStatus
from psycopg.pq.abc import PGresult

from deskhand.store.prepared import Answer, Channel, Statement

_MAX_WAITING = 50
_MAX_WAITING_BYTES = 2**16
_MAX_PREPARED = 500
# The default one would hold a file descriptor of its own.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class Pipeline:
    """The `Channel` of a PostgreSQL connection. Parameters are `$1` and so on."""

    def __init__(self, driver: psycopg.Connection[Any]) -> None:
        self._driver = driver
        self._transformer = Transformer(driver)
        self._selector = _Selector()
        self._selector.register(driver, selectors.EVENT_READ)
        self._waiting: list[Statement] = []
        self._waiting_bytes = 0
        self._names: dict[tuple[str, object], bytes] = {}
        """Of the prepared statements, by their SQL and their values' types."""
        self._prepared = 0

    def write(self, sql: str, values: Sequence[Any]) -> None:
        self._waiting.append((sql, values))
        self._waiting_bytes += _size(values)
        if len(self._waiting) >= _MAX_WAITING or self._waiting_bytes >= _MAX_WAITING_BYTES:
            self.flush()

    def ask(self, statements: Sequence[Statement]) -> list[Answer]:
        """After a statement that fails, the server passes over the rest."""
        writes = self._waiting
        self.discard()
        try:
            results = self._exchange([*writes, *statements])
        except BaseException:
            # A server that knows of no failure would commit the writes that it has had, without the rest.
            self._driver.close()
            raise
        for result in results:
            if result.status == ExecStatus.FATAL_ERROR:
                self._names.clear()  # Some were passed over, and the one that failed may be out of date.
                raise psycopg.errors.error_from_result(result)
        return [self._answer(result) for result in results[len(results) - len(statements) :]]

    def commit(self) -> None:
        self.ask([("COMMIT", ())])

    def flush(self) -> None:
        if self._waiting:
            self.ask(())

    def discard(self) -> None:
        self._waiting, self._waiting_bytes = [], 0

    def _exchange(self, statements: Sequence[Statement]) -> list[PGresult]:
        """One result for each statement, after any failure to prepare it."""
        if self._prepared >= _MAX_PREPARED:
            self._names.clear()
            self._prepared = 0
            self._driver.execute("DEALLOCATE ALL")
        server, results = self._driver.pgconn, []
        server.enter_pipeline_mode()
        were_new = [self._send(sql, values) for sql, values in statements]
        server.pipeline_sync()
        for was_new in were_new:
            if was_new and (prepared := self._receive()).status == ExecStatus.FATAL_ERROR:
                results.append(prepared)
            results.append(self._receive())
        self._receive()
        server.exit_pipeline_mode()
        return results

    def _send(self, sql: str, values: Sequence[Any]) -> bool:
        """Whether it had to be prepared first."""
        server, transformer = self._driver.pgconn, self._transformer
        given = transformer.dump_sequence(values, [PyFormat.AUTO] * len(values))
        key = sql, transformer.types
        if is_new := key not in self._names:
            self._prepared += 1
            self._names[key] = b"deskhand_%d" % self._prepared
            server.send_prepare(self._names[key], sql.encode(), transformer.types)
        server.send_query_prepared(self._names[key], given, transformer.formats)
        return is_new

    def _receive(self) -> PGresult:
        server = self._driver.pgconn
        while (is_sending := server.flush()) or server.is_busy():
            events = selectors.EVENT_READ | (selectors.EVENT_WRITE if is_sending else 0)
            self._selector.modify(self._driver, events)
            self._selector.select()
            server.consume_input()
        if (result := server.get_result()) is None:
            raise psycopg.OperationalError(server.get_error_message())
        if result.status != ExecStatus.PIPELINE_SYNC:
            server.get_result()  # The null that ends a statement's results.
        return result

    def _answer(self, result: PGresult) -> Answer:
        if not result.nfields:
            return [], []
        self._transformer.set_pgresult(result)
        rows = self._transformer.load_rows(0, result.ntuples, tuple)
        self._transformer.set_pgresult(None)
        return rows, [*map(result.ftype, range(result.nfields))]


def _size(values: Sequence[Any]) -> int:
    """Of the texts, and of the bytes, which SQLAlchemy wraps as the `obj` of a `psycopg.Binary`."""
    return sum(map(length_hint, map(getattr, values, repeat("obj"), values)))


def use_pipelines(engine: sa.Engine) -> None:
    """What waits is sent before anything of SQLAlchemy's own, and is dropped with its transaction."""

    @sa.event.listens_for(engine, "connect")
    def attach(driver: Any, pooled: Any) -> None:
        driver.prepare_threshold = None  # The best plans of other statements depend on their values.
        pooled.info[Channel] = Pipeline(driver)

    @sa.event.listens_for(engine, "commit")
    @sa.event.listens_for(engine, "before_cursor_execute")
    def flush(connection: sa.Connection, *_: Any) -> None:
        connection.info[Channel].flush()

    @sa.event.listens_for(engine, "checkin")
    def discard(_: Any, pooled: Any) -> None:
        if Channel in pooled.info:
            pooled.info[Channel].discard()
