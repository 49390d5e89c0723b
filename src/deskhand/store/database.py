"""Connections and locking: the only code that differs between SQLite and PostgreSQL."""

import hashlib
import re
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from deskhand.store.errors import Refusal
from deskhand.store.messages import Message, outside_the_app
from deskhand.store.prepared import Channel, Query, SqliteChannel, Statement, channel, send

BUSY_SECONDS = 30
MAX_CONNECTIONS = 15
PAUSE_SECONDS = 0.01
"""Between the transactions of a long job: enough for a writer who waits to try again."""
_CONNECT_SECONDS = 10
_MIGRATION_LOCK = -1
_CHECK_THE_DISK = "Check that its folder exists, has room and can be written to, then try again."
_NOT_PERMITTED = ("42501", "25006")  # A missing privilege, and a database that is read-only.
_UNDECODABLE = "Could not decode to UTF-8"
_LACKING = re.compile(
    r"^(no such (table|column).*|.* has no column named .*|(column|relation) .* does not exist)"
)

# Closing a file ends all of this process's locks on it, so no thread may use one that is still being made.
_creating = threading.Lock()


class Database:
    """Gives connections that are inside a transaction, and roll back unless committed."""

    def __init__(self, location: Path | str) -> None:
        self.file = location if isinstance(location, Path) else None
        if isinstance(location, Path):
            _create_for_owner_alone(location)
            url = sa.URL.create("sqlite", database=str(location))
            # The driver must not begin transactions itself: it cannot begin an immediate one for a read.
            options = {"timeout": BUSY_SECONDS, "isolation_level": None}
            self._engine = sa.create_engine(url, connect_args=options, max_overflow=-1, hide_parameters=True)
            sa.event.listen(self._engine, "connect", _configure_sqlite)
        else:
            from deskhand.store.pipeline import use_pipelines

            # Here too, since beginning and locking then take one round trip.
            self._engine = sa.create_engine(
                location,
                connect_args={"autocommit": True, "connect_timeout": _CONNECT_SECONDS},
                pool_size=MAX_CONNECTIONS,
                max_overflow=0,
                hide_parameters=True,
            )
            sa.event.listen(self._engine, "connect", _require_utf8, insert=True)
            use_pipelines(self._engine)

    def reading(self, first: Sequence[Query] = ()) -> AbstractContextManager[sa.Connection]:
        """A snapshot, which neither waits for writers nor holds them up. The `first` queries begin it."""
        begin = "BEGIN" if self.file else "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"
        return self._begin([(begin, ())], first)

    def writing(self, owner: str, first: Sequence[Query] = ()) -> AbstractContextManager[sa.Connection]:
        """One owner has one writer at a time, so what a guard has read still holds at the commit."""
        return self._exclusive(zlib.crc32(owner.encode()), first)

    def ask(self, query: Query) -> Sequence[Any]:
        """One read on its own, which needs no transaction."""
        with self._translating_errors(), self._connect([], [query]):
            return query.rows

    @contextmanager
    def migrating(self) -> Iterator[sa.Connection]:
        if self.file:
            # Switching to WAL does not wait for a busy file, so processes that start together queue here.
            with _file_lock(f"{self.file}.lock", -1), self._begin([("PRAGMA journal_mode=WAL", ())]):
                pass
        with self._exclusive(_MIGRATION_LOCK) as connection:
            connection.begin()  # Alembic then leaves the commit to us.
            yield connection

    @contextmanager
    def scratch(self) -> Iterator[sa.Connection]:
        """An empty SQLite database in a file with no name, so that not even a crash leaves text behind."""
        engine = sa.create_engine(
            "sqlite://", creator=lambda: sqlite3.connect(""), poolclass=sa.NullPool, hide_parameters=True
        )
        sa.event.listen(engine, "connect", _configure_sqlite)
        with self._translating_errors(), engine.connect() as connection:
            yield connection

    def lock(self, owner: str, name: str, seconds: float) -> AbstractContextManager[object]:
        """For work that spans transactions, among all processes. It is given back when its holder dies.

        Raises `TimeoutError` if it is still taken after `seconds`.
        """
        if self.file:
            return _file_lock(f"{self.file}.{name}.lock", seconds)
        key = hashlib.blake2b(f"{name} {owner}".encode(), digest_size=8).digest()
        return self._advisory_lock(int.from_bytes(key, signed=True), seconds)

    def retire_lock(self, name: str) -> None:
        """Remove the file of a lock that no longer guards anything."""
        if self.file:
            with suppress(OSError):
                Path(f"{self.file}.{name}.lock").unlink()

    def copy_to(self, target: Path) -> None:
        """Write a consistent copy of a SQLite store, while others go on writing."""
        if self.file is None:
            next_step = Message("Back the database up with PostgreSQL's own tools.", agent="Use pg_dump.")
            raise Refusal("unavailable", "Only a SQLite store can be copied to a file.", next_step)
        unfinished = target.with_name(f"{target.name}.part")
        try:
            target.parent.mkdir(0o700, parents=True, exist_ok=True)
            unfinished.unlink(missing_ok=True)
            unfinished.touch(0o600)
            with (
                self._translating_errors(),
                closing(sqlite3.connect(unfinished)) as copy,
                closing(sqlite3.connect(self.file, timeout=BUSY_SECONDS)) as source,
            ):
                source.backup(copy)
            unfinished.replace(target)
        except OSError as error:
            raise _unwritable(target, error) from error
        finally:
            with suppress(OSError):
                unfinished.unlink()

    def scrub(self, *, waits: bool = True) -> bool:
        """Empty SQLite's log, which still holds the pages of what was erased. False if that failed."""
        if not self.file:
            return True
        deadline = time.monotonic() + BUSY_SECONDS * waits
        # This follows a commit, which a full disk must not make look like a failure.
        with suppress(Refusal), self._begin([]) as connection, _impatient(connection):
            # SQLite would keep writers out for as long as it waited for a reader.
            while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                if time.monotonic() >= deadline:
                    return False
                time.sleep(0.02)
            return True
        return False

    def close(self) -> None:
        self._engine.dispose()

    def _exclusive(self, key: int, first: Sequence[Query] = ()) -> AbstractContextManager[sa.Connection]:
        if self.file:
            return self._immediate(first)
        return self._begin([("BEGIN", ()), ("SELECT pg_advisory_xact_lock($1::BIGINT)", (key,))], first)

    @contextmanager
    def _immediate(self, first: Sequence[Query]) -> Iterator[sa.Connection]:
        """Left to itself, SQLite soon tries only ten times a second, and misses a long job's pauses."""
        deadline = time.monotonic() + BUSY_SECONDS
        with self._begin([]) as connection:
            with _impatient(connection):
                while not _has_begun(connection, deadline):
                    time.sleep(0.001)
            send(connection, [], first)
            yield connection

    @contextmanager
    def _advisory_lock(self, key: int, seconds: float) -> Iterator[None]:
        with self._translating_errors():
            connection = self._connect([("BEGIN", ())])
        connection.detach()  # Its holder needs the pool for transactions, so holders must not use it up.
        with closing(connection.connection):
            with self._translating_errors(), closing(connection.connection.cursor()) as cursor:
                cursor.execute(f"SET LOCAL lock_timeout = {max(round(seconds * 1000), 1)}")  # 0 is for ever.
                try:
                    cursor.execute(f"SELECT pg_advisory_xact_lock({key})")
                except self._engine.dialect.loaded_dbapi.errors.LockNotAvailable:
                    raise TimeoutError from None
            yield

    @contextmanager
    def _begin(self, opening: Sequence[Statement], first: Sequence[Query] = ()) -> Iterator[sa.Connection]:
        # The pool rolls back whatever is left open.
        with self._translating_errors(), self._connect(opening, first) as connection:
            yield connection

    def _connect(
        self, opening: Sequence[Statement], first: Sequence[Query] = (), retries: int = MAX_CONNECTIONS
    ) -> sa.Connection:
        """The opening doubles as a ping: a pooled connection that has died is passed over."""
        connection, dialect = self._engine.connect(), self._engine.dialect
        try:
            send(connection, opening, first)
        except BaseException as error:
            has_died = isinstance(error, dialect.loaded_dbapi.Error) and dialect.is_disconnect(
                error, connection.connection, None
            )
            if has_died:
                connection.invalidate()
            connection.close()
            if has_died and retries:
                return self._connect(opening, first, retries - 1)
            raise
        return connection

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        driver = self._engine.dialect.loaded_dbapi
        try:
            yield
        except sa.exc.TimeoutError as error:
            problem = "Every connection to the store is busy. Nothing was changed."
            raise Refusal("unavailable", problem, "Try again shortly.", retry=True) from error
        except (sa.exc.DBAPIError, driver.Error) as error:
            cause: Any = getattr(error, "orig", error)
            if lacking := _LACKING.search(str(cause)):
                problem = f"The store lacks something that is declared ({lacking[0]}). Nothing was changed."
                next_step = "The program needs a migration that adds it."
                raise Refusal("unavailable", problem, next_step, retry=False) from error
            if getattr(cause, "sqlstate", None) in _NOT_PERMITTED:
                problem = f"The database does not permit this ({cause.diag.message_primary})."
                next_step = "Its operator must give the server a database that it owns and can write to."
                raise Refusal("unavailable", problem, next_step, retry=False) from error
            if isinstance(cause, driver.OperationalError) and not self.file:
                raise _server_away(cause) from error
            if str(cause).startswith(_UNDECODABLE):
                raise _damaged("it holds text that is not UTF-8") from error
            if isinstance(cause, driver.OperationalError):
                problem = f"The store cannot be used just now ({cause}). Nothing was changed."
                raise Refusal("unavailable", problem, _CHECK_THE_DISK, retry=True) from error
            if type(cause) is sqlite3.DatabaseError:
                raise _damaged(cause) from error
            raise


@contextmanager
def _impatient(connection: sa.Connection) -> Iterator[None]:
    channel(connection).write("PRAGMA busy_timeout=3", ())
    try:
        yield
    finally:
        channel(connection).write(f"PRAGMA busy_timeout={round(BUSY_SECONDS * 1000)}", ())


def _has_begun(connection: sa.Connection, deadline: float) -> bool:
    try:
        channel(connection).write("BEGIN IMMEDIATE", ())
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
            raise
        return False
    return True


def _create_for_owner_alone(file: Path) -> None:
    """Unless it exists. SQLite gives its log the same permissions, and reports an unusable place."""
    with _creating, suppress(OSError):
        file.touch(0o600, exist_ok=False)


def _damaged(how: object) -> Refusal:
    return Refusal(
        "unavailable", f"The store's file is damaged ({how}).", "Go back to a backup.", retry=False
    )


def _server_away(cause: BaseException) -> Refusal:
    """The cause names the server, so it is only a note, for the operator."""
    problem = "The database cannot be used just now. A change is stored whole or not at all."
    refusal = Refusal("unavailable", problem, "Try again shortly, after a look at the history.", retry=True)
    refusal.add_note(str(cause))
    return refusal


@contextmanager
def _file_lock(path: str, seconds: float) -> Iterator[None]:
    from filelock import FileLock

    with ExitStack() as held:
        try:
            held.enter_context(FileLock(path, timeout=seconds, mode=0o600))
        except TimeoutError:
            raise
        except OSError as error:
            raise _unwritable(path, error) from error
        yield


def _unwritable(file: Path | str, error: OSError) -> Refusal:
    problem = f"{file} cannot be written ({error.strerror})."
    return Refusal("unavailable", problem, _CHECK_THE_DISK, retry=True)


def _require_utf8(driver: Any, pooled: Any) -> None:
    if (encoding := driver.info.parameter_status("server_encoding")) != "UTF8":
        driver.close()
        command = "Make one with `createdb --encoding UTF8 --template template0`."
        next_step = outside_the_app(command, "Make one in UTF-8.")
        raise Refusal("unavailable", f"The database is in {encoding}, not UTF-8.", next_step, retry=False)


def _configure_sqlite(connection: sqlite3.Connection, pooled: Any) -> None:
    pooled.info[Channel] = SqliteChannel(connection)
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA secure_delete=ON")
    connection.execute("PRAGMA cache_size=-6000")  # In KB: room for what a search of 10,000 drafts reads.
