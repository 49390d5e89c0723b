"""The SQL for a declared table. Every statement here is confined to one owner."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from functools import cache, cached_property, lru_cache
from typing import Any

import sqlalchemy as sa

from deskhand.store.columns import Column, ColumnKind, moment_from_text, moment_to_text
from deskhand.store.conditions import Reusable, Shape, with_placeholders
from deskhand.store.prepared import Prepared, Query

_MAX_NAME_LENGTH = 63  # PostgreSQL's.
_as_json = json.JSONEncoder(ensure_ascii=False).encode


class Moment(sa.TypeDecorator[date]):
    """A date or an instant, as text that sorts in time order on every database."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: date | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else moment_to_text(value)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> date | None:
        return None if value is None else moment_from_text(value)


class _Json(sa.TypeDecorator[Any]):
    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        return None if value is None else _as_json(value)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else json.loads(value)


class _JsonTuple(_Json):
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        return "[]" if value == () else super().process_bind_param(value, dialect)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else () if value == "[]" else tuple(json.loads(value))


_TYPES: dict[ColumnKind, Callable[[], sa.types.TypeEngine[Any]]] = {
    "text": sa.Text,
    "integer": sa.BigInteger,
    "number": sa.Double,
    "boolean": sa.Boolean,
    "moment": Moment,
    "tuple": _JsonTuple,
    "json": _Json,
    "bytes": sa.LargeBinary,
}


def owner_index(table: sa.Table, *names: str, where: str | None = None) -> None:
    """Declare an index within one owner's rows. Only `with_indexes` makes it."""
    table.info.setdefault("indexes", []).append((names, where))


def with_indexes(declared: sa.Table, metadata: sa.MetaData) -> sa.Table:
    """A copy to create or compare. Queries do without, since making an index loads PostgreSQL's dialect."""
    table = declared.to_metadata(metadata)
    table.info = {}  # Alembic would write it into a revision.
    for names, given in declared.info.get("indexes", ()):
        # Rows with no value in its first column cost the index nothing.
        first = table.c[names[0]]
        where = sa.text(given) if given else first.is_not(None) if first.nullable else None
        columns = (table.c[name] for name in ("owner", *names))
        name = f"{table.name}_by_{'_'.join(names)}"[:_MAX_NAME_LENGTH]
        sa.Index(name, *columns, sqlite_where=where, postgresql_where=where)
    return table


class Statements:
    """Builds each statement once: making one costs more than running it."""

    def __init__(
        self,
        table_name: str,
        declared: Mapping[str, Column],
        *,
        derived: Mapping[str, ColumnKind],
        prose: Collection[str],
        indexes: Iterable[Sequence[str]],
    ) -> None:
        columns = [
            sa.Column(name, _TYPES[column.kind](), nullable=column.optional, primary_key=name == "id")
            for name, column in declared.items()
        ]
        columns += [sa.Column(name, _TYPES[kind]()) for name, kind in derived.items()]
        # SQLite walks through every earlier column to reach a later one, so long text goes last.
        columns.sort(key=lambda column: column.name in prose)
        self.table = sa.Table(
            table_name, sa.MetaData(), sa.Column("owner", sa.Text, primary_key=True), *columns
        )
        distinct = dict.fromkeys(map(tuple, indexes))
        for names in distinct:
            # An index that begins another finds nothing that the other cannot.
            if not any(other != names and other[: len(names)] == names for other in distinct):
                owner_index(self.table, *names)

        self.update_without = cache(self._build_update)
        self._select = cache(self._build_select)
        self.narrowed = lru_cache(maxsize=256)(_narrowed)
        self._refined = lru_cache(maxsize=256)(self._build_refined)
        self._first = cache(self._build_first)
        self._names = tuple(declared)

    @cached_property
    def insert(self) -> Prepared:
        return Prepared(self.table.insert())

    @property
    def update(self) -> Prepared:
        return self.update_without()

    @cached_property
    def delete(self) -> Prepared:
        return Prepared(self.table.delete().where(self._is_one_row()))

    def by_id(self, owner: str, record_id: str) -> Query:
        return Query(self._select(self._names, (("id", False),)), {"_owner": owner, "_id": record_id})

    def first(
        self, owner: str, what: tuple[str, ...], equal: Mapping[str, Any], order_by: tuple[str, ...]
    ) -> Query:
        query, parameters = self.select(owner, what, equal)
        return Query(self._first(query, order_by), parameters)

    def select(
        self, owner: str, what: tuple[str, ...], equal: Mapping[str, Any]
    ) -> tuple[Prepared, dict[str, Any]]:
        """A query and its parameters. Each of `what` is a column, or as `values` takes it."""
        query = self._select(what, tuple((name, value is None) for name, value in equal.items()))
        parameters = {f"_{name}": value for name, value in equal.items() if value is not None}
        return query, {**parameters, "_owner": owner}

    def refined(
        self,
        query: Prepared,
        conditions: Sequence[Any],
        order_by: Sequence[Any],
        limit: int | None,
        offset: int,
    ) -> tuple[Prepared, dict[str, Any]] | None:
        """A query with all this added, and the added values. `None` if its SQL cannot be kept."""
        parameters: dict[str, Any] = {"_most": limit, "_skipped": offset}
        shapes = tuple(
            each.shape(f"_{place}", parameters) if isinstance(each, Reusable) else None
            for place, each in enumerate(conditions)
        )
        if (
            None in shapes
            or not all(isinstance(each, str) for each in order_by)
            or (offset and limit is None)
        ):
            return None
        return self._refined(query, shapes, tuple(order_by), limit is not None), parameters

    def order(self, order_by: Sequence[Any]) -> list[Any]:
        def by_name(name: str) -> Any:
            return self.table.c[name[1:]].desc() if name.startswith("-") else self.table.c[name]

        return [by_name(each) if isinstance(each, str) else each for each in order_by]

    def _build_update(self, *kept: str) -> Prepared:
        columns = (each for each in self.table.c if each.name not in ("owner", *kept))
        values = {each.name: sa.bindparam(each.name, type_=each.type) for each in columns}
        return Prepared(self.table.update().where(self._is_one_row()).values(values))

    def _is_one_row(self) -> sa.ColumnElement[bool]:
        return (self.table.c.owner == sa.bindparam("_owner")) & (self.table.c.id == sa.bindparam("_id"))

    def _build_first(self, query: Prepared, order_by: tuple[str, ...]) -> Prepared:
        # Were the limit a parameter, PostgreSQL would plan the query anew each time.
        return Prepared(query.statement.order_by(*self.order(order_by)).suffix_with("LIMIT 1"))

    def _build_refined(
        self, query: Prepared, shapes: tuple[Shape, ...], order_by: tuple[str, ...], is_cut: bool
    ) -> Prepared:
        conditions = (with_placeholders(shape, f"_{place}") for place, shape in enumerate(shapes))
        statement = query.statement.where(*conditions).order_by(*self.order(order_by))
        if is_cut:
            most, skipped = (sa.bindparam(name, 0, sa.BigInteger) for name in ("_most", "_skipped"))
            statement = statement.limit(most).offset(skipped)
        return Prepared(statement)

    def subquery(self, owner: str, column: str, conditions: Sequence[Any]) -> sa.Select[Any]:
        return sa.select(self.table.c[column]).where(self.table.c.owner == owner, *conditions).correlate(None)

    def _build_select(self, what: tuple[str, ...], equal: tuple[tuple[str, bool], ...]) -> Prepared:
        columns = self.table.c
        conditions = (
            columns[name].is_(None) if is_null else columns[name] == sa.bindparam(f"_{name}")
            for name, is_null in (("owner", False), *equal)
        )
        query = sa.select(*map(self._expression, what)).select_from(self.table).where(*conditions)
        plain = [columns[name] for name in what if name in columns]
        return Prepared(query.group_by(*plain) if len(plain) < len(what) else query)

    def _expression(self, what: str) -> sa.ColumnElement[Any]:
        if what == "count()":
            return sa.func.count()
        if what.startswith(("max(", "sum(")):
            return (sa.func.max if what[0] == "m" else sa.func.sum)(self.table.c[what[4:-1]])
        return self.table.c[what]


def _narrowed(query: Prepared, condition: Any) -> Prepared:
    return Prepared(query.statement.where(condition))
