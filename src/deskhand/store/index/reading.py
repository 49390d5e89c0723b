"""Finding records by their words and keys."""

from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles

from deskhand.store.index.backlog import Backlog
from deskhand.store.index.ranking import Ranking, numbers_in
from deskhand.store.index.schema import MAX_KEY_LENGTH, indexed, is_waiting, keys, tokens_in
from deskhand.store.index.writing import name_part
from deskhand.store.prepared import Prepared
from deskhand.store.table import Table
from deskhand.text.search_tokens import BROKEN_OFF, UNINDEXED, lookups_for

_RECORD = Prepared(sa.select(indexed.c.record).where(indexed.c.number == sa.bindparam("number")))


class _IndexFirst(sa.Join):
    inherit_cache = True


@compiles(_IndexFirst, "sqlite")
def _in_that_order(join: sa.Join, compiler: Any, **options: Any) -> str:
    """With no statistics, SQLite takes an owner to have ten rows, and would go through them all."""
    return str(compiler.visit_join(join, **options)).replace(" JOIN ", " NOT INDEXED CROSS JOIN ", 1)


class Search:
    """For the records of a table that hold every term."""

    def __init__(
        self, connection: sa.Connection, owner: str, table: Table[Any], terms: Sequence[str], backlog: Backlog
    ) -> None:
        self._connection, self._owner, self._table, self._terms = connection, owner, table, terms
        self._backlog = backlog
        self._tokens = tokens_in(connection, owner, table)

    def narrowed(self, statement: Any, *, joins: bool = False) -> Any:
        """A query of the table. With `joins`, it can read `indexed`."""
        table, tokens, (groups, unsure) = self._table, self._tokens, lookups_for(self._terms)
        if groups or joins:
            is_its = (
                indexed.c.owner == table.c.owner,
                indexed.c.table == table.name,
                indexed.c.record == table.c.id,
            )
            statement = statement.select_from(_IndexFirst(indexed, table.sql.table, sa.and_(*is_its)))
        waiting = sa.select(indexed.c.number).where(*is_waiting(self._owner, table.name)).correlate(None)
        has_backlog = self._backlog.has_any(table)
        for group in groups:
            beginnings = (tokens.query(each, is_beginning=True) for each in group)
            query = tokens.all_or_any(beginnings, map(tokens.query, [UNINDEXED, BROKEN_OFF][: len(group)]))
            found = sa.union_all(*tokens.holders(query), *[waiting] * has_backlog)
            statement = statement.where(indexed.c.number.in_(found))
        is_whole = ~indexed.c.is_too_varied & indexed.c.waiting.is_(None)
        sure = [is_whole | self._holds(term) for term in self._terms if term not in unsure]
        return statement.where(*sure, *map(self._holds, [*_rare_endings(unsure), *unsure]))

    def ranked_page(self, conditions: Sequence[Any], page: slice, summed: str) -> tuple[list[str], int, int]:
        table, listed = self._table, self._tokens.listed
        query = sa.select(
            listed(indexed.c.number),
            listed(indexed.c.length),
            listed(indexed.c.number).filter(indexed.c.waiting.is_not(None)),
            sa.func.sum(table.c[summed]),
        )
        query = self.narrowed(query.where(table.c.owner == self._owner, *conditions), joins=True)
        numbers, lengths, waiting, total = self._connection.execute(query).one()
        if not numbers:
            return [], 0, 0
        ranking = Ranking(self._terms, dict(zip(numbers_in(numbers), numbers_in(lengths), strict=True)))
        ranking.look_up(self._connection, self._tokens)
        for number in numbers_in(waiting):
            record, text = self._backlog.read(
                table, _RECORD.rows(self._connection, {"number": number})[0].record
            )
            ranking.read(number, name_part(table, record), text)
        ranked = ranking.best(page.stop)[page]
        shown = sa.select(indexed.c.number, indexed.c.record).where(indexed.c.number.in_(ranked))
        ids = {row.number: row.record for row in self._connection.execute(shown)}
        return [ids[number] for number in ranked], len(ranking.lengths), int(total or 0)

    def _holds(self, term: str) -> Any:
        assert self._table.index
        columns = filter(None, (self._table.index.column, self._table.index.name_column))
        return sa.or_(*(self._table.c[name].contains(term, autoescape=True) for name in columns))


def has_key(owner: str, table: Table[Any], kind: str, wanted: Iterable[str]) -> Any:
    is_wanted = keys.c.key.in_([each[:MAX_KEY_LENGTH] for each in wanted])
    return table.c.id.in_(sa.select(keys.c.record).where(*_of_kind(owner, table, kind), is_wanted))


def keys_of(owner: str, table: Table[Any], kind: str, conditions: Sequence[Any]) -> Any:
    is_its = table.c.owner == keys.c.owner, table.c.id == keys.c.record
    return sa.select(table.c.id, keys.c.key).where(*_of_kind(owner, table, kind), *is_its, *conditions)


def _rare_endings(terms: Sequence[str]) -> list[str]:
    """The database stops at each letter that could begin a match, so it rules texts out sooner by these."""
    return [ending for term in terms if 3 < len(ending := term.lstrip(" etaoinshr")) < len(term)]


def _of_kind(owner: str, table: Table[Any], kind: str) -> tuple[Any, ...]:
    return keys.c.owner == owner, keys.c.table == table.name, keys.c.kind == kind
