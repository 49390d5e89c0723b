"""A store: declared tables and their journal, in one SQLite file or a PostgreSQL database."""

from __future__ import annotations

import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deskhand.store.errors import Refusal
from deskhand.store.index.indexer import Indexer
from deskhand.store.migrations import STORE_MIGRATIONS, Migrations
from deskhand.store.plugins.plugin_set import PluginSet
from deskhand.store.plugins.schema import REGISTRY_TABLE, PluginDescription, PluginSchema, ScopeGranter
from deskhand.store.read_transaction import First
from deskhand.store.table import R, Table
from deskhand.store.transaction import Transaction
from deskhand.text.caches import forget_texts

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from deskhand.store.database import Database

Clock = Callable[[], datetime]

TRACES_LEFT = (
    "The store's file still holds traces of what was erased, since the disk is full or another program is "
    "busy with it. The next start clears them."
)

_INDEXING_SECONDS = 0.1
_ERASING_LOCK = "erasing"
_is_erasing = ContextVar("is_erasing", default=False)


def system_clock() -> datetime:
    return datetime.now(UTC)


class Store:
    """Connects and migrates at first use. Threads and processes may share one."""

    def __init__(
        self,
        location: Path | str,
        tables: Iterable[Table[Any]],
        migrations: Sequence[Migrations] = (),
        *,
        unmigrated: Iterable[Table[Any]] = (),
        clock: Clock = system_clock,
    ) -> None:
        """`location` is a SQLite file or a database URL. The `unmigrated` tables are made as declared."""
        if location == ":memory:":
            raise ValueError("A store cannot be in memory. Give a file, in a temporary folder if need be.")
        if "://" in str(location) and not str(location).startswith(("postgresql:", "postgresql+psycopg:")):
            raise ValueError("Give a SQLite file by its path, or a URL that starts with postgresql://.")
        self.location = location if "://" in str(location) else Path(location)
        self.plugins = PluginSet({table.name: table for table in tables})
        self.clock = clock
        self.check_owner: Callable[[Connection, str], None] = lambda connection, owner: None
        """May refuse a writer. Only one with no history is asked about, so that others pay nothing."""
        self.working: Callable[[str, str], AbstractContextManager[object]] = lambda *_: nullcontext()
        """Given an owner and what is being done, it is entered around work that may take long."""
        self.migrations = (STORE_MIGRATIONS, *migrations)
        self._unmigrated = list(unmigrated)
        self.was_blank = False
        """Whether it was opened on a file that had lost all its bytes, which SQLite takes for a new one."""
        self._database: Database | None = None
        self._opening = threading.Lock()
        self.indexer = Indexer(self._index_some)

    @property
    def tables(self) -> Mapping[str, Table[Any]]:
        """With stand-ins for those of plugins that are not loaded, once a transaction has found them."""
        return self.plugins.tables

    def add_plugins(self, plugins: Sequence[PluginSchema], grant_scopes: ScopeGranter) -> None:
        """Before it is opened: say which tables are plugins', whose failure must not stop the rest."""
        tables = {table for plugin in plugins for table in plugin.tables}
        histories = {history for plugin in plugins for history in plugin.migrations}
        own = {name: table for name, table in self.tables.items() if table not in tables}
        self.plugins = PluginSet(own, plugins, grant_scopes)
        self.migrations = tuple(history for history in self.migrations if history not in histories)
        self._unmigrated = [table for table in self._unmigrated if table not in tables]

    def stored_plugins(self) -> dict[str, PluginDescription]:
        """All that it has had, loaded or not. Like `peek`, this opens a SQLite store only if it must."""
        query = f"SELECT name, description FROM {REGISTRY_TABLE}"
        if (rows := self._read_unopened(query)) is None:
            with self._opened().reading() as connection:
                rows = list(connection.exec_driver_sql(query))
        return {name: PluginDescription.from_json(text) for name, text in rows}

    def scratch_store(self, file: Path, *, with_plugins: bool) -> Store:
        """Another store for the same tables."""
        own, histories = self.plugins.own_tables.values(), self.migrations[1:]
        other = Store(file, own, histories, unmigrated=self._unmigrated, clock=self.clock)
        other.add_plugins(self.plugins.loaded if with_plugins else (), self.plugins.grant_scopes)
        return other

    def open(self) -> Database:
        with self._opening:
            self._database = self._database or self._connect()
            return self._database

    @contextmanager
    def transaction(
        self,
        owner: str,
        *,
        writable: bool,
        for_agent: bool = False,
        needing: Sequence[tuple[Table[Any], str]] = (),
        asking: First | None = None,
    ) -> Iterator[Transaction]:
        """Rolls back on leaving, unless `commit` was called.

        The records that it is `needing`, and what it is `asking`, are read in the round trip that begins it.
        """
        from deskhand.store.opening import Opening

        if asking and self.plugins.own_tables.get(asking.table.name) is not asking.table:
            asking = None  # A plugin's table may be missing.
        database, opening = self._opened(), Opening(owner, needing, asking)
        first = opening.queries
        with (
            self.indexer,
            database.writing(owner, first) if writable else database.reading(first) as connection,
        ):
            if writable and not opening.last_change:
                self.check_owner(connection, owner)
            tx = Transaction(
                connection,
                self.plugins.tables_at(connection, opening.plugins_generation),
                owner,
                self.clock().astimezone(UTC),
                writable=writable,
                for_agent=for_agent,
                last_change=opening.last_change,
                known=opening.records,
                answered=opening.answered,
            )
            yield tx
        if tx.has_met_backlog:
            self.indexer.wake(owner)
        if tx.has_erased:
            forget_texts()
            tx.has_left_traces = not (_is_erasing.get() or self._clear_traces(database, owner))

    @contextmanager
    def erasing(self, owner: str, seconds: float, warn: Callable[[str], None]) -> Iterator[None]:
        """Around many transactions that erase, whose traces are then cleared once, on leaving.

        It is one program's turn at a time. Raises `TimeoutError` if another's lasts for `seconds`.
        """
        with self._opened().lock(owner, _ERASING_LOCK, seconds):
            token = _is_erasing.set(True)
            try:
                yield
            finally:
                _is_erasing.reset(token)
            if not self._clear_traces(self._opened(), owner):
                warn(TRACES_LEFT)

    @contextmanager
    def write(self, owner: str) -> Iterator[Transaction]:
        """A transaction for operational tables, which commits on leaving."""
        with self.transaction(owner, writable=True) as tx:
            yield tx
            tx.commit()

    def get(self, table: Table[R], owner: str, record_id: str) -> R | None:
        """One record as it is now, in one round trip."""
        return next(iter(table.from_rows(self._opened().ask(table.sql.by_id(owner, record_id)))), None)

    def peek(self, table: Table[Any], owner: str, record_id: str, field: str) -> Any:
        """One JSON field of one record, or `None` if there is no such record.

        An MCP server needs one such value to list its tools, and a client waits for that list at
        every start. So a SQLite store that is not open yet is read without loading SQLAlchemy.
        """
        if self._database is None and isinstance(self.location, Path):
            if not self.location.exists():
                return None
            query = f'SELECT "{field}" FROM "{table.name}" WHERE owner = ? AND id = ?'
            if (rows := self._read_unopened(query, owner, record_id)) is not None:
                return table.columns[field].from_json(json.loads(rows[0][0])) if rows else None
        return getattr(self.get(table, owner, record_id), field, None)

    def check(self, owner: str | None = None) -> list[str]:
        """Replay the journal against the data. Gives a sentence for each disagreement."""
        from deskhand.store.audit import audit

        with self.open().reading() as connection:
            return list(
                dict.fromkeys(audit(connection, self.plugins.tables_at(connection), self.clock(), owner))
            )

    def rebuild_lineage(self) -> None:
        """Work it out again from the texts in the journal, while others go on writing."""
        from deskhand.store.lineage.rebuilding import owners
        from deskhand.store.rebuilding_aside import rebuild_aside

        with self.open().reading() as connection:
            everyone = owners(connection)
        for owner in everyone:
            with self.working(owner, "Rebuilding the lineage"):
                rebuild_aside(self.open(), self.plugins, owner)
        forget_texts()

    def rebuild_index(self) -> None:
        """Work it out again from the records, while others go on writing and searching."""
        from deskhand.store.audit_rows import UNREADABLE
        from deskhand.store.database import PAUSE_SECONDS
        from deskhand.store.index.backlog import Backlog
        from deskhand.store.index.rebuilding import derive_again, empty_index
        from deskhand.store.prepared import channel

        with self.open().migrating() as connection:
            found = empty_index(connection, self.plugins.tables_at(connection).values())
            connection.commit()
        unreadable = []
        for owner, records in found.items():
            with self.working(owner, "Rebuilding the search index"):
                while records:
                    time.sleep(PAUSE_SECONDS)
                    with self.open().writing(owner) as connection:
                        backlog, deadline = Backlog(connection, owner), time.monotonic() + _INDEXING_SECONDS
                        while records and time.monotonic() < deadline:
                            table, record_id = records.pop()
                            try:
                                derive_again(connection, backlog, owner, table, record_id)
                            except UNREADABLE:
                                unreadable.append(f"the {table.noun} {record_id}")
                        channel(connection).commit()
                self.finish_indexing(owner)
        if unreadable:
            problem = f"The search index was rebuilt without what cannot be read: {', '.join(unreadable)}."
            next_step = "Keep a copy of the store as it is, and go back to a backup."
            raise Refusal("unavailable", problem, next_step, retry=False)

    def finish_indexing(self, owner: str) -> None:
        """Do now what would be done in the background, after a write of many records."""
        from deskhand.store.database import PAUSE_SECONDS

        with self.indexer:
            while not self._index_some(owner):
                time.sleep(PAUSE_SECONDS)

    def delete_owner(self, owner: str, account: tuple[Table[Any], str, str]) -> None:
        """Remove all that an owner has, and the record that speaks of them: its table, owner and id."""
        from deskhand.store.owners import delete_rows
        from deskhand.store.prepared import channel

        table, keeper, record_id = account
        with self.open().writing(owner) as connection:
            delete_rows(connection, self.plugins.tables_at(connection).values(), owner)
            table.sql.delete.run(connection, {"_owner": keeper, "_id": record_id})
            channel(connection).commit()
        forget_texts()

    def unknown_owners(self, known: Any) -> dict[str, list[str]]:
        """In one snapshot: those that the query `known` does not give, and the tables with their rows."""
        from deskhand.store.owners import unknown_owners

        with self.open().reading() as connection:
            return unknown_owners(connection, self.plugins.tables_at(connection), known)

    def copy_to(self, target: Path) -> None:
        self.open().copy_to(target)

    def close(self) -> None:
        self.indexer.close()
        with self._opening:
            if self._database:
                self._database.close()
            self._database = None

    def _index_some(self, owner: str) -> bool:
        from deskhand.store.index.backlog import Backlog
        from deskhand.store.prepared import channel

        with self._opened().writing(owner) as connection:
            tables = self.plugins.tables_at(connection).values()
            is_done = Backlog(connection, owner).work_off(tables, _INDEXING_SECONDS)
            channel(connection).commit()
        return is_done

    def _clear_traces(self, database: Database, owner: str, *, waits: bool = True) -> bool:
        from deskhand.store.traces import clear_traces

        # This follows a commit, which a full disk must not make look like a failure.
        with suppress(Refusal), self.working(owner, "Clearing what was erased from the store"):
            return not database.file or clear_traces(database, owner, waits=waits)
        return False

    def _clear_after_crash(self, database: Database) -> None:
        from deskhand.store.traces import owners_with_traces

        with suppress(Refusal):  # A damaged store must open for its check.
            for owner in owners_with_traces(database) if database.file else ():
                with suppress(TimeoutError), database.lock(owner, _ERASING_LOCK, 0):
                    self._clear_traces(database, owner, waits=False)

    def _opened(self) -> Database:
        return self._database or self.open()

    def _read_unopened(self, query: str, *values: str) -> list[Any] | None:
        if self._database is None and isinstance(self.location, Path) and self.location.exists():
            with suppress(sqlite3.Error), closing(sqlite3.connect(self.location)) as connection:
                return connection.execute(query, values).fetchall()
        return None

    def _connect(self) -> Database:
        from deskhand.store.auto_migrate import auto_migrate
        from deskhand.store.database import Database
        from deskhand.store.upgrade import upgrade

        with suppress(OSError):
            self.was_blank |= isinstance(self.location, Path) and self.location.stat().st_size == 0
        database = Database(self.location)
        try:
            upgrade(database, self.migrations, self.clock(), self.tables)
            if self._unmigrated:
                with database.migrating() as connection:
                    auto_migrate(connection, self._unmigrated)
                    connection.commit()
            if self.plugins.loaded:
                self.plugins.install(database, self.clock())
            self._clear_after_crash(database)
        except BaseException:
            database.close()
            raise
        return database
