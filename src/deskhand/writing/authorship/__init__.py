"""Who wrote what, and how much of the agents' text the writer changed, all worked out from the journal."""

from deskhand.text.short_forms import clip
from deskhand.toolkit import Transaction
from deskhand.writing.authorship.figures import Authorship, EditShare, QuotedPassage
from deskhand.writing.drafts import Draft
from deskhand.writing.editing.matching import line_number

__all__ = ["Authorship", "EditShare", "authorship_of"]

_MAX_PASSAGES = 20
_MAX_QUOTE_LENGTH = 120


def authorship_of(tx: Transaction, draft: Draft) -> tuple[Authorship, EditShare | None]:
    """Each actor's total, and how the first passages begin. Only an agent's text has an edit share."""
    from deskhand.writing.authorship.keeping import trace_of
    from deskhand.writing.authorship.measuring import authors, edit_share

    with trace_of(tx, draft) as trace:
        share = edit_share(trace) if trace.last_agent_edit else None
        totals, passages = authors(trace), trace.authors.by_actor(trace.document)
    quoted = []
    for span, actor in passages[:_MAX_PASSAGES]:
        text = span.of(draft.text).lstrip()
        line = line_number(draft.text, span.end - len(text))
        quoted.append(QuotedPassage(actor=actor, line=line, text=clip(text.rstrip(), _MAX_QUOTE_LENGTH)))
    more = len(passages) - len(quoted) or None
    return Authorship(authors=totals, passages=quoted, more_passages=more), share
