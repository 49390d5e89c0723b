"""Changing a draft's text."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

import deskhand.text
from deskhand.text.passages import Passage, apply_passages
from deskhand.toolkit import EVERYONE, Context, Model, Synonyms, tool
from deskhand.writing.drafts import DRAFTS, Draft, DraftName, check_size
from deskhand.writing.editing.edits import Edit, Editor
from deskhand.writing.lookup import open_draft
from deskhand.writing.suggestions import making
from deskhand.writing.suggestions.fitting import text_if_accepted
from deskhand.writing.working_copy import refresh_before_writing

Version = Annotated[int, Field(ge=1)]


class Edited(Model):
    id: str
    state: Literal["applied", "suggested"]
    version: int
    suggestions: list[str] | None = None
    words_if_accepted: int | None = None
    summary: str = ""


@tool(
    effect="write", idempotent=False, scope="drafts:write", audience=EVERYONE, refresh=refresh_before_writing
)
def edit_draft(
    ctx: Context,
    draft: DraftName,
    edits: Annotated[list[Edit], Synonyms("changes")],
    version: Annotated[
        Version | None, Field(description="From read_draft; needed to replace a section")
    ] = None,
    reason: Annotated[str | None, Field(max_length=1_000, description="Why, for the writer")] = None,
    suggest: Annotated[bool, Field(description="Offer the edits for the writer to decide on")] = False,
) -> Edited:
    """Change a draft's text; read it first, and prefer small edits to rewrites. Each edit is one of: find
    (exact text that occurs once) with replace ("" deletes it); section (a heading, which stays) with replace
    or append; append alone; restore_from, with or without section. They apply in order, all or none. State
    suggested means the text is unchanged until the writer accepts: do not repeat the call."""
    found = open_draft(ctx.tx, draft)
    editor, text = Editor(ctx, found, version), found.text
    reason = " ".join((reason or "").split())
    if suggest or making.must_suggest(ctx, found.id):
        ids = _suggest_each(ctx, found, editor, edits, reason or "No reason was given.")
        words = deskhand.text.count_words(text_if_accepted(ctx.tx, found)).words
        return Edited(
            id=found.id, state="suggested", version=found.revision, suggestions=ids, words_if_accepted=words
        )
    made = []
    for at, edit in enumerate(edits):
        made.append([editor.passage_for(text, edit, f"edits[{at}]")])
        text = apply_passages(text, made[-1])
        check_size(text, f"edits[{at}]")
    edited = ctx.tx.splice(DRAFTS, found.id, "text", *made)
    remark = f"Reason: {reason}" if reason and text != found.text else ""
    return Edited(id=found.id, state="applied", version=edited.revision, summary=remark)


def _suggest_each(
    ctx: Context, draft: Draft, editor: Editor, edits: Sequence[Edit], reason: str
) -> list[str]:
    """Each may be accepted alone, so each is worked out on the text as it is."""
    ids = []
    for at, edit in enumerate(edits):
        passage = editor.passage_for(draft.text, edit, f"edits[{at}]")
        check_size(apply_passages(draft.text, [passage]), f"edits[{at}]")
        if edit.append:
            added = Passage(passage.start + at, "", edit.append)  # Its start only keeps it in order.
            ids.append(making.suggest(ctx, draft, added, reason, appends=True, section=edit.section))
        elif passage.old != passage.new:
            ids.append(making.suggest(ctx, draft, passage, reason))
    return ids
