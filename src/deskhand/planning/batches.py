"""Reading many records by their keys."""

from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from deskhand.toolkit import Record, Table, Transaction, reusable

R = TypeVar("R", bound=Record)

# Well under the number of parameters that either database takes in one statement.
_MAX_KEYS_IN_A_QUERY = 5_000


def find_by_keys(
    tx: Transaction, table: Table[R], name: str, keys: Collection[str], *conditions: Any
) -> list[R]:
    """The records whose column `name` holds one of the keys."""
    return [record for each in batches(table, name, keys) for record in tx.find(table, each, *conditions)]


def batches(table: Table[Any], name: str, keys: Collection[str]) -> Iterator[Any]:
    """Conditions which between them find the rows whose column `name` holds one of the keys."""
    ordered = sorted(keys)
    for first in range(0, len(ordered), _MAX_KEYS_IN_A_QUERY):
        yield _is_among(ordered[first : first + _MAX_KEYS_IN_A_QUERY], table=table, name=name)


@reusable
def _is_among(keys: list[str], *, table: Table[Any], name: str) -> Any:
    return table.c[name].in_(keys)
