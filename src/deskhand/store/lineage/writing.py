"""Working out the lineage of a change as it is journaled."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from deskhand.store.journal_schema import EXISTENCE, Entry
from deskhand.store.lineage.fingerprints import Fingerprints, family_of
from deskhand.store.lineage.linking import Traced, link
from deskhand.store.lineage.moves import link_moves
from deskhand.store.lineage.reading import flat, key_of
from deskhand.store.lineage.rows import Rows
from deskhand.store.lineage.unseen import Hides
from deskhand.store.table import Table
from deskhand.text.passages import Moved


def traced(
    entry: Entry,
    table: Table[Any],
    before: str = "",
    after: str = "",
    *,
    exact: Mapping[tuple[str, str, str], tuple[str, Sequence[Moved]]] | None = None,
    saved: Mapping[tuple[str, str, str], Sequence[float]] | None = None,
) -> tuple[Entry, list[Traced]]:
    """An edit's entry with its lineage. `before` and `after` are for one that has a delta."""

    def edit_of(field: str, old: str, new: str) -> Traced:
        text, moved = (exact or {}).get((entry.table, entry.record, field), (None, None))
        # The tool may have set the field again since it spoke.
        return Traced(entry, field, family_of(table, field), old, new, moved if text == new else None)

    marks: dict[str, dict[str, Any]] = {
        field: {"saved": mark}
        for field in table.prose
        if (mark := (saved or {}).get((entry.table, entry.record, field)))
        and entry.field in (field, EXISTENCE)
    }
    if marks:
        entry = replace(entry, lineage=marks)
    if entry.field != EXISTENCE:
        edit = edit_of(entry.field, before, after)
        lineage = marks.get(entry.field, {}) | {"pieces": flat(edit.trace.pieces)}
        return replace(entry, lineage={entry.field: lineage}), [edit]
    texts = {field: text for field in table.prose if (text := (entry.after or {}).get(field))}
    return entry, [edit_of(field, "", text) for field, text in texts.items()]


def complete(
    connection: sa.Connection,
    owner: str,
    tables: Mapping[str, Table[Any]],
    stored: Sequence[Entry],
    edits: Sequence[Traced],
    hides: Hides | None = None,
) -> None:
    """What needs the journal, once a change's entries are in it."""
    rows = Rows(connection, owner, tables)
    for entry in stored:
        if entry.field == EXISTENCE and entry.after is not None and entry.edit != entry.change:
            for field in tables[entry.table].prose:
                _give_old_ids(rows, entry, field)
        elif entry.delta is not None and entry.after is not None:
            lineage = rows.lineage(entry.table, entry.record, entry.field)
            checkpoint = next(lineage.since(key_of(entry), trusting=False))
            rows.update(checkpoint, {"ids": flat(checkpoint.after.ids.runs())})
    link_moves(rows, edits)
    link(rows, Fingerprints(connection, owner), edits, hides)


def _give_old_ids(rows: Rows, entry: Entry, field: str) -> None:
    """A record that comes back has the ids that it had when it went."""
    lineage = rows.lineage(entry.table, entry.record, field)
    back = lineage.version(key_of(entry))
    if back and back.after.text and (gone := lineage.when_removed(back.after.text, key_of(entry))):
        rows.update(back, {"pieces": flat(gone.ids.runs())})
