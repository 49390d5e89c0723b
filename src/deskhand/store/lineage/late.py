"""Text that was saved elsewhere, as in a file, and journaled late: after changes that may have copied it.

The order of the journal then says nothing of who had the words first, and the entry's `saved` does.
"""

from typing import NamedTuple

from deskhand.store.change import PERSON
from deskhand.store.history import History
from deskhand.store.lineage.reading import Version, key_of, lineage_in
from deskhand.store.lineage.rows import Rows
from deskhand.text.lineage.ids import made_in, origin_of, original_of


class Saved(NamedTuple):
    at: float
    """When the text was last saved, in seconds since 1970. Its words may be from an earlier save."""
    seen: int
    """Its new words were not there yet when the changes up to this one were made."""


def saved_of(version: Version) -> Saved | None:
    found = lineage_in(version.entry, version.field).get("saved")
    return Saved(*found) if found else None


def was_saved_before(history: History, late: Version, number: int) -> bool:
    """Whether a change, though it comes first in the journal, was made after this text was saved."""
    if not (saved := saved_of(late)) or not 0 < number < late.entry.change:
        return False
    change, own = history.change(number), history.change(late.entry.change)
    # Another file's change is as late as this one, so its time tells nothing.
    return change.at.timestamp() > saved.at and (change.actor, change.surface) != (own.actor, own.surface)


def could_have_copied(history: History, late: Version, identity: int) -> bool:
    """Whether that character had been written when this text was saved."""
    return not was_saved_before(history, late, made_in(original_of(identity)))


def could_have_taken(history: History, late: Version, identity: int) -> bool:
    """Likewise, but a copy must have been made by then too."""
    return could_have_copied(history, late, identity) and not was_saved_before(
        history, late, made_in(identity)
    )


def note_doubts(rows: Rows, late: Version) -> None:
    """Name it in the agents' entries whose words it has, and may have had first."""
    if not (saved := saved_of(late)) or not (linked := rows.version(key_of(late.entry), late.name)):
        return
    for key in sorted({origin_of(first)[:2] for first, _ in linked.taken.runs()}):
        if key[0] > saved.seen and rows.actor(key) != PERSON:
            own = rows.version(key, rows.name(key, late.name))
            if own and (key_of(late.entry), late.name) not in own.linked("doubted"):
                rows.update(own, {"doubted": own.with_link("doubted", late)})
