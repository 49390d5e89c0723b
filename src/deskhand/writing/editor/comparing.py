"""Differences between two texts, and between two versions of a draft."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from deskhand.text.characters import with_line_feeds
from deskhand.text.outline import sections_of
from deskhand.text.passages import changed_passages
from deskhand.toolkit import PERSON_ONLY, PERSON_SCOPE, Context, KeepBlank, Model, tool
from deskhand.writing.drafts import DraftName, Prose
from deskhand.writing.lookup import draft_named
from deskhand.writing.past import draft_as_of
from deskhand.writing.sections import section_names
from deskhand.writing.working_copy import refresh_draft

_CONTEXT = 120


class ChangedPassage(Model):
    start: int
    end: int
    text: str


class Compared(Model):
    passages: list[ChangedPassage]


class Piece(Model):
    kind: Literal["same", "removed", "added"]
    text: str


class ChangedSection(Model):
    section: str | None
    """The text before the first heading has no name."""
    state: Literal["changed", "added", "removed"]
    pieces: list[Piece]


class VersionsCompared(Model):
    id: str
    version: int
    is_same: bool
    sections: list[ChangedSection]


def passages_between(before: str, after: str, offset: int = 0) -> list[ChangedPassage]:
    return [
        ChangedPassage(start=offset + each.start, end=offset + each.end, text=each.new)
        for each in changed_passages(before, after)
    ]


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY)
def compare_texts(
    ctx: Context, before: Annotated[Prose, KeepBlank], after: Annotated[Prose, KeepBlank]
) -> Compared:
    """Give the replacements that turn one text into another, word by word, so that an editor can take in a
    change and keep its caret. `start` and `end` count the code points of `before`."""
    return Compared(passages=passages_between(before, after))


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=refresh_draft)
def compare_versions(
    ctx: Context, draft: DraftName, at: Annotated[str, Field(description="A past time or change id")]
) -> VersionsCompared:
    """Show what has been removed from a draft and added to it since a time or change, section by section. To
    go back, use edit_draft's restore_from."""
    found = draft_named(ctx.tx, draft)
    _, past = draft_as_of(ctx, found, at, "at")
    then, now = _parts(past), _parts(found.text)
    sections = [
        ChangedSection(
            section=name,
            state="added" if name not in then else "changed" if name in now else "removed",
            pieces=list(_pieces(then.get(name, ""), now.get(name, ""))),
        )
        for name in now | then
        if then.get(name) != now.get(name)
    ]
    return VersionsCompared(
        id=found.id, version=found.revision, is_same=past == found.text, sections=sections
    )


def _parts(text: str) -> dict[str | None, str]:
    """Each heading with its own text, without its subsections."""
    sections = sections_of(text)
    starts = [0, *(each.start for each in sections)]
    bounds = zip([None, *section_names(sections)], starts, [*starts[1:], len(text)], strict=True)
    return {name: with_line_feeds(text[start:end]).strip() for name, start, end in bounds}


def _pieces(before: str, after: str) -> Iterator[Piece]:
    passed = 0
    for passage in changed_passages(before, after):
        yield from _unchanged(before, passed, passage.start)
        if passage.old:
            yield Piece(kind="removed", text=passage.old)
        if passage.new:
            yield Piece(kind="added", text=passage.new)
        passed = passage.end
    yield from _unchanged(before, passed, len(before))


def _unchanged(text: str, start: int, end: int) -> Iterator[Piece]:
    """A long stretch keeps only the ends that touch a change."""
    if end - start > 3 * _CONTEXT:
        head = text[start : start + _CONTEXT] if start else ""
        tail = text[end - _CONTEXT : end] if end < len(text) else ""
        yield Piece(kind="same", text=f"{head}…{tail}")
    elif start < end:
        yield Piece(kind="same", text=text[start:end])
