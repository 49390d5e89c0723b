"""An index from sentences to the journal entries that wrote or cut them. It holds no text."""

import struct
from collections import defaultdict
from collections.abc import Collection, Iterable
from hashlib import blake2b
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from deskhand.store.journal_schema import entries, sentences
from deskhand.store.prepared import Prepared, Query, channel, send
from deskhand.store.table import Table
from deskhand.text.lineage.sentences import ENCLOSING

Key = tuple[int, int]

_POSITIONS = 1 << 24
_PLACE = sentences.c.change * sa.literal_column(str(_POSITIONS)) + sentences.c.position
_INSERT = Prepared(sentences.insert())
_AT_ONCE, _CHANGES_AT_ONCE = 32, 10_000
_NAMES = [f"wanted_{number}" for number in range(_AT_ONCE)]
_WANTED = (
    sentences.c.owner == sa.bindparam("owner"),
    sentences.c.fingerprint.in_([sa.bindparam(name, type_=sa.BigInteger) for name in _NAMES]),
)
_FIRST = Prepared(
    sa.select(sentences.c.fingerprint, sa.func.min(_PLACE)).where(*_WANTED).group_by(sentences.c.fingerprint)
)
_RECENT = Prepared(
    sa.select(sentences.c.fingerprint, _PLACE.label("place")).where(
        *_WANTED, sentences.c.change >= sa.bindparam("since")
    )
)


def is_shared(table: Table[Any]) -> bool:
    """Whether its prose is followed into other tables'. Two fields of a new record have the same ids."""
    return len(table.prose) == 1 and table.history == "undoable"


def family_of(table: Table[Any], field: str) -> str:
    """Equal for the fields between which text is followed."""
    return "" if is_shared(table) else f"{table.name} {field}"


def fingerprint(kind: str, wording: str) -> int:
    return fingerprints(kind, [wording])[0]


def fingerprints(kind: str, wordings: Iterable[str]) -> tuple[int, ...]:
    """A sentence that is put in quotation marks keeps its fingerprint."""
    begun, digests = blake2b(f"{kind} ".encode(), digest_size=8), []
    for wording in wordings:
        whole = begun.copy()
        whole.update(wording.strip(ENCLOSING).encode("utf-8", "surrogatepass"))
        digests.append(whole.digest())
    return struct.unpack(f">{len(digests)}q", b"".join(digests))


class Fingerprints:
    def __init__(self, connection: sa.Connection, owner: str) -> None:
        self._connection = connection
        self._owner = owner

    def add(self, rows: Iterable[tuple[int, Key]]) -> None:
        # A folder of notes has hundreds of thousands, and plain numbers need no converting.
        write, sql = channel(self._connection).write, _INSERT.plan(self._connection.dialect).sql
        for each, (change, position) in sorted(rows, key=itemgetter(0)):
            write(sql, (self._owner, each, change, position))

    def first(self, wanted: Collection[int]) -> dict[int, Key]:
        return dict(self._found(_FIRST, wanted))

    def since(self, change: int, wanted: Collection[int]) -> dict[int, list[Key]]:
        found = defaultdict(list)
        for each, key in self._found(_RECENT, wanted, since=change):
            found[each].append(key)
        return found

    def forget_erased(self, changes: Collection[int]) -> None:
        """Of the entries that these changes have lost. To look for every sentence's entry takes too long."""
        numbers = sorted(changes)
        for at in range(0, len(numbers), _CHANGES_AT_ONCE):
            is_one = sentences.c.change.in_(numbers[at : at + _CHANGES_AT_ONCE])
            self._connection.execute(
                sentences.delete().where(sentences.c.owner == self._owner, is_one, is_orphan())
            )

    def _found(self, query: Prepared, wanted: Collection[int], **values: int) -> list[tuple[int, Key]]:
        ordered = sorted(wanted)
        ordered += ordered[-1:] * (-len(ordered) % _AT_ONCE)
        given = {"owner": self._owner, **values}
        queries = [
            Query(query, given | dict(zip(_NAMES, ordered[at : at + _AT_ONCE], strict=True)))
            for at in range(0, len(ordered), _AT_ONCE)
        ]
        send(self._connection, [], queries)
        return [(each, divmod(place, _POSITIONS)) for found in queries for each, place in found.rows]


def is_orphan() -> Any:
    return ~sa.exists().where(
        *(entries.c[name] == sentences.c[name] for name in ("owner", "change", "position"))
    )
