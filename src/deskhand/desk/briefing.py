"""What the assistant is told before each request: the date, its memories, the draft in hand and its rules."""

from collections.abc import Mapping
from typing import Any

from deskhand.assistant.tables import CONVERSATIONS, Conversation
from deskhand.desk.memory import all_memories, remember
from deskhand.settings.values import settings_of
from deskhand.toolkit import Caller, Executor, Transaction
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.profile import genres_of, resolve
from deskhand.writing.profile.tools import read_profile


def briefing(executor: Executor, caller: Caller, conversation_id: str) -> str:
    """It holds nothing that the caller's tools could not read."""
    tools = executor.tools_for(caller)
    with executor.store.transaction(caller.owner, writable=False) as tx:
        zone = settings_of(tx).zone
        today = tx.now.astimezone(zone)
        # No time of day: that would void the provider's cache of the whole conversation every minute.
        parts = [f"Today is {today:%A}, {today:%Y-%m-%d}. The desk's zone is {zone}."]
        if remember in tools and (memories := all_memories(tx)):
            facts = "\n".join(f"- {each.id}: {each.fact}" for each in memories)
            parts.append(f"What you remember about the person:\n{facts}")
        if read_profile in tools:
            parts += _writing(tx, draft_in_hand(tx, tx.get(CONVERSATIONS, conversation_id)))
    return "\n\n".join(filter(None, parts))


def draft_in_hand(tx: Transaction, conversation: Conversation | None) -> Draft | None:
    draft = tx.get(DRAFTS, conversation.subject) if conversation and conversation.subject else None
    return None if draft is None or draft.trashed else draft


def draft_in_hand_after(
    executor: Executor, conversation: Conversation, tool: str, result: Mapping[str, Any]
) -> str | None:
    """The draft that this result puts in hand, if any. A look at another leaves one that the person named."""
    called = executor.catalog.tools.get(tool)
    scopes = [DRAFTS.write_scope, *([] if conversation.is_subject_named else [DRAFTS.read_scope])]
    return result.get("id") if called and called.scope in scopes and not result.get("dry_run") else None


def _writing(tx: Transaction, draft: Draft | None) -> list[str]:
    rules = resolve(tx, draft.genre if draft else None).as_text()
    # A title or a brief may come from another agent, so neither is put among the instructions.
    if draft:
        genre = f"Its genre is {draft.genre!r}." if draft.genre else "It has no genre."
        about = f"The draft in hand has the id {draft.id}. {genre} For any other, call read_profile first."
    else:
        about = (
            "No draft is in hand. For a new piece, call create_draft with its genre and brief before you "
            f"write: its rules then appear here. The genres are: {', '.join(genres_of(tx)) or 'none yet'}."
        )
    return [about, rules and f"The writer's rules, for all that you write:\n{rules}"]
