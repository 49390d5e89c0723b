"""Changing a draft's text."""

from typing import Annotated, Literal

from pydantic import Field

from deskhand.text.passages import apply_passages
from deskhand.toolkit import EVERYONE, Context, Model, Synonyms, tool
from deskhand.writing.drafts import DRAFTS, DraftName, check_size
from deskhand.writing.edits import Edit, Editor
from deskhand.writing.lookup import open_draft
from deskhand.writing.working_copy import refresh_draft


class Edited(Model):
    id: str
    state: Literal["applied", "suggested"]
    version: int
    summary: str = ""


@tool(effect="write", idempotent=False, scope="drafts:write", audience=EVERYONE, refresh=refresh_draft)
def edit_draft(
    ctx: Context,
    draft: DraftName,
    edits: Annotated[list[Edit], Synonyms("changes")],
    version: Annotated[int | None, Field(ge=1, description="From read_draft; replacing a section needs it")] = None,
    reason: Annotated[str | None, Field(max_length=1_000, description="Why, for the writer")] = None,
) -> Edited:
    """Change a draft's text; read it first, and prefer small edits to rewrites. Each edit is one of: find
    (exact text that occurs once) with replace ("" deletes it); section (a heading, which stays) with replace
    or append; append alone; restore_from, with or without section. They apply in order, all or none. State
    suggested means the text is unchanged until the writer accepts: do not repeat the call."""
    found = open_draft(ctx.tx, draft)
    editor, text = Editor(ctx, found, version), found.text
    for at, edit in enumerate(edits):
        text = apply_passages(text, [editor.passage_for(text, edit, f"edits[{at}]")])
        check_size(text, f"edits[{at}]")
    edited = ctx.tx.update(DRAFTS, found.id, text=text)
    remark = f"Reason: {' '.join(reason.split())}" if reason and text != found.text else ""
    return Edited(id=found.id, state="applied", version=edited.revision, summary=remark)
