"""Statements that every call runs, compiled once and handed straight to the driver.

SQLAlchemy writes the SQL and converts the values. Its own `execute` also rebuilds a context and a result for
each run, which for these small statements takes several times as long as the database does.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.sql.compiler import SQLCompiler

_Convert = Callable[[Any], Any] | None


def execute(connection: sa.Connection, sql: str, values: Sequence[Any] = ()) -> tuple[list[Any], list[Any]]:
    """SQL in the database's own form. Gives the rows and their columns' types."""
    if connection.dialect.name == "postgresql":
        from deskhand.store import libpq

        return libpq.execute(connection, sql, values)
    cursor = connection.connection.cursor()
    cursor.execute(sql, values)
    return list(cursor.fetchall()), [column[1] for column in cursor.description or ()]


class Prepared:
    """Every value in the statement must be a named parameter."""

    def __init__(self, statement: Any) -> None:
        self.statement = statement
        self._plans: dict[str, _Plan] = {}

    def run(self, connection: sa.Connection, *parameter_sets: Mapping[str, Any]) -> None:
        plan = self._plan(connection.dialect)
        for parameters in parameter_sets:
            execute(connection, plan.sql, plan.bind(parameters))

    def rows(self, connection: sa.Connection, parameters: Mapping[str, Any]) -> Sequence[Any]:
        """Named tuples."""
        plan = self._plan(connection.dialect)
        return plan.read(*execute(connection, plan.sql, plan.bind(parameters)))

    def _plan(self, dialect: sa.Dialect) -> "_Plan":
        if dialect.name not in self._plans:
            self._plans[dialect.name] = _Plan(self.statement, dialect)
        return self._plans[dialect.name]


class _Plan:
    def __init__(self, statement: Any, dialect: sa.Dialect) -> None:
        compiled: SQLCompiler = statement.compile(dialect=dialect)
        names = compiled.positiontup or list(dict.fromkeys(compiled.bind_names.values()))
        numbered = {name: f"${number}" for number, name in enumerate(names, 1)}
        self.sql = compiled.string if dialect.positional else compiled.string % numbered
        self._dialect = dialect
        self._binders = [
            (name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect)) for name in names
        ]
        self._columns = list(getattr(statement, "selected_columns", ()))
        self._row: Any = namedtuple("Row", [column.name for column in self._columns], rename=True)  # type: ignore[misc]
        self._readers: list[_Convert] = []

    def bind(self, parameters: Mapping[str, Any]) -> list[Any]:
        return [convert(parameters[name]) if convert else parameters[name] for name, convert in self._binders]

    def read(self, rows: Sequence[Any], types: Sequence[Any]) -> list[Any]:
        self._readers = self._readers or [
            column.type.dialect_impl(self._dialect).result_processor(self._dialect, stored_as)
            for column, stored_as in zip(self._columns, types, strict=True)
        ]
        return [
            self._row._make(
                [read(value) if read else value for read, value in zip(self._readers, row, strict=True)]
            )
            for row in rows
        ]
