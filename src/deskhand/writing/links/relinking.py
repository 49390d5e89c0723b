"""Keeping links true when their text, or what they lead to, goes elsewhere."""

from collections.abc import Mapping, Sequence

from deskhand.settings.private_folders import private_keys
from deskhand.text.passages import Passage
from deskhand.text.short_forms import counted, first_names
from deskhand.toolkit import Context, Transaction
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.file_records import FILES
from deskhand.writing.link_names import RELINKING_REASON
from deskhand.writing.suggestions.making import must_suggest, suggest


def read_only_drafts(tx: Transaction) -> set[str]:
    return {row.id for row in tx.values(FILES, ["id"], read_only=True)}


def apply_relinks(ctx: Context, edits: Mapping[str, Sequence[Passage]], *, is_asked: bool = False) -> int:
    """Make these edits, by draft, and warn of those that cannot be made. Gives the number of drafts changed.

    `is_asked` is for a call that waits for the person's yes anyway, and so need suggest nothing.
    """
    tx, suggested, locked = ctx.tx, [], []
    read_only = read_only_drafts(tx) if edits else ()
    edited = {each.id for each in tx.effects if each.table is DRAFTS and "text" in each.changed_fields}
    for draft_id, passages in edits.items():
        if draft_id in read_only:
            locked.append(tx.require(DRAFTS, draft_id).path)
        elif not is_asked and must_suggest(ctx, draft_id):
            draft = tx.require(DRAFTS, draft_id)
            suggested.append(draft.path)
            for passage in passages:
                suggest(ctx, draft, passage, RELINKING_REASON)
        else:
            tx.splice(DRAFTS, draft_id, "text", passages)
            if draft_id not in edited:
                tx.set_exact_lineage(DRAFTS, draft_id, "text")
    for paths, why in ((suggested, "where the change is only suggested"), (locked, "being read-only")):
        if paths:
            ctx.warn(
                f"Links were not rewritten in {counted(len(paths), 'draft')}, {why}: {first_names(paths)}."
            )
    # Said whether or not there are such links: otherwise an agent could learn what a diary links to.
    if tx.for_agent and private_keys(tx):
        ctx.warn("Links in private folders, if there are any, were not rewritten.")
    return len(edits) - len(suggested) - len(locked)
