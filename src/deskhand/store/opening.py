"""What a transaction reads as it begins. Most is one statement, since each costs more than its answer."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import sqlalchemy as sa

from deskhand.store.journal import LAST_NUMBER
from deskhand.store.plugins.registry import LAST_GENERATION
from deskhand.store.prepared import Prepared, Query
from deskhand.store.read_transaction import First
from deskhand.store.table import Table


class Opening:
    """Send its `queries`, and then read the rest."""

    def __init__(self, owner: str, needing: Sequence[tuple[Table[Any], str]], asking: First | None) -> None:
        self._needing, self._asking = needing, asking
        ids = {f"id_{place}": record_id for place, (_, record_id) in enumerate(needing)}
        self.queries = [Query(_statement(*(table for table, _ in needing)), {"owner": owner, **ids})]
        if asking:
            self.queries.append(asking.table.sql.first(owner, asking.names, asking.equal, asking.order_by))

    @property
    def last_change(self) -> int:
        return int(self.queries[0].rows[0][0] or 0)

    @property
    def plugins_generation(self) -> int:
        return int(self.queries[0].rows[0][1] or 0)

    @property
    def records(self) -> dict[tuple[str, str], Any]:
        """By their table's name and id, with `None` for one that does not exist."""
        values, found = iter(self.queries[0].rows[0][2:]), {}
        for table, record_id in self._needing:
            exists, *row = islice(values, 1 + len(table.columns))
            found[table.name, record_id] = table.from_rows([row])[0] if exists else None
        return found

    @property
    def answered(self) -> tuple[First, Sequence[Any]] | None:
        return (self._asking, self.queries[1].rows) if self._asking else None


@lru_cache(maxsize=64)
def _statement(*tables: Table[Any]) -> Prepared:
    columns = [each.statement.scalar_subquery().label(None) for each in (LAST_NUMBER, LAST_GENERATION)]
    source: Any = sa.select(sa.literal_column("1")).subquery()
    for place, table in enumerate(tables):
        row = table.sql.table.alias()
        is_wanted = (row.c.owner == sa.bindparam("owner")) & (row.c.id == sa.bindparam(f"id_{place}"))
        source = source.outerjoin(row, is_wanted)
        columns += [row.c.id.is_not(None).label(None), *(row.c[name].label(None) for name in table.columns)]
    return Prepared(sa.select(*columns).select_from(source))
