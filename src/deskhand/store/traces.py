"""What an erasure leaves in a SQLite file until it is cleared: the index's old segments, and the log.

Its transaction only notes these, so that no other writer waits for them all. A crash leaves the note.
"""

import time
from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from deskhand.store.database import PAUSE_SECONDS, Database
from deskhand.store.index.schema import Shard
from deskhand.store.index.writing import drop_removed_tokens
from deskhand.store.journal_schema import rewrites
from deskhand.store.prepared import Prepared, channel

_IS_OWN = rewrites.c.owner == sa.bindparam("whose")
_VALUES: dict[str, Any] = {name: sa.bindparam(name) for name in ("number", "traces")}
_STORED = Prepared(sa.select(rewrites.c.number, rewrites.c.traces).where(_IS_OWN))
_INSERT = Prepared(rewrites.insert().values(owner=sa.bindparam("whose"), **_VALUES))
_UPDATE = Prepared(rewrites.update().where(_IS_OWN).values(_VALUES))
_UNCLEARED = Prepared(sa.select(rewrites.c.owner).where(rewrites.c.traces.is_not(None)))


def note_rewrite(connection: sa.Connection, owner: str, shards: Iterable[Shard] = ()) -> None:
    """That this transaction changes the past, and removes words from these shards."""
    number, traces = _stored(connection, owner)
    if connection.dialect.name == "sqlite":
        traces = " ".join(sorted({*(traces or "").split(), *(each.name for each in shards)}))
    values = {"whose": owner, "number": number + 1, "traces": traces}
    (_UPDATE if number else _INSERT).run(connection, values)


def owners_with_traces(database: Database) -> list[str]:
    with database.reading() as connection:
        return [row.owner for row in _UNCLEARED.rows(connection, {})]


def clear_traces(database: Database, owner: str, *, waits: bool) -> bool:
    """False if a reader still needs the log. Two processes may share the work."""
    while True:
        with database.writing(owner) as connection:
            number, traces = _stored(connection, owner)
            if not traces:
                break
            first, _, rest = traces.partition(" ")
            drop_removed_tokens(connection, [Shard(first)])
            _UPDATE.run(connection, {"whose": owner, "number": number, "traces": rest})
            channel(connection).commit()
        time.sleep(PAUSE_SECONDS)
    if traces is None:
        return True
    if not database.scrub(waits=waits):
        return False
    with database.writing(owner) as connection:
        if _stored(connection, owner)[0] == number:  # Or whoever has erased since will see to it.
            _UPDATE.run(connection, {"whose": owner, "number": number, "traces": None})
            channel(connection).commit()
    return True


def _stored(connection: sa.Connection, owner: str) -> tuple[int, str | None]:
    rows = _STORED.rows(connection, {"whose": owner})
    return (rows[0].number, rows[0].traces) if rows else (0, None)
