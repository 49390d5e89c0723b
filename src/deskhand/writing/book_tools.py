"""The person's tools for the tree of folders."""

from collections import Counter
from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import Field

from deskhand.dates.phrases import is_no_date, read_moment
from deskhand.settings.private_folders import is_private, private_keys
from deskhand.settings.values import settings_of
from deskhand.toolkit import (
    PAGE_SIZE,
    PERSON_ONLY,
    PERSON_SCOPE,
    Catalog,
    Context,
    Limit,
    Model,
    Page,
    Refusal,
    Session,
    Transaction,
    invalid,
    next_cursor,
    read_cursor,
    tool,
)
from deskhand.writing.book_progress import FolderProgress, Progress
from deskhand.writing.books.tables import BOOKS, CHAPTER_ORDERS, Book, ChapterOrder, books_by_folder
from deskhand.writing.books.tree import Chapter, Folder, is_folder, name_of, order_of, path_named, read_folder
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.file_records import current_folder
from deskhand.writing.filing_tools import TargetWords
from deskhand.writing.suggestions.tables import SUGGESTIONS
from deskhand.writing.working_copy import open_copy, refresh_all

Path = Annotated[str, Field(max_length=1_000)]


class ListedDraft(Model):
    id: str
    title: str
    status: str
    words: int
    target_words: int | None


class FolderEntry(Model):
    """It has a `draft` or a `folder`."""

    path: str
    name: str
    draft: ListedDraft | None = None
    folder: FolderProgress | None = None
    is_reordered: bool | None = None
    is_private: bool | None = None
    suggestions: int = 0
    """Those that wait, in the draft or anywhere in the folder."""


class FolderContents(Page):
    progress: FolderProgress
    is_reordered: bool
    entries: list[FolderEntry]


def _look_over_folder(session: Session, arguments: Any) -> None:
    refresh_all(session, about=arguments.folder)


@tool(
    effect="read",
    idempotent=True,
    scope=PERSON_SCOPE,
    audience=PERSON_ONLY,
    refresh=_look_over_folder,
    refresh_if=lambda arguments: not (arguments.folder or arguments.cursor),
)
def browse_drafts(
    ctx: Context, folder: Path = "", limit: Limit = PAGE_SIZE, cursor: str | None = None
) -> FolderContents:
    """List a folder's drafts and subfolders in chapter order, with their words and progress. Files that have
    changed are taken in when the top is listed. To search, use find_drafts."""
    found, offset = read_folder(ctx.tx, folder, "folder"), read_cursor(cursor)
    entries = found.entries()
    shown = entries[offset : offset + limit]
    progress = Progress(ctx.tx, [found, *(each for each in shown if isinstance(each, Folder))])
    drafts = _listed(ctx.tx, [each for each in shown if isinstance(each, Chapter)])
    waiting = Counter(row.draft for row in ctx.tx.values(SUGGESTIONS, ["draft"], waiting="yes"))
    keys = private_keys(ctx.tx)
    return FolderContents(
        progress=progress.of(found),
        is_reordered=bool(found.chosen_order),
        entries=[
            FolderEntry(
                path=each.path, name=name_of(each), draft=drafts[each.id], suggestions=waiting[each.id]
            )
            if isinstance(each, Chapter)
            else FolderEntry(
                path=each.path,
                name=name_of(each),
                folder=progress.of(each),
                is_reordered=bool(each.chosen_order),
                is_private=is_private(each.path, keys),
                suggestions=sum(waiting[draft.id] for draft in each.all_drafts()) if waiting else 0,
            )
            for each in shown
        ],
        total=len(entries),
        next_cursor=next_cursor(offset, limit, len(entries)),
    )


def _look_for_folder(session: Session, arguments: Any) -> None:
    with session.read() as tx:
        is_known = is_folder(tx, arguments.folder)
    if is_known:
        open_copy(session)  # Another folder may be in use now.
    else:
        _look_over_folder(session, arguments)


@tool(effect="write", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_look_for_folder)
def update_folder(
    ctx: Context,
    folder: Path = "",
    target_words: TargetWords | None = None,
    deadline: Annotated[str | None, Field(description="A day")] = None,
    clear: list[Literal["target_words", "deadline", "order"]] | None = None,
) -> None:
    """Set a folder's target or deadline, or clear its order to go back to that of the names. To rename it,
    use move_folder."""
    path = path_named(ctx.tx, folder, "folder")
    changes: dict[str, Any] = {"target_words": target_words} if target_words else {}
    if deadline:
        changes["deadline"] = _day_of(ctx.tx, deadline)
    if changes.keys() & set(clear or ()):
        raise invalid("clear", "a detail is both set and cleared.", "Do one or the other.")
    changes |= {name: None for name in clear or () if name != "order"}
    if book := books_by_folder(ctx.tx).get(path):
        ctx.tx.update(BOOKS, book.id, **changes)
        if "order" in (clear or ()):
            ctx.tx.delete_all(CHAPTER_ORDERS, id=book.id)
    elif any(changes.values()):
        _new_book(ctx.tx, path, **changes)


@tool(effect="write", idempotent=False, scope=PERSON_SCOPE, audience=PERSON_ONLY)
def reorder_chapter(
    ctx: Context, path: Path, by: Annotated[int, Field(description="Places down, or up if it is negative")]
) -> None:
    """Move a draft or a subfolder within its folder's chapter order. No file is renamed."""
    folder = read_folder(ctx.tx, path.rstrip("/").rpartition("/")[0], "path")
    entries = folder.entries()
    at = next((at for at, each in enumerate(entries) if each.path == path.rstrip("/")), None)
    if at is None:
        problem = f"path: there is no draft or folder “{path[:80]}”."
        raise Refusal("not_found", problem, "It may have been moved or renamed.", field="path")
    if (to := min(max(at + by, 0), len(entries) - 1)) != at:
        entries.insert(to, entries.pop(at))
        book = folder.book or _new_book(ctx.tx, folder.path)
        ctx.tx.save(CHAPTER_ORDERS, ChapterOrder(id=book.id, book=book.id, entries=order_of(entries)))


def _listed(tx: Transaction, chapters: list[Chapter]) -> dict[str, ListedDraft]:
    rows = tx.values(DRAFTS, list(ListedDraft.model_fields), DRAFTS.c.id.in_([each.id for each in chapters]))
    return {row.id: ListedDraft(**dict(zip(ListedDraft.model_fields, row, strict=True))) for row in rows}


def _day_of(tx: Transaction, text: str) -> date | None:
    zone = settings_of(tx).zone
    moment = None if is_no_date(text) else read_moment(text, now=tx.now, zone=zone, field="deadline")
    return moment.astimezone(zone).date() if isinstance(moment, datetime) else moment


def _new_book(tx: Transaction, path: str, **goal: Any) -> Book:
    return tx.insert(BOOKS, Book(folder=current_folder(tx), path=f"{path}/", **goal))


BOOKS_CATALOG = Catalog([browse_drafts, update_folder, reorder_chapter], tables=[BOOKS, CHAPTER_ORDERS])
