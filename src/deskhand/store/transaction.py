"""The write gate: the only way to change one owner's rows, which journals whatever it changes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, TypeVar

from deskhand.store.change import Origin
from deskhand.store.constraints import violations, would_be_hidden
from deskhand.store.effects import Effect
from deskhand.store.errors import Misuse, Refusal
from deskhand.store.messages import Message
from deskhand.store.read_transaction import First, ReadTransaction
from deskhand.store.table import R, Table, new_id
from deskhand.store.validation import normalized, require_valid_fields, stamped
from deskhand.text.passages import Moved, Passage, apply_passages

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from deskhand.store.ahead import Ahead
    from deskhand.store.journal import Journal
    from deskhand.text.lineage.ids import Ids

T = TypeVar("T")


class Transaction(ReadTransaction):
    """Reads and writes one owner's records. Nothing is stored until `commit`.

    Queries take SQLAlchemy conditions made from `table.c`, and `field=value` for equality.
    """

    def __init__(
        self,
        connection: Connection,
        tables: Mapping[str, Table[Any]],
        owner: str,
        now: datetime,
        *,
        writable: bool,
        for_agent: bool = False,
        last_change: int | None = None,
        known: Mapping[tuple[str, str], Any] | None = None,
        answered: tuple[First, Sequence[Any]] | None = None,
    ) -> None:
        """`last_change`, the `known` records and the `answered` query were read as the transaction began."""
        super().__init__(
            connection, tables, owner, now, for_agent=for_agent, known=known or {}, answered=answered
        )
        self._may_write = writable
        self._may_commit = True
        self._outer: Transaction | None = None
        self.has_erased = False
        """Whether it has committed an erasure."""
        self.has_left_traces = False
        """Whether, once it was left, the store's files could not be cleared of what it erased."""
        self._last_change = last_change
        self._remembered: dict[Any, Any] = {}
        self._unchanged: dict[Any, Any] = {}
        self._checked = True

    @contextmanager
    def lent_to_tool(self, *, read_only: bool) -> Iterator[None]:
        """It cannot be committed meanwhile, or a dry run and an approval would not bind the tool."""
        may_write = self._may_write
        self._may_write, self._may_commit = may_write and not read_only, False
        try:
            yield
        finally:
            self._may_write, self._may_commit = may_write, True

    def nested(self, *, writable: bool) -> Transaction:
        """One whose `commit` makes a change of its own, which is stored only when this one commits.

        It cannot be rolled back alone. This one must neither read nor write meanwhile.
        """
        inner = Transaction(
            self._connection, self.tables, self.owner, self.now, writable=writable, for_agent=self.for_agent
        )
        inner._outer, inner.backlog = self._outer or self, self.backlog
        self._answered = None
        return inner

    def once(self, read: Callable[[Transaction], T]) -> T:
        """What `read` gives, worked out once for this transaction."""
        if read not in self._remembered:
            self._remembered[read] = read(self)
        value: T = self._remembered[read]
        return value

    def until_write(self, read: Callable[[Transaction], T]) -> T:
        """Like `once`, but worked out again after any write. For a guard that checks many records."""
        if read not in self._unchanged:
            self._unchanged[read] = read(self)
        value: T = self._unchanged[read]
        return value

    def insert(self, table: Table[R], record: R, *, ahead: Ahead | None = None) -> R:
        """`ahead` is passed over if it was made from other values."""
        require_valid_fields(table, vars(record))
        if record.id and self._current(table, record.id):
            problem = Message(f"That {table.noun} exists already.", agent=f"Its id is {record.id!r}.")
            raise Refusal("conflict", problem, Message(agent="Update it instead."))
        record = stamped(record, id=record.id or self._new_id(table, ahead), created_at=self.now)
        return self._write(table, None, record, ahead if ahead and ahead.fits(table, record) else None)

    def update(self, table: Table[R], record_id: str, /, **changes: Any) -> R:
        """Set some fields. Values that are already there change nothing."""
        require_valid_fields(table, changes)
        current = self.require(table, record_id)
        return self._change(table, current, replace(current, **changes))

    def splice(self, table: Table[R], record_id: str, field: str, *edits: Sequence[Passage]) -> R:
        """Change a prose field where the caller knows what changed, so that nothing has to be guessed.

        Each edit's passages are in order, and count in the text that the edit before it left.
        """
        if field not in table.prose:
            raise Misuse(f"The field {table.name}.{field} is not prose. Set it with update.")
        current = self.require(table, record_id)
        text = reduce(apply_passages, edits, getattr(current, field))
        self.journal.splices.setdefault((table.name, record_id, field), []).extend(edits)
        return self._change(table, current, stamped(current, **{field: text}))

    def set_exact_lineage(
        self, table: Table[R], record_id: str, field: str, moved: Sequence[Moved] = ()
    ) -> None:
        """Say that what was just spliced in, or inserted, is new but for `moved`, and that the rest stayed.

        Each source is the id of a record whose same field this transaction changes. A splice splits no word.
        """
        text = getattr(self.require(table, record_id), field)
        self.journal.exact[table.name, record_id, field] = text, moved

    def set_saved(self, table: Table[R], record_id: str, field: str, at: datetime, *, seen: int) -> None:
        """Say that this prose comes from outside, where it was last saved `at` a time, and that its new words
        were not there yet at the change `seen`. Whoever has written them since may have copied them."""
        if self.once(_has_others_changes):
            self.journal.saved[table.name, record_id, field] = at.timestamp(), seen

    def set_suggested(self, table: Table[R], record_id: str, field: str) -> None:
        """Say that this prose's new words are someone else's proposal, and so no copy of hidden text."""
        self.journal.suggested.add((table.name, record_id, field))

    def save(self, table: Table[R], record: R) -> R:
        """Insert the record, or replace the one with its id."""
        require_valid_fields(table, vars(record))
        current = self._current(table, record.id)
        return self._write(
            table, current, stamped(record, created_at=current.created_at if current else self.now)
        )

    def delete(self, table: Table[R], record_id: str) -> None:
        self._put(table, record_id, self.require(table, record_id), None)

    def delete_all(self, table: Table[R], /, *conditions: Any, **equal: Any) -> None:
        """Those that match, if there are any."""
        for row in self.values(table, ["id"], *conditions, **equal):
            self.delete(table, row.id)

    def erase(self, table: Table[R], record_id: str) -> None:
        """Remove a record and all its history, for good. It may be one that is already deleted."""
        self._require_writable(table)
        if current := self._current(table, record_id):
            self._put(table, record_id, current, None)
        self.journal.erase(table, record_id)

    def erase_past(self, table: Table[R], record_id: str, *, ids: Mapping[str, Ids] | None = None) -> None:
        """Remove a record's history for good, and begin it anew with the record as it is.

        Each character of its prose keeps its id, and so its author, unless `ids` has others for that field.
        """
        self._require_writable(table)
        if (table.name, record_id) in self._effects:
            raise Misuse(f"It changes a record of {table.name} and erases its past. Do one in each call.")
        current = self.require(table, record_id)
        known = {
            name: self.past.document_at(table, record_id, name, current.revision).ids for name in table.prose
        }
        record = stamped(current, revision=self.journal.number)
        self._put(table, record_id, current, record)
        self.journal.begin_anew(table, record, {**known, **(ids or {})})

    def restore(self, table: Table[R], record_id: str, record: R | None, ahead: Ahead | None = None) -> None:
        """Make a record exactly so, or absent. This is how undo writes."""
        if (current := self._current(table, record_id)) is None and self.for_agent:
            with self.unrestricted():  # It was in sight when the undo began, and what went back hides it.
                current = self.get(table, record_id)
        if record is None:
            self._put(table, record_id, current, None)
        else:
            self._write(table, current, record, ahead if ahead and ahead.fits(table, record) else None)

    def let_go(self, table: Table[R], record_id: str) -> None:
        """Stop holding in memory a large record that was written. Its table has no journal and no rules."""
        assert not table.journaled
        del self._effects[table.name, record_id]

    @property
    def effects(self) -> list[Effect[Any]]:
        """What this transaction would change in journaled tables, were it committed now."""
        return [each for each in self._effects.values() if each.table.journaled and each.changed_fields]

    @property
    def has_changes(self) -> bool:
        """Whether it would change anything, in any table."""
        return bool(self.journal.erased) or any(each.changed_fields for each in self._effects.values())

    def check(self) -> None:
        """Refuse the transaction if it has broken a link, a unique field or a guard."""
        if not self._checked:
            for violation in violations(self, self._effects.values()):
                raise violation.refusal
        self._checked = True

    def commit(self, origin: Origin | None = None, summary: str = "") -> str | None:
        """Store data and journal together. Gives the change's id if anything was journaled."""
        if not self._may_commit:
            raise Misuse("It commits its own transaction. Leave that to the executor.")
        self.check()
        if self.journal.erased:
            from deskhand.store.traces import note_rewrite

            erased = [
                (self.tables[name], id_) for name, id_ in self.journal.erased if self.tables[name].index
            ]
            note_rewrite(self._connection, self.owner, self.backlog.forget(erased))
            (self._outer or self).has_erased = True
        finish = self.journal.append if self._outer else self.journal.commit
        self.journal.hides = self._hidden_from_agents()
        try:
            change_id = finish(self.effects, origin, summary)
        finally:
            self.journal.hides = None  # A cycle would keep all that was written in memory.
        self._may_write = False
        return change_id

    @property
    def change_id(self) -> str | None:
        """The id that `commit` would give now."""
        is_journaled = self.effects or self.journal.attempt or self.journal.erased
        return f"c{self.journal.number}" if is_journaled else None

    @property
    def change_number(self) -> int:
        """The number that this transaction's change will have, and so the `revision` of what it writes."""
        return self.journal.number

    @cached_property
    def journal(self) -> Journal:
        from deskhand.store.journal import Journal

        return Journal(self._connection, self.tables, self.owner, self.now, self._last_change)

    def _new_id(self, table: Table[Any], ahead: Ahead | None) -> str:
        """Those of a batch begin alike, or its commit would rewrite a page of each index for each record."""
        drawn = table.new_id()
        return drawn[0] + self._id_letter + drawn[2:] if ahead else drawn

    @cached_property
    def _id_letter(self) -> str:
        return new_id("")[0]

    def _current(self, table: Table[R], record_id: str) -> R | None:
        """What a write is about to replace."""
        record = self.get(table, record_id)
        if record is None and self.hides(table, record_id):
            raise would_be_hidden(table)
        return record

    def _change(self, table: Table[R], current: R, record: R) -> R:
        along = table.takes_along and table.takes_along(self, current, record)
        return self._write(table, current, replace(record, **along) if along else record)

    def _write(self, table: Table[R], current: R | None, record: R, ahead: Ahead | None = None) -> R:
        record = normalized(table, record)
        earlier = self._effects.get((table.name, record.id))
        original = earlier.before if earlier else current
        if original and not Effect(table, record.id, original, record).changed_fields:
            noted = {name: getattr(record, name) for name in table.unjournaled}
            record = stamped(table.detached(original), **noted)
        else:
            revision = self.journal.number if table.journaled else 0
            record = stamped(record, revision=revision, updated_at=self.now)
            for name, stamp in table.changed_at.items():
                had = vars(current) if current else {}
                if getattr(record, name) != had.get(name) and getattr(record, stamp) == had.get(stamp):
                    record = stamped(record, **{stamp: self.now})
        self._put(table, record.id, current, record, ahead)
        return record

    def _require_writable(self, table: Table[Any]) -> None:
        if not self._may_write:
            raise Misuse(f'It only reads, and cannot write to {table.name}. Give it effect="write".')
        self._require_declared(table)

    def _put(
        self, table: Table[R], record_id: str, current: R | None, record: R | None, ahead: Ahead | None = None
    ) -> None:
        self._require_writable(table)
        if record == current:
            return
        self._checked, self._answered = False, None
        self._unchanged.clear()
        if self.for_agent and "_visibility" in vars(self):
            self._visibility.forget()
        key = {"_owner": self.owner, "_id": record_id}
        if record is None:
            row: dict[str, Any] = {}
            table.sql.delete.run(self._connection, key)
        elif current is None:
            row = table.row_of(record, ahead.derived) | ahead.derived if ahead else table.row_of(record)
            table.sql.insert.run(self._connection, {**row, "owner": self.owner})
        else:
            kept = table.left_alone(current, record)
            known = {name: each for name, each in ahead.derived.items() if name not in kept} if ahead else {}
            row = table.row_of(record, (*kept, *known)) | known
            table.sql.update_without(*kept).run(self._connection, row | key)
        if table.index and Effect(table, record_id, current, record).changes_any(table.index.fields):
            if record is None:
                self.backlog.remove(table, record_id)
            else:
                self.backlog.write(
                    table, record, row, is_new=current is None, keys=ahead.keys if ahead else None
                )
        earlier = self._effects.get((table.name, record_id))
        before = earlier.before if earlier else current
        after = record and table.detached(record)
        self._effects[table.name, record_id] = Effect(table, record_id, before, after)


def _has_others_changes(tx: Transaction) -> bool:
    return tx.history.has_others_changes()
