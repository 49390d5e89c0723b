"""Reading one owner's journal."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import fields
from datetime import UTC, datetime, timedelta
from typing import Any, Protocol

import sqlalchemy as sa

from deskhand.store.change import PERSON, Change, ChangeFilter, ChangeKind
from deskhand.store.journal_schema import EXISTENCE, IS_REMOVAL, Entry, attempts, changes, entries, rewrites
from deskhand.store.prepared import Prepared

_CHANGE_ID = re.compile(r"c([0-9]{1,15})")
_ENTRY_COLUMNS = [entries.c[each.name] for each in fields(Entry)]
_OWNER = sa.bindparam("owner", type_=sa.Text)
_ACTOR = sa.bindparam("actor", type_=sa.Text)
_CHANGE = Prepared(
    sa.select(changes).where(changes.c.owner == _OWNER, changes.c.number == sa.bindparam("number"))
)
_ENTRIES = (
    sa.select(*_ENTRY_COLUMNS).where(entries.c.owner == _OWNER).order_by(entries.c.change, entries.c.position)
)
_OF_CHANGE = _ENTRIES.where(entries.c.change == sa.bindparam("number"))
_OF_RECORD = _ENTRIES.where(
    entries.c.record == sa.bindparam("record"), entries.c.table == sa.bindparam("table")
)
_OF_RECORD_FROM = Prepared(_OF_RECORD.where(entries.c.change >= sa.bindparam("number")))
_LINEAGES_AFTER = Prepared(
    sa.select(entries.c.lineage).where(
        entries.c.owner == _OWNER, entries.c.change > sa.bindparam("number"), entries.c.lineage.is_not(None)
    )
)
_LATEST = Prepared(
    sa.select(entries.c.table, entries.c.record)
    .where(entries.c.owner == _OWNER)
    .order_by(entries.c.change.desc(), entries.c.position.desc())
    .limit(sa.literal_column("200"))
    .offset(sa.literal_column("0"))
)
_OUTLINE = _OF_RECORD.with_only_columns(
    *_ENTRY_COLUMNS[:8], sa.null(), sa.null(), entries.c.after.is_not(None)
)
_REWRITES = Prepared(sa.select(rewrites.c.number).where(rewrites.c.owner == _OWNER))
_IS_PART = changes.c.run.is_not(None) & (changes.c.undo == "never")
_IS_SUMMED_UP = _IS_PART & changes.c.group.is_(None)
"""A part that the summary of its whole speaks for, and that goes back with it."""
_BATCH = 50
# As far as a wrong zone can put a clock out. A time that is further out says nothing about later changes.
_MAX_SETBACK = timedelta(hours=26)

_BY_OTHERS = Prepared(  # The index serves each side, and would not serve `!=`.
    sa.select(
        *(
            sa.exists().where(changes.c.owner == _OWNER, side).label(name)
            for name, side in (("below", changes.c.actor < _ACTOR), ("above", changes.c.actor > _ACTOR))
        )
    )
)


def _distinct_tables() -> Any:
    """It leaps from each value to the next in the index, where DISTINCT would read every change."""
    least = sa.select(sa.func.min(changes.c.tables).label("tables")).where(changes.c.owner == _OWNER)
    found = least.cte(recursive=True)
    following = least.where(changes.c.tables > found.c.tables).scalar_subquery()
    found = found.union_all(sa.select(following).select_from(found).where(found.c.tables.is_not(None)))
    return sa.select(found.c.tables).where(found.c.tables.is_not(None))


_DISTINCT_TABLES = _distinct_tables()


class Hidden(Protocol):
    """What a caller may not see. `Visibility` works it out, and says what each answer means."""

    def governs(self, name: str) -> bool: ...

    def hides(self, name: str, record_id: str) -> bool: ...

    def hidden_until(self, name: str, record_id: str) -> int: ...

    def hidden_changes(self) -> Iterator[Any]: ...


class History:
    """For an agent, a hidden record has no entries, and a change that touched one cannot be looked up."""

    def __init__(
        self,
        connection: sa.Connection,
        owner: str,
        visibility: Callable[[], Hidden | None] = lambda: None,
    ) -> None:
        self._visibility = visibility
        self._connection = connection
        self._owner = owner
        self._changes: dict[int, Change] = {}
        self._since: dict[datetime, Any] = {}

    def change(self, number: int) -> Change:
        if number not in self._changes:
            [row] = _CHANGE.rows(self._connection, {"owner": self._owner, "number": number})
            self._changes[number] = Change(*row)
        return self._changes[number]

    def change_by_id(self, change_id: str) -> Change | None:
        match = _CHANGE_ID.fullmatch(change_id.strip().lower())
        found = self._find(changes.c.number == int(match[1])) if match else []
        return next((change for change in found if not self.is_hidden(change)), None)

    def is_hidden(self, change: Change) -> bool:
        """Whether it touched a record that the caller cannot see. Its summary may quote or count that."""
        visibility = self._visibility()
        if visibility is None or not any(map(visibility.governs, change.tables.split())):
            return False
        if any(map(self.is_hidden, self._find(changes.c.run == change.number, _IS_SUMMED_UP))):
            return True
        touched = _OF_CHANGE.with_only_columns(entries.c.table, entries.c.record)
        rows = self._connection.execute(touched, {"owner": self._owner, "number": change.number}).all()
        return any(visibility.hides(*row) or change.number <= self.hidden_until(*row) for row in rows)

    def hidden_until(self, table: str, record: str) -> int:
        """The caller cannot see a record's changes up to this number, nor its versions before it."""
        visibility = self._visibility()
        return visibility.hidden_until(table, record) if visibility else 0

    def last_number(self, until: datetime | None = None) -> int:
        """The number of the newest change, or of the newest made by a time; 0 if there is none."""
        newest = self._find(*([~self._made_since(until + timedelta.resolution)] if until else []), limit=1)
        return newest[0].number if newest else 0

    def times_rewritten(self) -> int:
        """See `Past.times_rewritten`."""
        return sum(row.number for row in _REWRITES.rows(self._connection, {"owner": self._owner}))

    def matching(self, wanted: ChangeFilter) -> list[Change]:
        """Every change that matches, newest first."""
        # One record's story must have no gaps, whatever else its changes touched.
        hidden = [] if wanted.record else self._hidden_changes()
        return self._find(*self._conditions(wanted), *map(changes.c.number.not_in, hidden))

    def page(self, wanted: ChangeFilter, *, below: int | None, limit: int) -> tuple[list[Change], int]:
        """Some changes, newest first, and how many match. A run of autosaves shows as its last, and the
        parts of a change show only in one record's story."""
        later = changes.alias("later")
        continued = sa.exists().where(
            later.c.owner == self._owner,
            later.c.run == sa.func.coalesce(changes.c.run, changes.c.number),
            later.c.number > changes.c.number,
            later.c.undo != "never",
        )
        hidden = self._hidden_changes()
        conditions = [*self._conditions(wanted), *map(changes.c.number.not_in, hidden)]
        conditions += [] if wanted.record else [~_IS_PART]
        if wanted == ChangeFilter(hidden_tables=wanted.hidden_tables):
            total = self._count_all_but(wanted.hidden_tables, hidden)
        elif wanted.since is None and wanted.group is None:
            # All of a run matches or none of it does, and its first is easier to tell than its last.
            total = self._count(
                *conditions, changes.c.run.is_(None) | (_IS_PART if wanted.record else sa.false())
            )
        else:
            total = self._count(*conditions, ~continued)
        if below is not None:
            conditions.append(changes.c.number < below)
        return self._find(*conditions, ~continued, limit=limit), total

    def run_up_to(self, change: Change) -> list[Change]:
        """The change and the autosaves that it continues, newest first."""
        if change.run is None:
            return [change]
        return [
            *self._find(changes.c.run == change.run, changes.c.number <= change.number),
            self.change(change.run),
        ]

    def parts_of(self, first: int, last: int) -> list[Change]:
        """Those of the changes with these numbers, and of all between. Newest first."""
        return self._find(changes.c.run.between(first, last), _IS_PART)

    def untried(self, actor: str, kinds: Collection[ChangeKind]) -> Iterator[Change]:
        """An actor's changes that a bare undo or redo may take and that it has not tried, newest first."""
        tried = sa.exists().where(
            attempts.c.owner == self._owner, attempts.c.target == changes.c.number, attempts.c.actor == actor
        )
        conditions = [changes.c.actor == actor, changes.c.kind.in_(kinds), changes.c.undo == "always", ~tried]
        batch = self._find(*conditions, limit=_BATCH)
        while batch:
            yield from batch
            batch = self._find(*conditions, changes.c.number < batch[-1].number, limit=_BATCH)

    def was_tried(self, change: Change, actor: str) -> bool:
        """Whether an actor has asked to reverse a change, whatever came of it."""
        tried = sa.exists().where(
            attempts.c.owner == self._owner, attempts.c.target == change.number, attempts.c.actor == actor
        )
        return bool(self._find(changes.c.number == change.number, tried))

    def undos_of(self, change: Change) -> list[Change]:
        """The undos that took back any of a change's writes, newest first."""
        own = entries.alias("own")
        records = sa.select(own.c.record).where(
            own.c.owner == self._owner, own.c.change == change.number, own.c.forward
        )
        edits = records.with_only_columns(own.c.edit)
        undoing = sa.select(entries.c.change).where(
            entries.c.owner == self._owner, entries.c.record.in_(records), entries.c.edit.in_(edits)
        )
        undos = self._find(
            changes.c.kind == "undo", changes.c.number > change.number, changes.c.number.in_(undoing)
        )
        return [undo for undo in undos if not self.is_hidden(undo)]

    def removed(self, table: str) -> dict[str, dict[str, Any]]:
        """The records of a table that only the journal still holds, each as it last was."""
        found = self.removed_records([table])
        return {record: values for (_, record), values in found.items() if not self._hides(table, record)}

    def removed_records(
        self, tables: Collection[str], record: str | None = None
    ) -> dict[tuple[str, str], dict[str, Any]]:
        """Like `removed`, by table and id, and with the hidden ones."""
        # Asked for an order, SQLite would go through all entries in it.
        query = _ENTRIES.order_by(None).where(entries.c.table.in_(tables), sa.text(IS_REMOVAL))
        if record is not None:
            query = query.where(entries.c.record == record)
        later = entries.alias("later")
        returned = sa.exists().where(
            later.c.owner == entries.c.owner,
            later.c.record == entries.c.record,
            later.c.table == entries.c.table,
            sa.tuple_(later.c.change, later.c.position) > sa.tuple_(entries.c.change, entries.c.position),
        )
        rows = self._connection.execute(query.where(~returned), {"owner": self._owner})
        return {(row.table, row.record): row.before for row in sorted(rows, key=lambda row: row[:2])}

    def records_changed(
        self,
        table: str,
        *,
        not_by: str | None,
        since: datetime | None,
        not_tool: str | None,
        field: str | None,
    ) -> set[str]:
        """See `Past.changed_ids`."""
        conditions = self._conditions(ChangeFilter(since=since))
        if not_by is not None:
            conditions.append(changes.c.actor != not_by)
        if not_tool is not None:
            conditions.append(changes.c.tool != not_tool)
        numbers = sa.select(changes.c.number).where(
            changes.c.owner == self._owner, self.touches([table]), *conditions
        )
        of_table = [entries.c.owner == self._owner, entries.c.table == table, entries.c.change.in_(numbers)]
        if field is not None:
            of_table.append(entries.c.field.in_([field, EXISTENCE]))
        found = set(self._connection.scalars(sa.select(entries.c.record).where(*of_table)))
        return {record for record in found if not self._hides(table, record)}

    def latest_records(self, table: str) -> list[str]:
        """See `Past.latest_ids`."""
        rows = _LATEST.rows(self._connection, {"owner": self._owner})
        found = dict.fromkeys(row.record for row in rows if row.table == table)
        return [record for record in found if not self._hides(table, record)]

    def touches(self, tables: Collection[str]) -> Any:
        """A condition on a change: it touched one of these."""
        stored = self._connection.scalars(_DISTINCT_TABLES, {"owner": self._owner})
        found = [each for each in stored if any(name in tables for name in each.split())]
        return changes.c.tables.in_(found) if found else sa.false()

    def actors(self) -> list[str]:
        query = sa.select(changes.c.actor).where(changes.c.owner == self._owner).distinct()
        return sorted(self._connection.scalars(query))

    def has_others_changes(self) -> bool:
        """Whether anyone but the person has ever made a change."""
        return any(_BY_OTHERS.rows(self._connection, {"owner": self._owner, "actor": PERSON})[0])

    def entries_of(self, number: int) -> list[Entry]:
        rows = self._connection.execute(_OF_CHANGE, {"owner": self._owner, "number": number}).all()
        return [Entry(*row) for row in rows if not self._hides(row.table, row.record)]

    def place_of(self, number: int, position: int) -> tuple[str, str] | None:
        """The table and the record of one entry. `None` if it is hidden or erased."""
        query = _OF_CHANGE.with_only_columns(entries.c.table, entries.c.record).where(
            entries.c.position == position
        )
        row = self._connection.execute(query, {"owner": self._owner, "number": number}).first()
        return (row.table, row.record) if row and not self._hides(*row) else None

    def outline(self, table: str, record: str) -> list[Entry]:
        """A record's entries, oldest first and without values: `after` only says whether there is one."""
        if self._hides(table, record):
            return []
        parameters = {"owner": self._owner, "table": table, "record": record}
        return [Entry(*row) for row in self._connection.execute(_OUTLINE, parameters)]

    def lineages(self, table: str, record: str) -> Iterator[dict[str, Any]]:
        """The `lineage` of each of a record's entries that has one."""
        if not self._hides(table, record):
            query = _OF_RECORD.with_only_columns(entries.c.lineage).where(entries.c.lineage.is_not(None))
            yield from self._connection.scalars(
                query, {"owner": self._owner, "table": table, "record": record}
            )

    def lineages_after(self, number: int) -> list[dict[str, Any]]:
        """Like `lineages`, of all records, hidden or not, in the changes after one."""
        rows = _LINEAGES_AFTER.rows(self._connection, {"owner": self._owner, "number": number})
        return [row.lineage for row in rows]

    def entries_between(self, first: Entry, last: Entry) -> list[Entry]:
        """One record's entries with their values, from `first` to `last` inclusive."""
        query = _OF_RECORD.where(entries.c.change.between(first.change, last.change))
        rows = self._connection.execute(
            query, {"owner": self._owner, "table": first.table, "record": first.record}
        )
        span = (first.change, first.position), (last.change, last.position)
        return [Entry(*row) for row in rows if span[0] <= (row.change, row.position) <= span[1]]

    def entries_from(self, table: str, record: str, number: int) -> list[Entry]:
        """One record's entries with their values, from a change on."""
        if self._hides(table, record):
            return []
        parameters = {"owner": self._owner, "table": table, "record": record, "number": number}
        return [Entry(*row) for row in _OF_RECORD_FROM.rows(self._connection, parameters)]

    def _hides(self, table: str, record: str) -> bool:
        visibility = self._visibility()
        return visibility is not None and visibility.hides(table, record)

    def _hidden_changes(self) -> list[Any]:
        """`is_hidden`, as queries for their numbers."""
        visibility = self._visibility()
        if not (queries := list(visibility.hidden_changes()) if visibility else []):
            return []
        touching = sa.select(sa.union_all(*queries).cte())
        wholes = sa.select(changes.c.run).where(
            changes.c.owner == self._owner, changes.c.number.in_(touching), _IS_SUMMED_UP
        )
        return [touching, wholes.correlate(None)]

    def _count_all_but(self, tables: Collection[str], hidden: Sequence[Any]) -> int:
        """Changes are numbered without gaps, so only those that are left out need counting."""
        total = self.last_number() - self._count(changes.c.run.is_not(None))
        is_first, is_out_of_scope = changes.c.run.is_(None), self.touches(tables)
        total -= self._count(is_out_of_scope, is_first)
        if hidden:
            is_hidden = changes.c.number.in_(sa.union_all(*hidden))
            total -= self._count(is_hidden, ~is_out_of_scope, is_first)
        return total

    def _conditions(self, wanted: ChangeFilter) -> list[Any]:
        conditions = [~self.touches(wanted.hidden_tables)] if wanted.hidden_tables else []
        if wanted.actor is not None:
            conditions.append(changes.c.actor == wanted.actor)
        if wanted.since is not None:
            conditions.append(self._made_since(wanted.since))
        if wanted.group is not None:
            conditions.append(changes.c.group == wanted.group)
        if wanted.record is not None:
            touching = sa.select(entries.c.change).where(
                entries.c.owner == self._owner, entries.c.record == wanted.record
            )
            conditions.append(changes.c.number.in_(touching))
        return conditions

    def _made_since(self, moment: datetime) -> Any:
        if moment not in self._since:  # Working it out reads every change since.
            self._since[moment] = self._find_made_since(moment)
        return self._since[moment]

    def _find_made_since(self, moment: datetime) -> Any:
        """A change that follows one made since is later too, though a clock that was set back says not."""
        number, at = changes.c.number, changes.c.at
        newest = sa.select(sa.func.max(number)).where(changes.c.owner == self._owner)
        long_before = max(moment, datetime.min.replace(tzinfo=UTC) + _MAX_SETBACK) - _MAX_SETBACK
        earlier = self._connection.scalar(newest.where(at < long_before)) or 0
        for last in self._find(number == newest.correlate(None).scalar_subquery()):
            since = newest.with_only_columns(sa.func.min(number)).where(
                number > earlier, at.between(moment, last.at + _MAX_SETBACK)
            )
            if first := self._connection.scalar(since):
                return (at >= moment) | (number >= first)
        return at >= moment

    def _count(self, *conditions: Any) -> int:
        query = sa.select(sa.func.count()).where(changes.c.owner == self._owner, *conditions)
        return self._connection.execute(query).scalar_one()

    def _find(self, *conditions: Any, limit: int | None = None) -> list[Change]:
        query = sa.select(changes).where(changes.c.owner == self._owner, *conditions)
        found = [
            Change(*row)
            for row in self._connection.execute(query.order_by(changes.c.number.desc()).limit(limit))
        ]
        self._changes.update((change.number, change) for change in found)
        return found
