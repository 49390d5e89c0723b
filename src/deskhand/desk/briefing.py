"""What the assistant is kept told of: the date, its memories, the draft in hand and its rules."""

from collections.abc import Mapping
from typing import Any

from deskhand.assistant.tables import CONVERSATIONS, Conversation
from deskhand.desk.memory import all_memories, remember
from deskhand.settings.values import settings_of
from deskhand.toolkit import Caller, Executor, Refusal, Transaction
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.profile import genres_of, resolve
from deskhand.writing.profile.tools import read_profile


def briefing(executor: Executor, caller: Caller, conversation_id: str) -> dict[str, str]:
    """By topic. It holds nothing that the caller's tools could not read."""
    tools = executor.tools_for(caller)
    with executor.store.transaction(caller.owner, writable=False) as tx:
        zone = settings_of(tx).zone
        # No time of day, which would be news every minute.
        topics = {"date": f"Today is {tx.now.astimezone(zone):%A, %Y-%m-%d}. The desk's zone is {zone}."}
        if remember in tools:
            topics |= {each.id: f"You remember: {each.fact}" for each in all_memories(tx)}
        conversation = tx.get(CONVERSATIONS, conversation_id)
    return topics | (_writing(executor, caller, conversation) if read_profile in tools else {})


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


def require_within_reach(executor: Executor, owner: str, draft: str) -> None:
    """Before anything of a draft is put into a message for the assistant."""
    seen = executor.call(Caller.assistant(owner=owner), read_profile.name, {"draft": draft})
    if seen.get("error", {}).get("code") == "not_found":
        problem = "This draft is kept from agents, the assistant too, so nothing was sent."
        raise Refusal("not_found", problem, "Move it to a folder that is not private.", field="draft")


def _writing(executor: Executor, caller: Caller, conversation: Conversation | None) -> dict[str, str]:
    subject = conversation and conversation.subject
    # By a call of its own, so that a draft which is kept from it is kept from its briefing.
    seen = executor.call(caller, read_profile.name, {"draft": subject}) if subject else {}
    with executor.store.transaction(caller.owner, writable=False) as tx:
        is_in_hand = "rules" in seen and draft_in_hand(tx, conversation) is not None
        genre = seen.get("genre") if is_in_hand else None
        rules, genres = resolve(tx, genre).as_text(), genres_of(tx)
    # A title or a brief may come from another agent, so neither is put among the instructions.
    if is_in_hand:
        has = f"Its genre is {genre!r}." if genre else "It has no genre."
        about = f"The draft in hand has the id {subject}. {has} For any other, call read_profile first."
    else:
        about = (
            "No draft is in hand. For a new piece, call create_draft with its genre and brief before you "
            f"write: you are then briefed on its rules. The genres are: {', '.join(genres) or 'none yet'}."
        )
    return {
        "draft": about,
        "rules": f"The writer's rules, for all that you write:\n{rules}"
        if rules
        else "No writing rule holds.",
    }
