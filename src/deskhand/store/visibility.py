"""Which records exist for an agent, worked out from what the tables declare in `agents_see`."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Protocol, cast

import sqlalchemy as sa

from deskhand.store.history import History
from deskhand.store.journal_schema import changes, entries
from deskhand.store.table import R, Table


class Records(Protocol):
    """The transaction whose reads are to be limited."""

    owner: str
    tables: Mapping[str, Table[Any]]

    def get(self, table: Table[R], record_id: str) -> R | None: ...


class Visibility:
    """A record is hidden if its table's rule says so, or if it cannot exist without one that is.

    One that only the journal still holds is judged as it last was.
    """

    def __init__(self, tx: Records, connection: sa.Connection) -> None:
        self._tx = tx
        self._connection = connection
        self._journal = History(connection, tx.owner)
        self._conditions: dict[str, Any] = {}
        self._judged: dict[tuple[str, str], bool] = {}
        self._replaced: dict[tuple[str, str], int] = {}

    def forget(self) -> None:
        """After a write, which may have changed what a rule read."""
        self._conditions.clear()

    def governs(self, name: str) -> bool:
        table = self._tx.tables.get(name)
        return table is not None and bool(table.agents_see or any(self._parents(table)))

    def condition(self, table: Table[Any]) -> Any:
        """What a row must meet to be seen, or `None` if all are."""
        if table.name not in self._conditions:
            self._conditions[table.name] = None  # So a rule that reads its own table reads all of it.
            parts = [self._rule(table, table.c)] if table.agents_see else []
            parts += (
                _has_parent(table, name, parent, self.condition(parent))
                for name, parent in self._parents(table)
            )
            self._conditions[table.name] = sa.and_(*parts) if parts[1:] else next(iter(parts), None)
        return self._conditions[table.name]

    def hides(self, name: str, record_id: str) -> bool:
        """False for a record that never was."""
        if not self.governs(name):
            return False
        if (name, record_id) not in self._judged:
            table = self._tx.tables[name]
            query = sa.select(self._is_hidden(table)).select_from(table.sql.table)
            hidden = self._connection.scalar(
                query.where(table.c.owner == self._tx.owner, table.c.id == record_id)
            )
            if hidden is None:
                removed = self._journal.removed_records([name], record_id)
                hidden = any(self._hides_removed(*key, values) for key, values in removed.items())
            self._judged[name, record_id] = bool(hidden)
        return self._judged[name, record_id]

    def hidden_until(self, name: str, record_id: str) -> int:
        """The last change that made, undid or redid a replacement of a record, or of one that it cannot
        exist without. 0 if there is none."""
        if self.governs(name) and (name, record_id) not in self._replaced:
            self._replaced[name, record_id] = self._last_replacement(self._tx.tables[name], record_id)
        return self._replaced.get((name, record_id), 0)

    def hidden_changes(self) -> Iterator[Any]:
        """Queries for the numbers of the changes that an agent cannot see."""
        owner = self._tx.owner
        touching = sa.select(entries.c.change).where(entries.c.owner == owner)
        for name, ids in self._hidden_ids():
            yield touching.where(entries.c.table == name, entries.c.record.in_(ids))
        for table in (each for each in self._tx.tables.values() if each.replaced_by_tool):
            replacing = sa.select(changes.c.number).where(
                changes.c.owner == owner,
                self._journal.touches([table.name]),
                changes.c.tool == table.replaced_by_tool,
            )
            # Read first, and with the table named, or SQLite goes through the whole journal's entries.
            ids = touching.with_only_columns(entries.c.record).where(
                entries.c.table == table.name, entries.c.change.in_(replacing)
            )
            if not (replaced := set(self._connection.scalars(ids))):
                continue
            found = self._replacements(table, sorted(replaced)).cte()
            earlier = touching.where(entries.c.change <= found.c.last)
            yield earlier.where(entries.c.table == table.name, entries.c.record == found.c.record)
            for child in (each for each in self._tx.tables.values() if each.journaled):
                for link in (link for link, parent in self._parents(child) if parent is table):
                    is_its = child.c.owner == owner, child.c[link] == found.c.record
                    yield earlier.where(
                        entries.c.table == child.name, entries.c.record == child.c.id, *is_its
                    )

    def _last_replacement(self, table: Table[Any], record_id: str) -> int:
        if table.replaced_by_tool:
            found = self._connection.execute(self._replacements(table, [record_id])).first()
            return found.last if found else 0
        if not (parents := [each for each in self._parents(table) if each[1].replaced_by_tool]):
            return 0
        record = self._tx.get(table, record_id)
        removed = {} if record else self._journal.removed_records([table.name], record_id)
        values = vars(record) if record else removed.get((table.name, record_id), {})
        return max(self.hidden_until(parent.name, values.get(link, "")) for link, parent in parents)

    def _replacements(self, table: Table[Any], ids: Any) -> Any:
        is_replacement = sa.exists().where(
            changes.c.owner == entries.c.owner,
            changes.c.number == entries.c.edit,
            changes.c.tool == table.replaced_by_tool,
        )
        return (
            sa.select(entries.c.record, sa.func.max(entries.c.change).label("last"))
            .where(entries.c.owner == self._tx.owner, entries.c.table == table.name)
            .where(entries.c.record.in_(ids), is_replacement.correlate(entries))
            .group_by(entries.c.record)
        )

    def _hidden_ids(self) -> Iterator[tuple[str, Any]]:
        """Journaled tables' names, each with a query or a list for `in_`. A name may come twice."""
        tables = [each for each in self._tx.tables.values() if each.journaled and self.governs(each.name)]
        removed = self._journal.removed_records([each.name for each in tables]) if tables else {}
        gone = [key for key, values in removed.items() if self._hides_removed(*key, values)]
        for table in tables:
            yield table.name, table.sql.subquery(self._tx.owner, "id", [self._is_hidden(table)])
            if ids := [record_id for name, record_id in gone if name == table.name]:
                yield table.name, ids

    def _rule(self, table: Table[Any], columns: Any) -> Any:
        return cast("Callable[..., Any]", table.agents_see)(self._tx, columns)

    def _is_hidden(self, table: Table[Any]) -> Any:
        return sa.case((self.condition(table), sa.false()), else_=sa.true())

    def _hides_removed(self, name: str, record_id: str, values: Mapping[str, Any]) -> bool:
        table = self._tx.tables[name]
        if any(self.hides(parent.name, values.get(link, "")) for link, parent in self._parents(table)):
            return True
        if table.agents_see is None:
            return False
        row = _Literals(table, self._tx.owner, table.from_json(record_id, values))
        return not self._connection.scalar(sa.select(self._rule(table, row)))

    def _parents(self, table: Table[Any]) -> Iterator[tuple[str, Table[Any]]]:
        for name, target in table.required_links.items():
            if self._tx.tables[target].agents_see and target != table.name:
                yield name, self._tx.tables[target]


@lru_cache(maxsize=256)
def _has_parent(table: Table[Any], link: str, parent: Table[Any], condition: Any) -> Any:
    is_parent = (parent.c.owner == table.c.owner, parent.c.id == table.c[link])
    return sa.exists().where(*is_parent, condition).correlate(table.sql.table)


class _Literals:
    """Stands in for a table's columns, with the values of one record."""

    def __init__(self, table: Table[Any], owner: str, record: Any) -> None:
        self._table = table
        self._record = record
        self._values = vars(record) | {"owner": owner}

    def __getattr__(self, name: str) -> Any:
        derive, kind = self._table.derived.get(name), self._table.c[name].type
        return sa.cast(sa.literal(derive(self._record) if derive else self._values[name], kind), kind)

    __getitem__ = __getattr__
