"""One change as the journal lists it, and who made it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

ERASED_SUMMARY = "Changed something that has since been erased."
PERSON = "person"
"""The actor of every change that is no agent's."""

ChangeKind = Literal["edit", "undo", "redo"]
REVERSED_BY: dict[str, tuple[ChangeKind, ...]] = {"undo": ("edit", "redo"), "redo": ("undo",)}


@dataclass(frozen=True)
class Origin:
    """Who made a change, and how."""

    actor: str
    surface: str
    tool: str
    group: str | None = None
    """Changes of one group, such as an assistant's turn, go back together."""
    destructive: bool = False
    undo: Literal["always", "when_named", "never"] = "always"
    """A bare undo passes over a change that goes back only `when_named`."""
    autosave: bool = False
    """Reads as one change with the like change to the same record just before it."""
    part_of: int | None = None
    """The number of a change whose work this one carries on."""


@dataclass(frozen=True)
class Change:
    """One call that changed something, or one attempt to take changes back."""

    owner: str
    number: int
    at: datetime
    kind: ChangeKind
    actor: str
    surface: str
    tool: str
    group: str | None
    run: int | None
    """The first of the autosaves that this one continues, or the change that it is a part of."""
    destructive: bool
    undo: Literal["always", "when_named", "never"]
    tables: str
    """The names of the tables that it touched, each between spaces."""
    summary: str

    @property
    def id(self) -> str:
        return f"c{self.number}"

    @property
    def is_part(self) -> bool:
        """Of an earlier change, which alone is listed, and with which alone it goes back."""
        return self.run is not None and self.undo == "never"

    @property
    def whole(self) -> int:
        """The number of the change that it is a part of, or else its own."""
        return self.run if self.run and self.is_part else self.number


@dataclass(frozen=True)
class ChangeFilter:
    actor: str | None = None
    since: datetime | None = None
    record: str | None = None
    group: str | None = None
    hidden_tables: Collection[str] = ()
