"""The record of each Word file that went out, from which what it said can be worked out again."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from deskhand.documents.owed_suggestions import erase_owed
from deskhand.documents.parts import Book, Part
from deskhand.documents.saved_files import erase_stored_exports
from deskhand.toolkit import Record, Table, Transaction
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.earlier_versions import text_at


class CopiedPart(Record):
    """One part of a copy. It has no link to its draft, which would keep that from being undone."""

    copy: str
    position: int
    draft: str
    version: int
    place: dict[str, Any]
    """The rest of its `Part`."""
    book: dict[str, Any]
    """The rest of the `Book`. Each part has it, so that it lasts for as long as any of them."""
    tracked_at: datetime | None
    comments: tuple[str, ...]


COPIED_PARTS = Table(
    CopiedPart,
    name="copied_parts",
    history="operational",
    indexes=[["copy"], ["draft"]],
    agents_see=lambda tx, part: part.draft.in_(tx.subquery(DRAFTS, "id")),
)


@dataclass(frozen=True)
class Copy:
    id: str
    created_at: datetime
    book: Book
    tracked_at: datetime | None
    """The date on the tracked changes that it went out with."""
    comments: tuple[str, ...]
    """The ids of those that it went out with."""


def record_copy(
    tx: Transaction,
    book: Book,
    *,
    copy_id: str | None = None,
    tracked_at: datetime | None = None,
    comments: Sequence[Sequence[str]] = (),
) -> str:
    """`comments` has the ids for each part in turn."""
    copy_id = copy_id or COPIED_PARTS.new_id()
    whole = {"title": book.title, "author": book.author, "look": book.look, "words": book.words}
    for position, part in enumerate(book.parts):
        row = CopiedPart(
            id=f"{copy_id}.{position}",
            copy=copy_id,
            position=position,
            draft=part.draft,
            version=part.version,
            place={name: getattr(part, name) for name in ("title", "host", "at", "start", "end", "pictures")},
            book=whole | {"parts": len(book.parts), "chapters": len(book.chapters)},
            tracked_at=tracked_at,
            comments=tuple(comments[position]) if comments else (),
        )
        tx.insert(COPIED_PARTS, row)
    return copy_id


def load_copy(tx: Transaction, copy_id: str) -> Copy | None:
    rows = {row.position: row for row in tx.find(COPIED_PARTS, copy=copy_id)}
    if not rows:
        return None
    first = rows[min(rows)]
    whole = dict(first.book)
    chapters = whole.pop("chapters")
    parts = [_part(tx, rows.get(at), is_chapter=at < chapters) for at in range(whole.pop("parts"))]
    comments = tuple(each for position in sorted(rows) for each in rows[position].comments)
    book = Book(parts, **whole)
    return Copy(copy_id, first.created_at, book, first.tracked_at, comments)


def copies_of(tx: Transaction, draft_id: str) -> list[str]:
    """Their ids, the newest first."""
    order = [COPIED_PARTS.c.created_at.desc(), COPIED_PARTS.c.version.desc()]
    rows = tx.values(COPIED_PARTS, ["copy"], draft=draft_id, order_by=order)
    return list(dict.fromkeys(row.copy for row in rows))


def last_copy_at(tx: Transaction, draft_ids: Collection[str]) -> datetime | None:
    rows = tx.values(COPIED_PARTS, ["created_at", "place"], COPIED_PARTS.c.draft.in_(draft_ids))
    return max((row.created_at for row in rows if row.place["host"] is None), default=None)


def erase_copies(tx: Transaction, draft_ids: Collection[str]) -> None:
    erase_stored_exports(tx, draft_ids)
    erase_owed(tx, draft_ids)
    for draft_id in draft_ids:
        tx.delete_all(COPIED_PARTS, draft=draft_id)


def _part(tx: Transaction, row: CopiedPart | None, *, is_chapter: bool) -> Part:
    if row is None:
        return Part("", 0, "", "", None if is_chapter else 0, -1, is_lost=True)
    text = text_at(tx, row.draft, row.version)
    return Part(row.draft, row.version, text or "", is_lost=text is None, **row.place)
