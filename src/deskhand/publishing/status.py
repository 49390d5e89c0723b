"""Where a draft is published, for the rest of the desk."""

from collections.abc import Collection, Iterable
from typing import Any

from deskhand.publishing.scheduled import follow_posts
from deskhand.publishing.tables import IN_TRASH, PLACEMENTS, PUBLICATIONS, Placement
from deskhand.publishing.targets import Target, targets_holding
from deskhand.toolkit import Context, Session, Transaction
from deskhand.writing.drafts import Draft
from deskhand.writing.lookup import draft_named
from deskhand.writing.where_published import Published


class PublishStatus(Published):
    def of(self, session: Session, name: str) -> list[dict[str, Any]]:
        with session.read() as tx:
            if not tx.count(PLACEMENTS):
                return []
            draft = draft_named(tx, name)
        follow_posts(session, draft_id=draft.id)
        with session.read() as tx:
            placements = [each for each in tx.find(PLACEMENTS, draft=draft.id) if each.post_id or each.marker]
            holding = targets_holding(tx, draft.id) if placements else {}
        views = [_view(session, draft, each, holding.get(each.id)) for each in placements]
        return sorted(views, key=lambda view: view["to"])


def warn_of_posts(ctx: Context, draft_ids: Collection[str]) -> None:
    """For drafts that are to be erased."""
    for post in ctx.tx.values(PLACEMENTS, ["draft", "url", "visibility"]) if draft_ids else ():
        if post.draft in draft_ids and post.url and post.visibility != "private":
            state = "scheduled" if post.visibility == "scheduled" else "up"
            ctx.warn(f"Erasing a draft leaves its post {state}, and out of the desk's reach: {post.url}")


def erase_publications(tx: Transaction, draft_ids: Iterable[str]) -> None:
    """For drafts that are erased. Their posts stay where they are."""
    for draft_id in draft_ids:
        tx.delete_all(PLACEMENTS, draft=draft_id)
        for publication in tx.values(PUBLICATIONS, ["id"], draft=draft_id):
            tx.erase(PUBLICATIONS, publication.id)


def _view(session: Session, draft: Draft, placement: Placement, target: Target | None) -> dict[str, Any]:
    """`target` is `None` if the site is no longer connected."""
    to = target.connection.name if target else placement.connection
    if not placement.post_id:
        return {"to": to, "state": "outcome_unknown"}
    with session.read() as tx:
        sent_at = placement.sent_at and session.time.iso(tx, placement.sent_at)
        publish_at = (at := placement.scheduled_for) and session.time.iso(tx, at)
        is_overdue = placement.is_due(tx.now)
    is_trashed = placement.remote_change == IN_TRASH
    view = {
        "to": to,
        "url": placement.url,
        "visibility": "private" if is_trashed else placement.visibility or "unknown",
        "state": "trashed" if is_trashed else "overdue" if is_overdue else None,
        "at": sent_at,
        "publish_at": publish_at,
        "newsletter": placement.newsletter,
        "email_status": placement.email_status,
        "changed_since_publishing": _has_changed(session, draft, placement, target),
    }
    return {name: value for name, value in view.items() if value is not None}


def _has_changed(session: Session, draft: Draft, placement: Placement, target: Target | None) -> bool:
    from deskhand.publishing.content.comparing import comparable_text
    from deskhand.publishing.content.preparing import document_of
    from deskhand.publishing.flow.plans import contents_digest

    if comparable_text(document_of(draft)) != placement.wording:
        return True
    # The same words may show another image, or link to a draft that has gone public since.
    return bool(target and placement.digest and contents_digest(session, draft, target) != placement.digest)
