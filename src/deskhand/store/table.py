"""Declaring a table. Plain Python, so that tools can be listed before any database code is loaded."""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import KW_ONLY, MISSING, FrozenInstanceError, dataclass, field, fields, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Generic,
    Literal,
    NamedTuple,
    TypeVar,
    dataclass_transform,
    get_type_hints,
)

from deskhand.store.columns import Column, ColumnKind, column_for, moment_to_text

if TYPE_CHECKING:
    from deskhand.store.errors import Refusal

    # The two types name each other: a transaction takes tables, and hands itself to their rules.
    from deskhand.store.statements import Statements
    from deskhand.store.transaction import Transaction

# No i, l, o or u: an id gets read aloud and typed in.
_ID_CHARACTERS = b"0123456789abcdefghjkmnpqrstvwxyz"
_ID_LENGTH = 8
_NAME = re.compile(r"(?!journal_)[a-z][a-z0-9_]*(?<!_version)")
_NOT_STORED_YET = datetime.fromtimestamp(0, UTC)


@dataclass_transform(kw_only_default=True, frozen_default=True)
class _FrozenDataclass:
    """Its methods are written once here, since `dataclass` would compile them per class at every start."""

    if TYPE_CHECKING:  # Or they would count as columns.
        __defaults: ClassVar[dict[str, Any]]
        __factories: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # Or it would work one out from the signature.
        declared = fields(dataclass(init=False, kw_only=True, eq=False, repr=False)(cls))  # type: ignore[arg-type]
        cls.__defaults = {each.name: each.default for each in declared}
        cls.__factories = {each.name: each.default_factory for each in declared if each.default is MISSING}

    def __init__(self, /, **given: Any) -> None:
        values = vars(self)
        values.update(self.__defaults, **given)
        if len(values) > len(self.__defaults):
            raise TypeError(f"{type(self).__name__} has no field {[*values][-1]!r}.")
        for name, make in self.__factories.items():
            if name not in given:
                if make is MISSING:
                    raise TypeError(f"{type(self).__name__} needs a value for {name!r}.")
                values[name] = make()
        self.__post_init__()

    def __post_init__(self) -> None:
        pass

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError(f"cannot delete field {name!r}")

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"


class Record(_FrozenDataclass):
    """One row. A subclass is a frozen dataclass whose annotated fields are the columns.

    The write gate fills in the four fields below, though a table with natural keys may give `id`.
    """

    id: str = ""
    revision: int = 0
    """The number of the last change that touched this record."""
    created_at: datetime = _NOT_STORED_YET
    updated_at: datetime = _NOT_STORED_YET


R = TypeVar("R", bound=Record)
Record.__annotations__ = get_type_hints(Record)  # Or every table would compile these strings again.
BOOKKEEPING = frozenset(Record.__annotations__)


class Verb(NamedTuple):
    """How a summary words an action: `Verb("trash", "trashed")`."""

    plain: str
    past: str


@dataclass(frozen=True)
class Guard(Generic[R]):
    """A rule that holds after every call, undo and redo.

    `check` raises a `Refusal` if a record breaks the rule. It runs once the whole call has been applied,
    on each record that was added or whose `fields` changed. A call is then refused; an undo keeps those
    fields as they are and goes on with the rest.
    """

    fields: Collection[str]
    check: Callable[[Transaction, R], None]


@dataclass(frozen=True)
class Index(Generic[R]):
    """What a table's records are found by. The gate keeps it, and an upgrade or a restore rebuilds it."""

    fields: Collection[str]
    """Those that it is made from."""
    column: str
    """The derived column that holds a record's words, as `search_key` gives them."""
    names: Callable[[R], Iterable[str]]
    """Such as its title. A match in one ranks first."""
    keys: Mapping[str, Callable[[R], Iterable[str]]] = field(default_factory=dict)
    """By kind, the values of which a record may have many, such as tags. They read no field that
    `column` does not, since they are worked out again only when it is."""
    name_column: str | None = None
    """Another like `column`, for the few words that may change alone, such as those of a title."""
    gathers_short: bool = False
    """Short new records are indexed many at a time, which makes adding one quicker."""


@dataclass(eq=False)
class Table(Generic[R]):
    """A kind of record, and what the journal does with it."""

    record: type[R]
    _: KW_ONLY
    name: str
    history: Literal["undoable", "recorded", "operational"]
    """`recorded` is journaled and never undone; `operational` is not journaled."""
    read_scope: str | None = None
    """What a caller needs to see this table's changes. A journaled table must state both scopes."""
    write_scope: str | None = None
    """What a caller needs to undo or redo them."""
    noun: str = ""
    """What a summary calls one record; by default the class's name."""
    label: str | None = "id"
    """The field that names a record in a summary. A link stands for its target's name.

    `None` is for a table of one record, such as settings, which has its defaults until it is stored.
    """
    label_is_key: bool = False
    """The label is a key such as `max_words`, which a summary gives as words."""
    prose: Collection[str] = ()
    """Text fields that are journaled as deltas and undone word by word."""
    together: Sequence[Collection[str]] = ()
    """Fields that only make sense together, and so are journaled and undone as one."""
    links: Mapping[str, str] = field(default_factory=dict)
    """Fields that hold the id of a record in the named table, which must exist."""
    part_of: str | None = None
    """One of `links`. If one change made both records and its undo keeps the target, this one stays too."""
    unique: Sequence[Sequence[str]] = ()
    indexes: Sequence[Sequence[str]] = ()
    derived: Mapping[str, Callable[[R], str | int | None]] = field(default_factory=dict)
    """Columns to search by. The gate computes them at every write; they are not journaled or read back."""
    derived_integers: Collection[str] = ()
    """Those of `derived` that are not text."""
    derived_from: Mapping[str, Collection[str]] = field(default_factory=dict)
    """For those of `derived` that are costly, all the fields that they read. Other updates leave them be."""
    index: Index[R] | None = None
    takes_along: Callable[[Transaction, R, R], Mapping[str, Any]] | None = None
    """From a record before and after `update` or `splice`, the other fields that change with it."""
    guards: Sequence[Guard[R]] = ()
    undo_warnings: Callable[[Transaction, R], Iterable[str]] | None = None
    """Warnings about a record as an undo or redo leaves it, though no rule is broken."""
    explains_name: Callable[[Transaction, str], Refusal | None] | None = None
    """For an undo by a name that its records hold, but under which no change was made."""
    verbs: Mapping[str, tuple[Verb, Verb]] = field(default_factory=dict)
    """For a field that works as a switch, the words for setting it and for clearing it. Those for `id` are
    for adding and removing a record."""
    phrase: Callable[[Transaction, R | None, R | None], tuple[Verb, str] | None] | None = None
    """A summary's own words for a record's change from before to after: the verb, and what follows the
    record's name, as in `Moved “Proofs” to Friday`. Where it gives `None`, the usual words are used."""
    quiet: Collection[str] = ()
    """Fields whose values mean nothing to a reader, so that a summary leaves them out."""
    unjournaled: Collection[str] = ()
    """Fields that note what was seen outside the store. Setting one is nobody's change."""
    changed_at: Mapping[str, str] = field(default_factory=dict)
    """For a field, the unjournaled one with when it last changed. The gate sets it, if a write does not."""
    is_discarded: Callable[[Any], bool] | None = None
    """Whether a record is in a trash. Undo then looks for its prose in the records that it was copied to."""
    agents_see: Callable[[Transaction, Any], Any] | None = None
    """From the table's columns, the condition that a record must meet to exist for anyone but the person.

    It binds every read of theirs, the history too, and the records that have a required link to this one.
    """
    replaced_by_tool: str | None = None
    """The `tool` of a change that may have swapped a record's content for something else. With `agents_see`,
    that change and all of the record's earlier ones exist for the person alone."""

    def __post_init__(self) -> None:
        if fix := next(self._fixes(), None):
            raise TypeError(f"The table {self.name} is not well defined. {fix}.")
        self.noun = self.noun or self.record.__name__.lower()
        declared = [each.name for each in fields(self.record) if each.name not in BOOKKEEPING]
        self.fields = [name for name in declared if name not in self.unjournaled]
        self.journaled = self.history != "operational"
        if self.journaled and not (self.read_scope and self.write_scope):
            raise TypeError(f"The table {self.name} is journaled, so it needs read_scope and write_scope.")
        named = [self.label or "id", *self.prose, *self.links, *self.verbs, *self.quiet, *self.unjournaled]
        for group in (*self.together, *self.unique, *self.indexes, *(each.fields for each in self.guards)):
            named += group
        for name, read in self.derived_from.items():
            named += [name, *read]
        if unknown := set(named) - {*declared, *BOOKKEEPING, *self.derived}:
            raise TypeError(f"The table {self.name} names fields that its record lacks: {sorted(unknown)}.")

        if self.part_of and self.part_of not in self.links:
            raise TypeError(f"The table {self.name} is part_of {self.part_of}, which is not among its links.")

        hints = get_type_hints(self.record)
        self.columns: dict[str, Column] = {
            each.name: column_for(each.name, hints[each.name]) for each in fields(self.record)
        }
        self.moments = [name for name, column in self.columns.items() if column.kind == "moment"]
        self.sure_types = {name: column.sure_types for name, column in self.columns.items()}
        self.tuples = [name for name, column in self.columns.items() if column.kind == "tuple"]
        self._mutable = [name for name, column in self.columns.items() if column.kind == "json"]
        for name in ("id", *self.prose, *self.links):
            if self.columns[name].kind != "text":
                raise TypeError(
                    f"The table {self.name} needs {name} to be a str, as ids, links and prose are."
                )
        self.required_links = {name: to for name, to in self.links.items() if not self.columns[name].optional}
        if self.journaled and any(column.kind == "bytes" for column in self.columns.values()):
            raise TypeError(
                f"The table {self.name} holds bytes, which are not journaled. Make it operational."
            )

    def _fixes(self) -> Iterator[str]:
        if not (isinstance(self.record, type) and issubclass(self.record, Record)):
            yield "Give it a subclass of Record"
        elif any(each.name == "owner" for each in fields(self.record)):
            yield "Rename its field owner: the store has a column of that name, and fills it from the caller"
        elif {each.name for each in fields(self.record)} == BOOKKEEPING:
            yield "Give its record at least one field: a change is what happens to fields"
        if not _NAME.fullmatch(self.name):
            yield "Name it in snake_case, and not as one of the store's own: journal_… and …_version"
        if self.history not in ("undoable", "recorded", "operational"):
            yield "Give it one of these histories: undoable, recorded, operational"
        if any(isinstance(group, str) for group in (*self.together, *self.unique, *self.indexes)):
            yield 'Give each of `together`, `unique` and `indexes` as a list of lists, such as [["name"]]'
        if any(isinstance(names, str) for names in (self.prose, self.quiet, self.unjournaled)):
            yield 'Give `prose`, `quiet` and `unjournaled` as lists, such as ["notes"]'
        if not all(isinstance(target, str) for target in self.links.values()):
            yield 'Give `links` the names of tables, such as {"book": "books"}'
        if not all(isinstance(each, Guard) and not isinstance(each.fields, str) for each in self.guards):
            yield 'Give each of `guards` as Guard(["field"], check)'

    @cached_property
    def sql(self) -> Statements:
        from deskhand.store.statements import Statements

        indexes = [*self.indexes, *self.unique, *([name] for name in self.links)]
        derived: dict[str, ColumnKind] = {
            name: "integer" if name in self.derived_integers else "text" for name in self.derived
        }
        return Statements(self.name, self.columns, derived=derived, prose=self.prose, indexes=indexes)

    @property
    def c(self) -> Any:
        """The columns as SQLAlchemy expressions, for conditions such as `TASKS.c.title != ""`."""
        return self.sql.table.c

    def new_id(self) -> str:
        return new_id(self.noun[0])

    def with_companions(self, names: Collection[str]) -> list[str]:
        """`names` and the fields that go together with them, in declared order."""
        wanted = set(names).union(*(group for group in self.together if set(group) & set(names)))
        return [name for name in self.fields if name in wanted]

    def from_rows(self, rows: Iterable[Sequence[Any]]) -> list[R]:
        """Each row holds all the columns, in declared order."""
        return [self.record(**dict(zip(self.columns, row, strict=True))) for row in rows]

    def row_of(self, record: R, without: Collection[str] = ()) -> dict[str, Any]:
        """With the derived columns, apart from those named."""
        derived = {name: derive(record) for name, derive in self.derived.items() if name not in without}
        return vars(record) | derived

    def left_alone(self, before: R, after: R) -> tuple[str, ...]:
        """The columns that are costly to work out or to write, and that an update has not changed."""
        old, new = vars(before), vars(after)
        changed = {name for name in old if old[name] != new[name]}
        derived = [name for name, read in self.derived_from.items() if changed.isdisjoint(read)]
        return (*derived, *(name for name in ("id", *self.prose) if name not in changed))

    def detached(self, record: R) -> R:
        """With lists and dicts of its own, so that changing another's in place does not change it."""
        values = vars(record)
        copies = {name: deepcopy(values[name]) for name in self._mutable if values[name] is not None}
        return replace(record, **copies) if copies else record

    def to_json(self, record: R) -> dict[str, Any]:
        values = vars(record)
        written = {name: values[name] for name in (*self.fields, "created_at")}
        return written | {name: moment_to_text(written[name]) for name in self.moments if written.get(name)}

    def from_json(self, record_id: str, values: Mapping[str, Any]) -> R:
        """A field that was added after `values` was written takes its default."""
        known = {name: self.columns[name].from_json(values[name]) for name in values if name in self.columns}
        return self.record(**{**known, "id": record_id})


def new_id(prefix: str) -> str:
    """A short random id. Counted ones would let a model's guess hit somebody's real record."""
    return prefix + secrets.token_bytes(_ID_LENGTH).translate(_ID_CHARACTERS * 8).decode()
