"""Keeping a draft that agents may not see out of the assistant's messages, old and new."""

import re

from deskhand.toolkit import Caller, Executor, Refusal
from deskhand.writing.drafts import DRAFTS


def mentions_hidden_draft(executor: Executor, caller: Caller, text: str) -> bool:
    words = set(re.findall(r"\w+", text, re.ASCII))
    with executor.store.transaction(caller.owner, writable=False) as tx:
        mentioned = [each.id for each in tx.values(DRAFTS, ["id"]) if each.id in words]
    if not mentioned:
        return False
    # This reads the folder, which a file may have left since.
    executor.call(Caller.assistant(owner=caller.owner), "find_drafts", {"limit": 1})
    with executor.store.transaction(caller.owner, writable=False, for_agent=True) as tx:
        return any(tx.hides(DRAFTS, each) for each in mentioned)


def require_within_reach(executor: Executor, owner: str, draft: str) -> None:
    """Before anything of a draft is put into a message for the assistant."""
    if mentions_hidden_draft(executor, Caller.assistant(owner=owner), draft):
        problem = "This draft is kept from agents, the assistant too, so nothing was sent."
        raise Refusal("not_found", problem, "Move it to a folder that is not private.", field="draft")
