"""The tool that takes in a Word file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pydantic import Field

from deskhand.documents.copies import copies_of, load_copy
from deskhand.documents.owed_suggestions import store_owed, suggest_in_parts
from deskhand.documents.word.reader import MAX_FILE_BYTES
from deskhand.settings.private_folders import is_private, private_keys
from deskhand.text.short_forms import clip, counted
from deskhand.toolkit import (
    EVERYONE,
    Context,
    Message,
    Model,
    Refusal,
    Session,
    Synonyms,
    Transaction,
    invalid,
    tool,
)
from deskhand.writing.assets import open_assets
from deskhand.writing.drafts import Draft, DraftName
from deskhand.writing.file_records import current_folder
from deskhand.writing.filing_tools import Neighbours, add_draft, free_path, neighbours
from deskhand.writing.lookup import open_draft
from deskhand.writing.paths import leaves_folder, plain_path
from deskhand.writing.working_copy import open_copy, refresh_all

if TYPE_CHECKING:
    from deskhand.documents.importing.intake import Intake


class _Handed(NamedTuple):
    content: bytes
    progress: Callable[[str], None]


_handed: ContextVar[_Handed | None] = ContextVar("handed", default=None)


@contextmanager
def handing_over(content: bytes, progress: Callable[[str], None]) -> Iterator[None]:
    """For the person's file from outside the drafts folder. Within this, `path` is only its name.

    No argument can do this, so no caller can have the desk read a file from anywhere else.
    """
    token = _handed.set(_Handed(content, progress))
    try:
        yield
    finally:
        _handed.reset(token)


class ImportedInto(Model):
    id: str
    title: str
    suggestions: int
    comments: int


class Imported(Model):
    id: str
    created: bool
    suggestions: int
    untracked: int
    comments: int
    drafts: list[ImportedInto]
    left_out: list[str]
    summary: str


def _work_out(session: Session, arguments: Any) -> tuple[Intake, Neighbours]:
    from deskhand.documents.importing.intake import Request, work_out  # Slow to load.

    if arguments.into and arguments.as_new:
        raise invalid("as_new", "a file goes either into a draft or into a new one.", "Leave one out.")
    refresh_all(session, about=None)
    if handed := _handed.get():
        path = arguments.path.replace("\\", "/").rpartition("/")[2]
    elif (path := plain_path(arguments.path)) is None:
        raise leaves_folder(arguments.path, "path")
    content, progress = handed or (_content_of(session, path), session.progress)
    request = Request(content, path, arguments.into, arguments.author, arguments.as_new, arguments.dry_run)
    intake = work_out(session, request, progress)
    progress("Saving…")
    store_owed(session)  # They must not be taken for new.
    return intake, neighbours(open_copy(session), [intake.new_path] if intake.new_path else [])


def _content_of(session: Session, path: str) -> bytes:
    with session.read() as tx:
        is_hidden = session.for_agent and is_private(path, private_keys(tx))
    try:
        if is_hidden or any(name.startswith(".") for name in path.split("/")):
            raise FileNotFoundError
        with open_assets(session).open(path) as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        next_step = Message(agent="Ask the person to put it there, or to drop it on the app.")
        problem = f"path: the drafts folder has no file {clip(path, 200)}."
        raise Refusal("not_found", problem, next_step, field="path") from None
    except OSError as error:
        problem = f"path: {clip(path, 200)} cannot be read ({error.strerror})."
        raise Refusal("unavailable", problem, "Close it in Word, then try again.", retry=True) from error


@tool(effect="write", idempotent=False, scope="drafts:write", audience=EVERYONE, refresh=_work_out)
def import_document(
    ctx: Context,
    path: Annotated[
        str, Field(max_length=1_000, description="A .docx in the drafts folder"), Synonyms("file")
    ],
    into: Annotated[DraftName | None, Field(description="Only if it is not found by itself")] = None,
    author: Annotated[str | None, Field(max_length=100, description="Of changes that name nobody")] = None,
    as_new: bool = False,
) -> Imported:
    """Take in a Word file. An editor's changes become suggestions on the drafts it came from, and their
    comments threads; the text stays as it is. Any other file becomes a new draft."""
    from deskhand.documents.importing.repeats import not_yet_made
    from deskhand.documents.importing.threads import ThreadStore

    tx = ctx.tx
    intake: Intake = ctx.refreshed[0]
    book, offers = intake.origin.book, intake.offers
    if intake.new_path:
        part = book.parts[0]
        free = free_path(replace(ctx, refreshed=ctx.refreshed[1]), intake.new_path)
        draft = add_draft(ctx, Draft(title=part.title, folder=current_folder(tx), path=free, text=part.text))
        book = replace(book, parts=[replace(part, draft=draft.id, version=draft.revision)])
        offers = [each._replace(draft=draft.id, base_version=draft.revision) for each in offers]
    drafts = {part.draft: open_draft(tx, part.draft, "path") for part in book.parts if not part.is_lost}
    offers = list(not_yet_made(tx, offers, intake.origin))
    later = suggest_in_parts(tx, offers)
    threads = ThreadStore(tx, book, _sent_comments(tx, intake, list(drafts)))
    threads.add(intake.threads)
    counts = Counter(each.draft for each in offers)
    touched = [each for each in drafts.values() if counts[each.id] or threads.added[each.id]]
    listed = touched or list(drafts.values())[:1]
    untracked = sum(each.untracked for each in offers)
    remarks = [
        f"With the {later:,} that follow, that makes {counted(len(offers), 'suggestion')}." if later else "",
        f"{counted(untracked, 'change')} had been made with tracking off." if untracked else "",
    ]
    summary = " ".join(filter(None, remarks))
    whole = f"“{listed[0].title}”" if len(drafts) == 1 else f"its {len(drafts):,} chapters"
    return Imported(
        id=listed[0].id,
        created=bool(intake.new_path),
        suggestions=len(offers),
        untracked=untracked,
        comments=sum(threads.added.values()),
        drafts=[
            ImportedInto(
                id=each.id, title=each.title, suggestions=counts[each.id], comments=threads.added[each.id]
            )
            for each in listed
        ],
        left_out=intake.left_out,
        summary=summary if tx.has_changes else f"The file has nothing new for {whole}.",
    )


def _sent_comments(tx: Transaction, intake: Intake, draft_ids: list[str]) -> Iterator[str]:
    """With no mark, it may be any of the copies that have the same text."""
    origin = intake.origin
    if origin.copy is None or not intake.threads:
        return
    yield from origin.copy.comments
    for copy_id in () if origin.is_marked else copies_of(tx, draft_ids[0]):
        if (copy := load_copy(tx, copy_id)) and copy.book.parts == origin.copy.book.parts:
            yield from copy.comments
