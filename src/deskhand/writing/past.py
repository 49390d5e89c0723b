"""A draft's earlier versions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from deskhand.toolkit import Context, Refusal, Transaction, invalid
from deskhand.writing.drafts import DRAFTS, Draft

if TYPE_CHECKING:
    from deskhand.toolkit.journal import Versions


def versions_of(tx: Transaction, draft_id: str) -> Versions:
    from deskhand.toolkit.journal import Versions

    return Versions(tx.history, DRAFTS.name, draft_id, "text")


def text_of_version(tx: Transaction, draft: Draft, version: int, field: str = "version") -> str:
    """The text that a caller was given along with this version."""
    if version == draft.revision:
        return draft.text
    text = versions_of(tx, draft.id).at(version) if version < draft.revision else None
    if text is None:
        problem = f"the draft never had the version {version}."
        raise invalid(field, problem, "Read the draft, and use the version that comes with it.")
    return text


def draft_as_of(ctx: Context, draft: Draft, when: str, field: str) -> tuple[int, str]:
    """The version and the text at a time, or just after a change."""
    history = ctx.tx.history
    if numbered := re.fullmatch(r"c([0-9]{1,15})|([0-9]{1,7})", when.strip().lower()):
        number = int(numbered[1] or numbered[2])
        if not 0 < number <= history.last_number():
            problem = f"{field}: no change has the id {when.strip()!r}."
            raise Refusal("not_found", problem, "Find one with list_changes, or give a time.", field=field)
    else:
        number = history.last_number(ctx.time.read_past(ctx.tx, when, field))
    text = versions_of(ctx.tx, draft.id).at(number)
    if text is None:
        since = ctx.time.iso(ctx.tx, draft.created_at)
        problem = f"{field}: the draft did not exist then. Its history begins at {since}."
        raise Refusal("not_found", problem, "Give a later time or change.", field=field, earliest=since)
    touched = (entry.change for entry in history.outline(DRAFTS.name, draft.id))
    return max(change for change in touched if change <= number), text
