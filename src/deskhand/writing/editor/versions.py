"""A draft's versions and its cut text, and bringing back a part of either."""

from itertools import islice
from typing import Annotated

from pydantic import Field

from deskhand.text.passages import refined
from deskhand.text.short_forms import clip
from deskhand.toolkit import (
    PAGE_SIZE,
    PERSON_ONLY,
    PERSON_SCOPE,
    Context,
    Limit,
    Message,
    Model,
    Page,
    Refusal,
    invalid,
    next_cursor,
    read_cursor,
    tool,
)
from deskhand.writing.drafts import DRAFTS, Draft, DraftName
from deskhand.writing.earlier_versions import text_of_version
from deskhand.writing.editing.section_versions import Pairing, restore_block
from deskhand.writing.editing_tools import Version
from deskhand.writing.editor.comparing import At, documents_of
from deskhand.writing.lookup import draft_named, open_draft
from deskhand.writing.working_copy import refresh_draft

_MAX_QUOTED = 60
_MAX_SHOWN = 20_000

Shown = Annotated[Version, Field(description="The draft's, when this was shown")]
Offset = Annotated[int, Field(ge=0)]


class DraftVersion(Model):
    id: str
    actor: str
    at: str
    summary: str


class Versions(Page):
    versions: list[DraftVersion]


class CutPassage(Model):
    text: str
    cut_by: str
    cut_at: str
    at: str
    """The last change after which the draft had it, from `start` to `end`."""
    start: int
    end: int


class Cuts(Model):
    version: int
    cuts: list[CutPassage]
    next_cursor: str | None


class Restored(Model):
    id: str
    version: int


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=refresh_draft)
def list_versions(
    ctx: Context, draft: DraftName, limit: Limit = PAGE_SIZE, cursor: str | None = None
) -> Versions:
    """List a draft's versions, newest first. A sitting of autosaves is one, but where text was typed and cut
    within it, the last save that has that text is listed too. To see one, use compare_versions."""
    from deskhand.writing.editor.cuts import versions_with_cuts

    found, offset = draft_named(ctx.tx, draft), read_cursor(cursor)
    changes = [ctx.tx.past.change(number) for number in ctx.tx.past.numbers(DRAFTS, found.id)]
    lasts = {(change.run or change.number, change.is_part): change for change in changes}.values()
    summaries = {
        each.number: "A run of saves, ending with: " * bool(each.run and not each.is_part) + each.summary
        for each in lasts
    }
    if len(lasts) < len(changes):
        for number, cut in versions_with_cuts(ctx.tx, found).items():
            summaries.setdefault(number, f"Before “{clip(' '.join(cut.text.split()), _MAX_QUOTED)}” was cut.")
    listed = [each for each in reversed(changes) if each.number in summaries]
    return Versions(
        versions=[
            DraftVersion(
                id=each.id, actor=each.actor, at=ctx.time.iso(ctx.tx, each.at), summary=summaries[each.number]
            )
            for each in listed[offset : offset + limit]
        ],
        total=len(listed),
        next_cursor=next_cursor(offset, limit, len(listed)),
    )


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=refresh_draft)
def find_cuts(
    ctx: Context,
    draft: DraftName,
    query: Annotated[str | None, Field(max_length=1_000, description="Words that it must all have")] = None,
    limit: Limit = PAGE_SIZE,
    cursor: str | None = None,
) -> Cuts:
    """Search the passages that were ever saved in a draft and are no longer there, newest first. What was
    only moved is not among them. To put one back, use restore_cut."""
    from deskhand.writing.editor.cuts import missing_from

    found, offset = draft_named(ctx.tx, draft), read_cursor(cursor)
    cuts = list(islice(missing_from(ctx.tx, found, query or ""), offset, offset + limit + 1))
    return Cuts(
        version=found.revision,
        cuts=[
            CutPassage(
                text=clip(each.text, _MAX_SHOWN),
                cut_by=each.change.actor,
                cut_at=ctx.time.iso(ctx.tx, each.change.at),
                at=f"c{each.version}",
                start=each.span[0],
                end=each.span[1],
            )
            for each in cuts[:limit]
        ],
        next_cursor=next_cursor(offset, limit, offset + len(cuts)),
    )


@tool(effect="write", idempotent=False, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=refresh_draft)
def restore_cut(
    ctx: Context, draft: DraftName, at: At, start: Offset, end: Offset, version: Shown
) -> Restored:
    """Put a passage from find_cuts back beside the text that stood around it, wherever that now is. Nothing
    else changes."""
    from deskhand.writing.editor.cuts import put_back

    found = _as_shown(ctx, draft, version)
    then, now = documents_of(ctx, found, at)
    if not (start < end <= len(then.text) and then.sentences_in(start, end)):
        raise invalid("end", "that version has no passage there.", Message(agent="Use what find_cuts gives."))
    if (passage := put_back(then, now, start, end)) is None:
        raise Refusal("conflict", "This passage stands there already.", "Nothing needs doing.", field="start")
    return Restored(id=found.id, version=ctx.tx.splice(DRAFTS, found.id, "text", [passage]).revision)


@tool(effect="write", idempotent=False, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=refresh_draft)
def restore_section(
    ctx: Context,
    draft: DraftName,
    at: At,
    number: Annotated[Offset, Field(description="From compare_versions")],
    version: Shown,
) -> Restored:
    """Make one part that compare_versions shows as it was: a heading with its own text, or the opening. Its
    subsections stay as they are. To restore those too, use edit_draft's restore_from."""
    found = _as_shown(ctx, draft, version)
    pairing = Pairing(*documents_of(ctx, found, at))
    if number >= len(pairs := pairing.pairs()):
        raise invalid(
            "number", "the comparison has no such part.", Message(agent="Use what compare_versions gives.")
        )
    passage = restore_block(pairing, *pairs[number])
    return Restored(id=found.id, version=ctx.tx.splice(DRAFTS, found.id, "text", refined([passage])).revision)


def _as_shown(ctx: Context, name: str, version: int) -> Draft:
    draft = open_draft(ctx.tx, name)
    if text_of_version(ctx.tx, draft, version) != draft.text:
        problem = "The draft has changed since this was shown. Nothing was restored."
        raise Refusal("stale", problem, "Look at it again.", field="version", version=draft.revision)
    return draft
