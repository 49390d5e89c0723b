"""Erasing records that others link to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from deskhand.store.table import Table
from deskhand.store.transaction import Transaction


def erase_with_dependants(tx: Transaction, records: Iterable[tuple[Table[Any], str]]) -> None:
    """Erase records, each given as its table and id, with those that cannot exist without them.

    A record whose link is optional just loses it.
    """
    removed = cache(lambda table, name: _removed_by_link(tx, table, name))
    queue = list(records)
    seen = set(queue)
    for target, target_id in queue:
        for table, name in _links_to(tx, target):
            linked: dict[str, Any] = {name: target_id}
            users = [row.id for row in tx.values(table, ["id"], **linked)]
            if table.columns[name].optional:
                for user in (each for each in users if (table, each) not in seen):
                    tx.update(table, user, **{name: None})
            else:
                # One that was deleted earlier is still in the journal, and may quote the text.
                found = {(table, user) for user in (*users, *removed(table, name).get(target_id, ()))}
                queue += found - seen
                seen |= found
    for table, record_id in queue:
        tx.erase(table, record_id)
    for target in {table for table, _ in queue}:
        for table, name in _links_to(tx, target):
            tx.journal.forget_links(table, name)


def _links_to(tx: Transaction, target: Table[Any]) -> Iterator[tuple[Table[Any], str]]:
    for table in tx.tables.values():
        yield from ((table, name) for name, linked in table.links.items() if linked == target.name)


def _removed_by_link(tx: Transaction, table: Table[Any], name: str) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for record_id, values in tx.history.removed(table.name).items():
        grouped[values.get(name, "")].append(record_id)
    return grouped
