"""When an agent's edit becomes a suggestion, and what else it may then do unasked."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from typing import Any, NamedTuple

from deskhand.text.folding import name_key
from deskhand.text.passages import Passage
from deskhand.toolkit import Context, Transaction, new_id
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.suggestions.tables import SUGGESTING_AGENTS, SUGGESTING_DRAFTS, SUGGESTIONS, Suggestion


def must_suggest(ctx: Context, draft_id: str) -> bool:
    return ctx.caller.role != "person" and bool(
        ctx.tx.get(SUGGESTING_DRAFTS, draft_id) or ctx.tx.get(SUGGESTING_AGENTS, name_key(ctx.grant.actor))
    )


def must_suggest_in_any(ctx: Context, ids: Collection[str]) -> bool:
    """For thousands, of which few have a setting of their own."""
    if ctx.caller.role == "person" or not ids:
        return False
    return must_suggest(ctx, next(iter(set_to_suggestions(ctx.tx).intersection(ids) or ids)))


def set_to_suggestions(tx: Transaction) -> set[str]:
    return {row.id for row in tx.values(SUGGESTING_DRAFTS, ["id"])}


def suggest(
    ctx: Context,
    draft: Draft,
    passage: Passage,
    reason: str,
    *,
    appends: bool = False,
    section: str | None = None,
    author: str | None = None,
) -> str:
    """Gives the suggestion's id. Making the same one again, as a retry does, adds nothing."""
    values: dict[str, Any] = {
        "draft": draft.id,
        "author": author or ctx.grant.actor,
        "base_version": draft.revision,
        "start": passage.start,
        "old": passage.old,
        "new": passage.new,
        "section": section,
    }
    if same := ctx.tx.find(SUGGESTIONS, waiting="yes", **values):
        return same[0].id
    return ctx.tx.insert(SUGGESTIONS, Suggestion(reason=reason, appends=appends, **values)).id


class Offer(NamedTuple):
    """An editor's change to an earlier version of a draft."""

    draft: str
    base_version: int
    passage: Passage
    author: str
    reason: str = ""
    untracked: bool = False
    group: Hashable = None
    """Those of one call that share this are accepted or rejected together."""


def suggest_all(tx: Transaction, offers: Iterable[Offer]) -> list[str]:
    """Gives their ids. Each is added, even if it was made before."""
    groups: defaultdict[Hashable, str] = defaultdict(lambda: new_id("g"))
    records = (
        Suggestion(
            draft=each.draft,
            author=each.author,
            reason=each.reason,
            base_version=each.base_version,
            start=each.passage.start,
            old=each.passage.old,
            new=each.passage.new,
            position=position,
            group=None if each.group is None else groups[each.group],
            untracked=each.untracked,
        )
        for position, each in enumerate(offers)
    )
    return [tx.insert(SUGGESTIONS, each).id for each in records]


def ask_before_other_changes(ctx: Context) -> None:
    """An agent that has to suggest cannot change the draft by undo, trash or any other tool without a yes."""
    for effect in ctx.tx.effects:
        if effect.table is DRAFTS and effect.before and effect.after and must_suggest(ctx, effect.id):
            ctx.require_approval(f"{ctx.grant.actor} may only suggest changes to “{effect.before.title}”.")
