"""What a transaction has done to one record."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Generic

from deskhand.store.table import R, Table


@dataclass(frozen=True)
class Effect(Generic[R]):
    """A record as the transaction found it and as it leaves it. `None` means that it does not exist."""

    table: Table[R]
    id: str
    before: R | None
    after: R | None

    @property
    def record(self) -> R:
        record = self.after or self.before
        assert record is not None
        return record

    @cached_property
    def changed_fields(self) -> list[str]:
        """All of them if the record came or went."""
        if self.before is None or self.after is None:
            return [] if self.before is self.after else self.table.fields
        before, after = vars(self.before), vars(self.after)
        return [name for name in self.table.fields if before[name] != after[name]]

    def changes_any(self, names: Collection[str]) -> bool:
        return any(name in names for name in self.changed_fields)
