"""Rebuilding the lineage on a copy of the journal, while others go on writing.

Each entry's ids build on those before it, so all that differs is stored in one transaction. Until then the
old lineage stands. The sentences only say where to look, and are put right in parts.
"""

import time
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import sqlalchemy as sa

from deskhand.store.database import PAUSE_SECONDS, Database
from deskhand.store.history import History
from deskhand.store.journal_schema import changes, entries, sentences
from deskhand.store.lineage.fingerprints import is_orphan
from deskhand.store.lineage.reading import Key
from deskhand.store.lineage.rebuilding import rebuild
from deskhand.store.plugins.plugin_set import PluginSet
from deskhand.store.plugins.registry import LAST_GENERATION
from deskhand.store.prepared import Prepared, channel
from deskhand.store.statements import with_indexes
from deskhand.store.traces import note_rewrite

_ENTRIES_UNDER_LOCK = 10
_ROWS_AT_ONCE = 1000
_FINGERPRINT_RANGES = list(pairwise(range(-(2**63), 2**63 + 1, 2**59)))

# Its values stay packed, since a damaged one cannot be read.
_packed = sa.table(
    entries.name,
    *(sa.column(each.name, None if each.nullable else each.type) for each in entries.c),
)
_SET_LINEAGE = Prepared(
    _packed.update()
    .where(*(_packed.c[name] == sa.bindparam(f"_{name}") for name in ("owner", "change", "position")))
    .values(lineage=sa.bindparam("given"))
)
_ADD_SENTENCE = Prepared(sentences.insert())
_DROP_SENTENCE = Prepared(
    sentences.delete().where(*(each == sa.bindparam(each.name) for each in sentences.c))
)


class _Outdated(Exception):
    """What was copied has been erased or migrated since."""


def rebuild_aside(database: Database, plugins: PluginSet, owner: str) -> None:
    while True:
        with database.scratch() as scratch:
            for table in (changes, entries, sentences):
                with_indexes(table, sa.MetaData()).create(scratch)
            try:
                return _Copy(database, plugins, owner, scratch).run()
            except _Outdated:
                continue


class _Copy:
    def __init__(self, database: Database, plugins: PluginSet, owner: str, scratch: sa.Connection) -> None:
        self._database, self._owner, self._scratch = database, owner, scratch
        self._last = 0
        """The newest change that has been copied."""
        with database.reading() as live:
            self._tables = plugins.tables_at(live)
            self._state = self._state_of(live)

    def run(self) -> None:
        self._catch_up()
        self._store_sentences()
        while not self._store_lineage():
            self._catch_up()

    def _catch_up(self) -> None:
        with self._database.reading() as live:
            after = self._copy_news(live)
        rebuild(self._scratch, self._tables, self._owner, after)

    def _copy_news(self, live: sa.Connection) -> int:
        """Gives the last change that it had before."""
        self._check(live)
        after = self._last
        for table, number in ((changes, changes.c.number), (_packed, _packed.c.change)):
            for rows in self._batches(live, table, number > after):
                self._scratch.execute(table.insert(), rows)
        self._last = History(live, self._owner).last_number()
        self._state = self._state_of(live)
        return after

    def _batches(self, live: sa.Connection, table: Any, is_new: Any) -> Iterator[list[dict[str, Any]]]:
        query = sa.select(table).where(table.c.owner == self._owner, is_new)
        with live.execute(query.execution_options(yield_per=50)) as found:
            yield from ([row._asdict() for row in rows] for rows in found.partitions())

    def _store_sentences(self) -> None:
        for low, high in _FINGERPRINT_RANGES:
            query = sa.select(sentences).where(
                sentences.c.owner == self._owner, sentences.c.fingerprint.between(low, high - 1)
            )
            wanted = set(self._scratch.execute(query))
            with self._database.reading() as live:
                stored = set(live.execute(query.where((sentences.c.change <= self._last) | is_orphan())))
            differing = list(wanted ^ stored)
            for at in range(0, len(differing), _ROWS_AT_ONCE):
                with self._database.writing(self._owner) as live:
                    self._check(live)
                    for row in differing[at : at + _ROWS_AT_ONCE]:
                        _DROP_SENTENCE.run(live, row._asdict())  # Another rebuild may have added it.
                        if row in wanted:
                            _ADD_SENTENCE.run(live, row._asdict())
                    channel(live).commit()
                time.sleep(PAUSE_SECONDS)

    def _store_lineage(self) -> bool:
        """False if too much has been written meanwhile to work it out under the lock."""
        news = sa.select(sa.func.count()).where(entries.c.owner == self._owner, entries.c.change > self._last)
        with self._database.writing(self._owner) as live:
            if live.execute(news).scalar_one() > _ENTRIES_UNDER_LOCK:
                return False
            rebuild(self._scratch, self._tables, self._owner, self._copy_news(live))
            stored, wanted = self._lineages(live), self._lineages(self._scratch)
            differing = sorted(key for key in stored | wanted if stored.get(key) != wanted.get(key))
            for key in differing:
                place = {"_owner": self._owner, "_change": key[0], "_position": key[1]}
                _SET_LINEAGE.run(live, place | {"given": wanted.get(key)})
            note_rewrite(live, self._owner)
            channel(live).commit()
        return True

    def _lineages(self, connection: sa.Connection) -> dict[Key, bytes]:
        query = sa.select(_packed.c.change, _packed.c.position, _packed.c.lineage).where(
            _packed.c.owner == self._owner, _packed.c.lineage.is_not(None)
        )
        return {(change, position): lineage for change, position, lineage in connection.execute(query)}

    def _check(self, live: sa.Connection) -> None:
        if self._state_of(live) != self._state:
            raise _Outdated

    def _state_of(self, live: sa.Connection) -> tuple[object, ...]:
        """It is the same for as long as the journal is only added to."""
        history = History(live, self._owner)
        last = history.change_by_id(f"c{self._last}")
        return history.times_rewritten(), live.scalar(LAST_GENERATION.statement), last
