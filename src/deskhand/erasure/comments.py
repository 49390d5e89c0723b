"""Erasing the comments of drafts that are erased, or whose past is."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from deskhand.text.short_forms import counted
from deskhand.toolkit import Context, Table, Transaction, erase_with_dependants
from deskhand.writing.comments.placing import Place, places_of, threads_in
from deskhand.writing.comments.tables import COMMENTS, REPLIES, Comment
from deskhand.writing.drafts import DRAFTS


def erase_comments(ctx: Context, draft_ids: Collection[str]) -> list[str]:
    """Those that are in these drafts or were written there. Gives their ids. Call it before the drafts go."""
    tx = ctx.tx
    existing = tx.find(COMMENTS)
    written = [each for each in (*existing, *tx.past.removed(COMMENTS)) if _is_of(each, draft_ids)]
    drafts = (tx.get(DRAFTS, each) for each in draft_ids if existing)
    standing = [thread.comment for each in drafts if each for thread in threads_in(tx, each, resolved=None)]
    going = {each.id: each for each in (*written, *standing)}
    living = [each for each in existing if each.id in going]
    places = places_of(tx, living)
    moved = [each for each in living if _lives_on(tx, each, places[each.id], draft_ids)]
    for each in moved:
        _begin_anew(tx, each, places[each.id], draft_ids)
    if lost := sum(not each.resolved for each in living) - sum(not each.resolved for each in moved):
        ctx.warn(f"This takes with it {counted(lost, 'open comment')}.")
    replies = [
        each for each in (*tx.find(REPLIES), *tx.past.removed(REPLIES)) if each.written_in in draft_ids
    ]
    records: list[tuple[Table[Any], str]] = [(COMMENTS, each) for each in going]
    erase_with_dependants(tx, [*records, *((REPLIES, each.id) for each in replies)])
    return list(going)


def warn_of_comments(ctx: Context, draft_ids: Collection[str]) -> None:
    """For drafts that are erased later. To place each comment now would take too long."""
    rows = ctx.tx.values(COMMENTS, ["draft"], resolved=False) if draft_ids else ()
    if count := sum(row.draft in draft_ids for row in rows):
        ctx.warn(f"The drafts that follow take with them up to {counted(count, 'open comment')}.")


def _is_of(comment: Comment, draft_ids: Collection[str]) -> bool:
    return comment.draft in draft_ids or comment.written_in in draft_ids


def _lives_on(tx: Transaction, comment: Comment, place: Place, draft_ids: Collection[str]) -> bool:
    """Its words are in a draft that stays. What was written in private is not brought into the open."""
    if place.span is None or place.draft in draft_ids:
        return False
    sources = {comment.draft, comment.written_in}
    sources.update(row.written_in for row in tx.values(REPLIES, ["written_in"], comment=comment.id))
    return not _are_seen(tx, {place.draft}) or _are_seen(tx, sources)


def _are_seen(tx: Transaction, ids: set[str]) -> bool:
    assert DRAFTS.agents_see
    return tx.count(DRAFTS, DRAFTS.agents_see(tx, DRAFTS.c), DRAFTS.c.id.in_(ids)) == len(ids)


def _begin_anew(tx: Transaction, comment: Comment, place: Place, draft_ids: Collection[str]) -> None:
    """As a thread of the draft that it is in, with nothing left of the words that it was first made on."""
    start, end = place.span or (None, None)
    version = tx.require(DRAFTS, place.draft).revision
    here: dict[str, Any] = {"draft": place.draft, "written_in": place.draft}
    copy = tx.insert(COMMENTS, replace(comment, id="", base_version=version, start=start, end=end, **here))
    for reply in tx.find(REPLIES, comment=comment.id):
        written_in = place.draft if reply.written_in in draft_ids else reply.written_in
        tx.insert(REPLIES, replace(reply, id="", comment=copy.id, written_in=written_in))
