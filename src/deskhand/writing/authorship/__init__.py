"""Who wrote what, and how much of the agents' text the writer changed, all worked out from the journal."""

from deskhand.text.short_forms import clip
from deskhand.toolkit import Transaction
from deskhand.writing.authorship.figures import Authorship, EditShare, QuotedPassage
from deskhand.writing.drafts import Draft
from deskhand.writing.editing.matching import line_number

__all__ = ["Authorship", "EditShare", "authorship_of", "edit_share_of"]

_MAX_PASSAGES = 20
_MAX_QUOTE_LENGTH = 120


def edit_share_of(tx: Transaction, draft: Draft) -> EditShare | None:
    """`None` for a draft in which no agent has written."""
    from deskhand.writing.authorship.keeping import trace_of
    from deskhand.writing.authorship.measuring import edit_share

    with trace_of(tx, draft) as trace:
        return edit_share(trace) if trace.last_agent_edit else None


def authorship_of(tx: Transaction, draft: Draft) -> Authorship:
    """Each actor's total, and how the first passages begin."""
    from deskhand.writing.authorship.keeping import trace_of
    from deskhand.writing.authorship.measuring import authors

    with trace_of(tx, draft) as trace:
        totals, passages = authors(trace), trace.authors.by_actor(trace.document)
    quoted = []
    for span, actor in passages[:_MAX_PASSAGES]:
        text = span.of(draft.text).lstrip()
        line = line_number(draft.text, span.end - len(text))
        quoted.append(QuotedPassage(actor=actor, line=line, text=clip(text.rstrip(), _MAX_QUOTE_LENGTH)))
    return Authorship(authors=totals, passages=quoted, more_passages=len(passages) - len(quoted) or None)
