"""One statement through psycopg's low-level interface, for those that every call runs.

A cursor costs over three times as much: it looks up its converters anew, and lets other threads in at each
step of its wait, where this waits once.
"""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from psycopg import OperationalError, errors, pq
from psycopg.adapt import PyFormat, Transformer


def execute(connection: sa.Connection, sql: str, values: Sequence[Any] = ()) -> tuple[list[Any], list[int]]:
    """Gives rows and column types. Parameters are `$1` and so on; with none, `;` joins statements."""
    pooled = connection.connection
    driver: Any = pooled.driver_connection
    converter = pooled.info.get(Transformer) or pooled.info.setdefault(Transformer, Transformer(driver))
    if values:
        dumped = converter.dump_sequence(values, [PyFormat.AUTO] * len(values))
        result = driver.pgconn.exec_params(sql.encode(), dumped, converter.types, converter.formats)
    else:
        result = driver.pgconn.exec_(sql.encode())
    if result.status == pq.ExecStatus.COMMAND_OK:
        return [], []
    if result.status != pq.ExecStatus.TUPLES_OK:
        error = errors.error_from_result(result)
        raise OperationalError(str(error)) if driver.closed else error
    converter.set_pgresult(result)
    rows = converter.load_rows(0, result.ntuples, tuple)
    converter.set_pgresult(None)
    return rows, [result.ftype(column) for column in range(result.nfields)]
