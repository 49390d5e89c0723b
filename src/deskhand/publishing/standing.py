"""Where a draft is published, for the rest of the desk."""

from collections.abc import Iterable
from typing import Any

from deskhand.publishing.tables import PLACEMENTS, PUBLICATIONS, Placement
from deskhand.toolkit import Context
from deskhand.writing.drafts import Draft
from deskhand.writing.published import Published


class Standing(Published):
    def of(self, ctx: Context, draft: Draft) -> list[dict[str, Any]]:
        placements = [each for each in ctx.tx.find(PLACEMENTS, draft=draft.id) if each.post_id or each.marker]
        if not placements:
            return []
        from deskhand.publishing.gathering import document_of
        from deskhand.publishing.wording import wording_of

        wording = wording_of(document_of(draft))
        return [_view(ctx, each, wording) for each in sorted(placements, key=lambda each: each.connection)]


def erase_publications(ctx: Context, draft_ids: Iterable[str]) -> None:
    """For drafts that are erased. Their posts stay where they are."""
    for draft_id in draft_ids:
        for placement in ctx.tx.find(PLACEMENTS, draft=draft_id):
            if placement.url and placement.visibility != "private":
                ctx.warn(f"Erasing a draft leaves its post up, and out of the desk's reach: {placement.url}")
            ctx.tx.delete(PLACEMENTS, placement.id)
        for publication in ctx.tx.values(PUBLICATIONS, ["id"], draft=draft_id):
            ctx.tx.erase(PUBLICATIONS, publication.id)


def _view(ctx: Context, placement: Placement, wording: str) -> dict[str, Any]:
    if not placement.post_id:
        return {"to": placement.connection, "state": "outcome_unknown"}
    view = {
        "to": placement.connection,
        "url": placement.url,
        "visibility": placement.visibility or "unknown",
        "at": placement.sent_at and ctx.time.iso(ctx.tx, placement.sent_at),
        "changed_since_publishing": wording != placement.wording,
    }
    return {name: value for name, value in view.items() if value is not None}
