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


class Prepared:
    """Every value in the statement must be a named parameter."""

    def __init__(self, statement: Any) -> None:
        self.statement = statement
        self._plans: dict[str, _Plan] = {}

    def run(self, connection: sa.Connection, *parameter_sets: Mapping[str, Any]) -> None:
        plan = self._plan(connection.dialect)
        cursor = connection.connection.cursor()
        cursor.executemany(plan.sql, [plan.bind(parameters) for parameters in parameter_sets])
        cursor.close()

    def rows(self, connection: sa.Connection, parameters: Mapping[str, Any]) -> Sequence[Any]:
        """Named tuples."""
        plan = self._plan(connection.dialect)
        cursor = connection.connection.cursor()
        cursor.execute(plan.sql, plan.bind(parameters))
        rows = plan.read(cursor.fetchall(), cursor.description)
        cursor.close()
        return rows

    def _plan(self, dialect: sa.Dialect) -> "_Plan":
        if dialect.name not in self._plans:
            self._plans[dialect.name] = _Plan(self.statement, dialect)
        return self._plans[dialect.name]


class _Plan:
    def __init__(self, statement: Any, dialect: sa.Dialect) -> None:
        compiled: SQLCompiler = statement.compile(dialect=dialect)
        self.sql = compiled.string
        self._dialect = dialect
        self._binders = [
            (name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
            for name in compiled.positiontup or compiled.bind_names.values()
        ]
        self._columns = list(getattr(statement, "selected_columns", ()))
        self._row: Any = namedtuple("Row", [column.name for column in self._columns], rename=True)  # type: ignore[misc]
        self._readers: list[_Convert] = []

    def bind(self, parameters: Mapping[str, Any]) -> Any:
        values = [
            convert(parameters[name]) if convert else parameters[name] for name, convert in self._binders
        ]
        if self._dialect.positional:
            return values
        return {name: value for (name, _), value in zip(self._binders, values, strict=True)}

    def read(self, rows: Sequence[Any], description: Any) -> list[Any]:
        self._readers = self._readers or [
            column.type.dialect_impl(self._dialect).result_processor(self._dialect, described[1])
            for column, described in zip(self._columns, description, strict=True)
        ]
        return [
            self._row._make(
                [read(value) if read else value for read, value in zip(self._readers, row, strict=True)]
            )
            for row in rows
        ]
