"""Checking a draft, with no model."""

from typing import Any

from deskhand.toolkit import EVERYONE, Catalog, Context, Model, Session, tool
from deskhand.writing.authorship import Authorship, EditShare, authorship_of
from deskhand.writing.checks.checking import run_checks
from deskhand.writing.checks.findings import Finding
from deskhand.writing.checks.vault import Surroundings, look_at_files
from deskhand.writing.drafts import DraftName
from deskhand.writing.lookup import draft_named
from deskhand.writing.review.tables import ReviewView, last_review


class Report(Model):
    id: str
    version: int
    words: int
    target_words: int | None
    findings: list[Finding]
    more_findings: int | None
    review: ReviewView | None
    edit_share: EditShare | None
    authorship: Authorship | None


def _look_at_files(session: Session, arguments: Any) -> Surroundings | None:
    return look_at_files(session, arguments.draft)


@tool(effect="read", idempotent=True, scope="drafts:read", audience=EVERYONE, refresh=_look_at_files)
def check_draft(ctx: Context, draft: DraftName, authorship: bool = True) -> Report:
    """Count a draft's words and check its length, banned phrases, spellings, placeholders, images, links and
    footnotes. Call it before you say a draft is done. A finding's fix is an edit for edit_draft. Also gives
    the last review, and, unless authorship is false, who wrote what."""
    found = draft_named(ctx.tx, draft)
    checked = run_checks(ctx.tx, found, ctx.refreshed)
    authors, share = authorship_of(ctx.tx, found) if authorship else (None, None)
    return Report(
        id=found.id,
        version=found.revision,
        words=checked.words,
        target_words=found.target_words,
        findings=checked.findings,
        more_findings=checked.left_out or None,
        review=last_review(ctx, found),
        edit_share=share,
        authorship=authors,
    )


CHECKS_CATALOG = Catalog([check_draft])
