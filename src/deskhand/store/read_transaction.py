"""The reading half of a transaction: one owner's records and history, as far as the caller may see them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from deskhand.store.conditions import Reusable
from deskhand.store.effects import Effect
from deskhand.store.errors import Misuse, Refusal
from deskhand.store.messages import Message
from deskhand.store.plugins.stand_ins import StandIn
from deskhand.store.table import R, Table

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from deskhand.store.history import History
    from deskhand.store.index.backlog import Backlog
    from deskhand.store.index.reading import Search
    from deskhand.store.past import Past
    from deskhand.store.visibility import Visibility

_PRELOADED_AT_ONCE = 500


class Containing(NamedTuple):
    """A condition that the index answers. It cannot be combined with others by `&`, `|` or `~`."""

    terms: Sequence[str]


class First(NamedTuple):
    """A query for one row. A tool that names it as its `reads_first` saves a round trip to the database."""

    table: Table[Any]
    names: tuple[str, ...]
    equal: Mapping[str, Any]
    order_by: tuple[str, ...]
    """Names of columns, with a `-` before one that descends."""


class ReadTransaction:
    """The base of `Transaction`. Its parts are imported at first use, since they load SQLAlchemy."""

    tables: Mapping[str, Table[Any]]
    now: datetime
    for_agent: bool
    """Then a record that its table's `agents_see` leaves out does not exist, nor does its history."""
    caller_holds: Callable[[str], bool]
    """Whether the tool's caller has a scope, for a guard's words. True of all outside a tool's call."""

    def __init__(
        self,
        connection: Connection,
        tables: Mapping[str, Table[Any]],
        owner: str,
        now: datetime,
        *,
        for_agent: bool,
        known: Mapping[tuple[str, str], Any],
        answered: tuple[First, Sequence[Any]] | None,
    ) -> None:
        self.tables = tables
        self.owner = owner
        self.now = now
        self.for_agent = self._is_agents = for_agent
        self.caller_holds = lambda scope: True
        self._connection = connection
        self._known = dict(known)
        self._answered = answered
        """A query that was sent as the transaction began, and its rows. Any write drops it."""
        self._effects: dict[tuple[str, str], Effect[Any]] = {}
        """What the writing half has done so far."""

    def get(self, table: Table[R], record_id: str) -> R | None:
        if effect := self._effects.get((table.name, record_id)):
            after: R | None = effect.after
            return after and table.detached(after)
        if (table.name, record_id) in self._known:
            known: R | None = self._known[table.name, record_id]
            return known and table.detached(known)
        found = self.find(table, id=record_id)
        # Links and summaries ask for the same few again. These are small, and every caller sees them.
        if found and table.journaled and not (table.prose or table.links or table.agents_see):
            self._known[table.name, record_id] = table.detached(found[0])
        return found[0] if found else None

    def preload(self, table: Table[Any], ids: Iterable[str]) -> None:
        """Read these records in one go, so that getting or writing each needs no query of its own."""
        if self._is_agents:  # What an agent sees may change with any write.
            return
        wanted = [each for each in ids if (table.name, each) not in self._known]
        for at in range(0, len(wanted), _PRELOADED_AT_ONCE):
            some = wanted[at : at + _PRELOADED_AT_ONCE]
            found = {each.id: each for each in self.find(table, table.c.id.in_(some))}
            self._known |= {(table.name, each): found.get(each) for each in some}

    def last_known(self, table: Table[R], record_id: str) -> R | None:
        """Like `get`, but also gives a record that this transaction has deleted."""
        effect = self._effects.get((table.name, record_id))
        return self.get(table, record_id) or (effect.before if effect else None)

    def require(self, table: Table[R], record_id: str, *, field: str | None = None) -> R:
        """The record, or `not_found`, which names the argument `field` if one is given."""
        if record := self.get(table, record_id):
            return record
        problem = Message(
            agent=f"{f'{field}: no' if field else 'No'} {table.noun} has the id {record_id[:80]!r}.",
            person=f"There is no such {table.noun}. It may have been removed.",
        )
        next_step = Message(agent="Look it up, and use the id that you are given.")
        raise Refusal("not_found", problem, next_step, field=field)

    def find(
        self,
        table: Table[R],
        /,
        *conditions: Any,
        order_by: Sequence[Any] = (),
        limit: int | None = None,
        offset: int = 0,
        **equal: Any,
    ) -> list[R]:
        return table.from_rows(
            self._select(table, tuple(table.columns), conditions, equal, order_by, limit, offset)
        )

    def values(
        self,
        table: Table[Any],
        names: Sequence[str],
        /,
        *conditions: Any,
        order_by: Sequence[Any] = (),
        limit: int | None = None,
        offset: int = 0,
        **equal: Any,
    ) -> Sequence[Any]:
        """Only the named columns, as named tuples: cheaper than `find` for many or large records.

        A name may be `count()`, `max(column)` or `sum(column)`. Beside those, columns group the rows.
        """
        return self._select(table, tuple(names), conditions, equal, order_by, limit, offset)

    def first(self, query: First) -> Any:
        """The row, as `values` gives it, or `None`."""
        table, names, equal, order_by = query
        self._require_declared(table)
        if self._visible_only(table):
            rows = self._select(table, names, (), equal, order_by, limit=1)
        elif self._answered and self._answered[0] == query:
            rows = self._answered[1]
        else:
            asked = table.sql.first(self.owner, names, equal, order_by)
            rows = asked.prepared.rows(self._connection, asked.parameters)
        return rows[0] if rows else None

    def count(self, table: Table[Any], /, *conditions: Any, **equal: Any) -> int:
        return int(self._select(table, ("count()",), conditions, equal)[0][0])

    def largest(self, table: Table[Any], name: str, /, *conditions: Any, **equal: Any) -> Any:
        return self._select(table, (f"max({name})",), conditions, equal)[0][0]

    def subquery(self, table: Table[Any], name: str, /, *conditions: Any) -> Any:
        """One column's values, for a condition's `in_`."""
        return table.sql.subquery(self.owner, name, [*conditions, *self._visible_only(table)])

    def containing(self, table: Table[Any], terms: Sequence[str]) -> Containing:
        """A condition: its words hold each term, which is a `search_key` and may be part of a word."""
        if table.index is None:
            raise Misuse(f"The table {table.name} has no index of its words. Give it an `index`.")
        return Containing(terms)

    def search(
        self, table: Table[Any], terms: Sequence[str], /, *conditions: Any, page: slice, summed: str
    ) -> tuple[list[str], int, int]:
        """Of the records `containing` the terms: a page of ids, best first, a count, and a column's sum."""
        self._require_declared(table)
        wanted = [*conditions, *self._visible_only(table)]
        return self._search(table, terms).ranked_page(wanted, page, summed)

    def has_key(self, table: Table[Any], kind: str, wanted: Iterable[str]) -> Any:
        """A condition: its index has one of these keys."""
        from deskhand.store.index.reading import has_key

        return has_key(self.owner, table, kind, wanted)

    def keys(self, table: Table[Any], kind: str, /, *conditions: Any) -> Sequence[Any]:
        """Rows of `id` and `key`: all of one kind, of the records that meet the conditions."""
        from deskhand.store.index.reading import keys_of

        query = keys_of(self.owner, table, kind, [*conditions, *self._visible_only(table)])
        return self._connection.execute(query).all()

    def hides(self, table: Table[Any], record_id: str) -> bool:
        """Whether a record, be it one that was removed, is hidden from this caller."""
        return self.for_agent and self._visibility.hides(table.name, record_id)

    @contextmanager
    def unrestricted(self) -> Iterator[None]:
        """Read every record for a while, as a rule about all of them must. Pass on nothing that is read."""
        for_agent, self.for_agent = self.for_agent, False
        try:
            yield
        finally:
            self.for_agent = for_agent

    @cached_property
    def backlog(self) -> Backlog:
        from deskhand.store.index.backlog import Backlog

        return Backlog(self._connection, self.owner)

    @property
    def has_met_backlog(self) -> bool:
        return "backlog" in vars(self) and self.backlog.is_met

    @cached_property
    def past(self) -> Past:
        from deskhand.store.past import Past

        return Past(self.history)

    @cached_property
    def history(self) -> History:
        from deskhand.store.history import History

        return History(self._connection, self.owner, lambda: self._visibility if self.for_agent else None)

    @cached_property
    def _visibility(self) -> Visibility:
        from deskhand.store.visibility import Visibility

        return Visibility(self, self._connection)

    def _hidden_from_agents(self) -> Callable[[str, str], bool]:
        """Whoever is calling. It holds until the next write."""
        visibility: Visibility | None = None

        def hides(name: str, record_id: str) -> bool:
            from deskhand.store.visibility import Visibility

            nonlocal visibility
            visibility = visibility or Visibility(self, self._connection)
            with self.unrestricted():
                return visibility.hides(name, record_id)

        return hides

    def _search(self, table: Table[Any], terms: Sequence[str]) -> Search:
        from deskhand.store.index.reading import Search

        return Search(self._connection, self.owner, table, terms, self.backlog)

    def _visible_only(self, table: Table[Any]) -> list[Any]:
        if not (self.for_agent and (table.agents_see or table.required_links)):
            return []
        condition = self._visibility.condition(table)
        return [] if condition is None else [condition]

    def _select(
        self,
        table: Table[Any],
        what: tuple[str, ...],
        conditions: Sequence[Any],
        equal: Mapping[str, Any],
        order_by: Sequence[Any] = (),
        limit: int | None = None,
        offset: int = 0,
    ) -> Sequence[Any]:
        self._require_declared(table)
        if isinstance(order_by, str) or not isinstance(order_by, Sequence):
            raise Misuse("Give order_by as a list of columns, such as [TABLE.c.id].")
        query, parameters = table.sql.select(self.owner, what, equal)
        visible = self._visible_only(table)
        if conditions or order_by or offset or limit is not None:
            kept = None if visible else table.sql.refined(query, conditions, order_by, limit, offset)
        elif visible:
            kept = table.sql.narrowed(query, *visible), {}
        else:
            return query.rows(self._connection, parameters)
        if kept and (given := kept[0].plan(self._connection.dialect).given) is not None:
            return kept[0].rows(self._connection, given | kept[1] | parameters)
        statement = query.statement
        conditions = [each.written_out() if isinstance(each, Reusable) else each for each in conditions]
        if terms := [term for each in conditions if isinstance(each, Containing) for term in each.terms]:
            statement = self._search(table, terms).narrowed(statement)
        statement = (
            statement.where(*(each for each in conditions if not isinstance(each, Containing)), *visible)
            .order_by(*table.sql.order(order_by))
            .limit(limit)
            .offset(offset or None)
        )
        return self._connection.execute(statement, parameters).all()

    def _require_declared(self, table: Table[Any]) -> None:
        if (stored := self.tables.get(table.name)) is not table:
            if isinstance(stored, StandIn):  # Another process has upgraded its plugin.
                raise stored.refusal()
            raise Misuse(
                f"The table {table.name} is not one of this store's. Add it to the catalog's tables."
            )
