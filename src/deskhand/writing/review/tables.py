"""Stored reviews, each with the version that it read."""

from typing import Any, Literal

from deskhand.toolkit import PERSON_SCOPE, Context, Model, Record, Table, Verb
from deskhand.writing.drafts import Draft, digest_of
from deskhand.writing.earlier_versions import PAST_SCOPE, text_at

Verdict = Literal["ready", "revise", "rewrite"]
Severity = Literal["high", "medium", "low"]


class Review(Record):
    draft: str
    version: int
    digest: str
    """Of the text that was read. A new title gives a draft a new version, and leaves its review good."""
    model: str
    verdict: Verdict
    overview: str
    findings: list[dict[str, Any]]
    dropped: int
    """How many findings quoted words that the draft did not have."""


REVIEWS = Table(
    Review,
    name="reviews",
    history="undoable",
    read_scope="drafts:read",
    write_scope=PERSON_SCOPE,
    label="draft",
    links={"draft": "drafts"},
    indexes=[["draft"]],
    phrase=lambda tx, before, after: (Verb("review", "reviewed"), "") if after else None,
    quiet=["digest", "findings"],
)


class ReviewFinding(Model):
    severity: Severity
    line: int
    quote: str
    rule: str
    proposal: str


class ReviewView(Model):
    verdict: Verdict
    overview: str | None
    findings: list[ReviewFinding]
    dropped: int | None
    version: int
    changed_since: bool
    at: str

    @classmethod
    def of(cls, ctx: Context, review: Review, draft: Draft) -> "ReviewView":
        return cls(
            verdict=review.verdict,
            overview=review.overview or None,
            findings=[ReviewFinding(**each) for each in review.findings],
            dropped=review.dropped or None,
            version=review.version,
            changed_since=review.digest != digest_of(draft.text),
            at=ctx.time.iso(ctx.tx, review.created_at),
        )


def last_review(ctx: Context, draft: Draft) -> ReviewView | None:
    """Of two that overlapped, the one that read the later text."""
    found = ctx.tx.find(REVIEWS, draft=draft.id, order_by=["-version", "-created_at", "-revision"], limit=1)
    if not found:
        return None
    view = ReviewView.of(ctx, found[0], draft)
    may_read_past = ctx.grant.holds(PAST_SCOPE)
    if view.changed_since and not (may_read_past and text_at(ctx.tx, draft.id, view.version) is not None):
        view.overview, view.findings = None, []  # They may quote what has been cut since.
    return view
