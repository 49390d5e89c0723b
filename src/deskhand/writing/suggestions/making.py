"""When an agent's edit becomes a suggestion, and what else it may then do unasked."""

from typing import Any

from deskhand.text.folding import name_key
from deskhand.text.passages import Passage
from deskhand.toolkit import Context
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.suggestions.tables import SUGGESTING_AGENTS, SUGGESTING_DRAFTS, SUGGESTIONS, Suggestion


def must_suggest(ctx: Context, draft_id: str) -> bool:
    return ctx.caller.role != "person" and bool(
        ctx.tx.get(SUGGESTING_DRAFTS, draft_id) or ctx.tx.get(SUGGESTING_AGENTS, name_key(ctx.grant.actor))
    )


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


def ask_before_other_changes(ctx: Context) -> None:
    """An agent that has to suggest cannot change the draft by undo, trash or any other tool without a yes."""
    for effect in ctx.tx.effects:
        if effect.table is DRAFTS and effect.before and effect.after and must_suggest(ctx, effect.id):
            ctx.require_approval(f"{ctx.grant.actor} may only suggest changes to “{effect.before.title}”.")
