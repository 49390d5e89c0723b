"""Statements that every call runs, compiled once and handed straight to the driver.

SQLAlchemy writes the SQL and converts the values. Its own `execute` also rebuilds a context and a result for
each run, which for these small statements takes several times as long as the database does.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat, zip_longest
from typing import Any, Protocol

import sqlalchemy as sa
from sqlalchemy.sql.compiler import SQLCompiler

Statement = tuple[str, Sequence[Any]]
"""SQL in the database's own form, and its values."""
Answer = tuple[list[Any], list[Any]]
"""Rows, and their columns' types."""

_Convert = Callable[[Any], Any] | None


class Channel(Protocol):
    """The way to the driver. Each pooled connection keeps one in its `info`."""

    def write(self, sql: str, values: Sequence[Any]) -> None: ...

    def ask(self, statements: Sequence[Statement]) -> list[Answer]: ...

    def commit(self) -> None: ...


class SqliteChannel:
    def __init__(self, driver: sqlite3.Connection) -> None:
        self._driver = driver

    def write(self, sql: str, values: Sequence[Any]) -> None:
        self._driver.execute(sql, values)

    def ask(self, statements: Sequence[Statement]) -> list[Answer]:
        return [(self._driver.execute(sql, values).fetchall(), []) for sql, values in statements]

    def commit(self) -> None:
        self._driver.commit()


def channel(connection: sa.Connection) -> Channel:
    found: Channel = connection.info[Channel]
    return found


class Prepared:
    """Every value in the statement must be a named parameter."""

    def __init__(self, statement: Any) -> None:
        self.statement = statement
        self._plans: dict[str, _Plan] = {}

    def run(self, connection: sa.Connection, *parameter_sets: Mapping[str, Any]) -> None:
        plan, write = self.plan(connection.dialect), channel(connection).write
        for parameters in parameter_sets:
            write(plan.sql, plan.bind(parameters))

    def rows(self, connection: sa.Connection, parameters: Mapping[str, Any]) -> Sequence[Any]:
        """Named tuples."""
        plan = self.plan(connection.dialect)
        return plan.read(*channel(connection).ask([(plan.sql, plan.bind(parameters))])[0])

    def plan(self, dialect: sa.Dialect) -> "_Plan":
        if dialect.name not in self._plans:
            self._plans[dialect.name] = _Plan(self.statement, dialect)
        return self._plans[dialect.name]


@dataclass
class Query:
    """A read that is sent along with other statements, and then holds its rows."""

    prepared: Prepared
    parameters: Mapping[str, Any]
    rows: Sequence[Any] = ()


def send(connection: sa.Connection, statements: Sequence[Statement], queries: Sequence[Query] = ()) -> None:
    """Run the statements and then the queries, in one round trip."""
    plans = [query.prepared.plan(connection.dialect) for query in queries]
    reads = [(plan.sql, plan.bind(query.parameters)) for plan, query in zip(plans, queries, strict=True)]
    answers = channel(connection).ask([*statements, *reads])[len(statements) :]
    for plan, query, answer in zip(plans, queries, answers, strict=True):
        query.rows = plan.read(*answer)


class _Plan:
    def __init__(self, statement: Any, dialect: sa.Dialect) -> None:
        compiled: SQLCompiler = statement.compile(dialect=dialect)
        self._names = compiled.positiontup or list(dict.fromkeys(compiled.bind_names.values()))
        is_fixed = not any(each.expanding or each.literal_execute for each in compiled.binds.values())
        self.given = compiled.params if is_fixed else None
        """The values that the statement was built with. `None` if its SQL depends on them."""
        numbered = {name: f"${number}" for number, name in enumerate(self._names, 1)}
        self.sql = compiled.string if dialect.positional else compiled.string % numbered
        self._dialect = dialect
        types = (compiled.binds[name].type.dialect_impl(dialect) for name in self._names)
        self._binders = _by_place([each.bind_processor(dialect) for each in types])
        self._columns = list(getattr(statement, "selected_columns", ()))
        self._row: Any = namedtuple("Row", [column.name for column in self._columns], rename=True)  # type: ignore[misc]
        self._readers: list[tuple[int, Callable[[Any], Any]]] | None = None

    def bind(self, parameters: Mapping[str, Any]) -> list[Any]:
        return _converted([*map(parameters.__getitem__, self._names)], self._binders)

    def read(self, rows: Sequence[Any], types: Sequence[Any]) -> list[Any]:
        if self._readers is None:
            self._readers = _by_place(
                [
                    column.type.dialect_impl(self._dialect).result_processor(self._dialect, stored_as)
                    for column, stored_as in zip_longest(self._columns, types)
                ]
            )
        if self._readers:
            rows = [_converted(list(row), self._readers) for row in rows]
        return list(map(tuple.__new__, repeat(self._row), rows))  # Twice as quick as `_make`.


def _by_place(converters: Sequence[_Convert]) -> list[tuple[int, Callable[[Any], Any]]]:
    return [(place, convert) for place, convert in enumerate(converters) if convert]


def _converted(values: list[Any], converters: Sequence[tuple[int, Callable[[Any], Any]]]) -> list[Any]:
    for place, convert in converters:
        if values[place] is not None:
            values[place] = convert(values[place])
    return values
