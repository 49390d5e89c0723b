"""Moving text within a draft, to another, or to a new one."""

from __future__ import annotations

import posixpath
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from deskhand.text.short_forms import clip
from deskhand.toolkit import EVERYONE, Context, Message, Model, Refusal, Session, Synonyms, invalid, tool
from deskhand.writing.drafts import DRAFTS, Draft, DraftName, Prose, check_size
from deskhand.writing.filing_tools import Surroundings, Title, free_path, neighbours
from deskhand.writing.links.vaults import attachments_of
from deskhand.writing.lookup import draft_named, open_draft
from deskhand.writing.paths import file_name_for
from deskhand.writing.suggestions.making import Offer, must_suggest, suggest_all
from deskhand.writing.suggestions.tables import SUGGESTIONS
from deskhand.writing.working_copy import refresh_all, refresh_named

if TYPE_CHECKING:
    from deskhand.text.lineage.document import TrackedText
    from deskhand.writing.moving_text.rearranging import Move


class TextMoved(Model):
    id: str
    """With `path` and `version`, of the draft that the text goes to."""
    path: str
    version: int
    state: Literal["applied", "suggested"]
    suggestions: list[str] | None = None
    summary: str = ""


def _refresh(session: Session, arguments: Any) -> Surroundings:
    copy = refresh_named(session, filter(None, [arguments.draft, arguments.to]))
    if not (arguments.to or arguments.new_title):
        return Surroundings({}, [])
    refresh_all(session, names_links=False)  # Any draft may link to what moves.
    paths = []
    if arguments.new_title:
        with suppress(Refusal), session.read() as tx:  # The tool refuses in its turn.
            paths.append(_beside(draft_named(tx, arguments.draft), arguments.new_title))
    return Surroundings(neighbours(copy, paths), attachments_of(session))


@tool(effect="write", idempotent=False, scope="drafts:write", audience=EVERYONE, refresh=_refresh)
def move_text(
    ctx: Context,
    draft: DraftName,
    section: Annotated[str | None, Synonyms("heading")] = None,
    find: Annotated[Prose | None, Synonyms("text", "quote", "passage")] = None,
    through: Annotated[Prose | None, Synonyms("until")] = None,
    to: Annotated[str | None, Synonyms("target", "into")] = None,
    new_title: Title | None = None,
    before: str | None = None,
    after: str | None = None,
) -> TextMoved:
    """Move a section, or a passage (find), instead of retyping it; through names the last section, or closing
    words, of a range. It goes before or after a section, else to the end: of this draft, another (to), or a
    new one (new_title, to split). Footnotes and links follow."""
    # Slow to load, and few commands read Markdown.
    from deskhand.writing.moving_text.reading import Reading
    from deskhand.writing.moving_text.rearranging import Move

    ctx.grant.require(DRAFTS.read_scope, "move_text")  # Its refusals quote the drafts.
    _check_form(section or find, to, new_title, before, after)
    source = open_draft(ctx.tx, draft)
    target = (
        _new_draft(ctx, source, new_title) if new_title else open_draft(ctx.tx, to, "to") if to else source
    )
    reading = Reading(source.text)
    span = (
        reading.passage_span(find, through, section) if find else reading.section_span(section or "", through)
    )
    is_within = target.id == source.id
    move = Move(reading, span, reading if is_within else Reading(target.text), before, after)
    opening = source.text[slice(*span)].strip().splitlines()[0].lstrip("# ")
    where = f"before “{before}”" if before else f"after “{after}”" if after else "to the end"
    what = f"“{clip(' '.join(opening.split()), 60)}”"
    if is_within:
        return _move_within(ctx, source, move, f"It moves {what} {clip(where, 80)}.")
    target = _move_across(ctx, source, target, move)
    return _applied(target, f"It moves {what} from “{source.title}” to “{target.title}”.")


def _check_form(what: str | None, *places: str | None) -> None:
    to, new_title, before, after = places
    if not what:
        raise invalid("section", "nothing is named to move.", Message(agent="Give section or find."))
    if not any(places):
        next_step = Message(agent="Give before, after, to or new_title.")
        raise invalid("to", "no place is named for the text.", next_step)
    if before and after:
        raise invalid("after", "two places are named.", Message(agent="Give before or after."))
    if new_title and (to or before or after):
        next_step = Message(agent="Leave out to, before and after.")
        raise invalid("new_title", "a new draft has no other place to name.", next_step)


def _move_within(ctx: Context, draft: Draft, move: Move, summary: str) -> TextMoved:
    from deskhand.writing.links.relinking import apply_relinks
    from deskhand.writing.moving_text.links import Relinks
    from deskhand.writing.moving_text.rearranging import with_mended_links

    if (result := move.within()).text == draft.text:
        return _applied(draft, "Nothing changed, since it is there already.")
    relinks = Relinks(ctx.tx, draft, draft, move, ())
    result, elsewhere = with_mended_links(result, relinks.staying()), relinks.elsewhere()
    check_size(result.text, "draft")
    if not must_suggest(ctx, draft.id):
        moved = _store(ctx, draft, result, draft.id)
        if elsewhere:
            apply_relinks(ctx, elsewhere)
        return _applied(moved, summary)
    # Both halves are decided together, so that there is never no copy, and never two.
    author = ctx.grant.actor
    offers = [Offer(draft.id, draft.revision, each, author, summary, group=1) for each in result.passages()]
    waiting = ctx.tx.find(
        SUGGESTIONS, waiting="yes", draft=draft.id, base_version=draft.revision, author=author, reason=summary
    )
    is_retry = {(each.start, each.old, each.new) for each in waiting} == {each.passage for each in offers}
    ids = [each.id for each in waiting] if is_retry else suggest_all(ctx.tx, offers)
    return TextMoved(id=draft.id, path=draft.path, version=draft.revision, state="suggested", suggestions=ids)


def _move_across(ctx: Context, source: Draft, target: Draft, move: Move) -> Draft:
    from deskhand.writing.links.relinking import apply_relinks
    from deskhand.writing.moving_text.links import Relinks

    for each in (source, target):
        if each.id and must_suggest(ctx, each.id):
            problem = (
                f"{ctx.grant.actor} may only suggest changes to “{each.title}”, and a move to another draft "
                "cannot be a suggestion. Nothing was changed."
            )
            next_step = Message(agent="Tell the person what you would move, or ask them to let you edit.")
            raise Refusal("forbidden", problem, next_step, field="draft")
    relinks = Relinks(ctx.tx, source, target, move, ctx.refreshed.attachments)
    elsewhere = relinks.elsewhere()
    remaining, result = move.across(relinks.going(), relinks.staying(), elsewhere.pop(target.id, []))
    check_size(result.text, "to")
    _store(ctx, source, remaining, source.id)
    target = _store(ctx, target, result, source.id)
    apply_relinks(ctx, elsewhere)
    return target


def _store(ctx: Context, draft: Draft, result: TrackedText, source_id: str) -> Draft:
    from deskhand.writing.moving_text.rearranging import moved_into

    if draft.id:
        draft = ctx.tx.splice(DRAFTS, draft.id, "text", result.passages())
    else:
        draft = ctx.tx.insert(DRAFTS, replace(draft, text=result.text))
    ctx.tx.set_exact_lineage(DRAFTS, draft.id, "text", list(moved_into(result, source_id)))
    return draft


def _new_draft(ctx: Context, source: Draft, title: str) -> Draft:
    """It has no id until it is stored."""
    if not (title := " ".join(title.split())):
        raise invalid("new_title", "this holds only white space.", "Give some words.")
    path = free_path(ctx, _beside(source, title))
    return Draft(title=title, folder=source.folder, path=path, genre=source.genre)


def _beside(draft: Draft, title: str) -> str:
    return posixpath.join(posixpath.dirname(draft.path), file_name_for(title))


def _applied(draft: Draft, summary: str) -> TextMoved:
    return TextMoved(id=draft.id, path=draft.path, version=draft.revision, state="applied", summary=summary)
