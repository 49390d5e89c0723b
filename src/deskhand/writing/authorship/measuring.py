"""The figures of a trace."""

from collections import Counter
from datetime import datetime

from deskhand.text.counting import word_starts_in
from deskhand.text.parts import parts_of
from deskhand.writing.authorship.figures import Author, EditShare
from deskhand.writing.authorship.keeping import KeptFigure, from_trace
from deskhand.writing.authorship.trace import AuthorshipTrace
from deskhand.writing.drafts import facts_of_text


def edit_share(trace: AuthorshipTrace) -> EditShare | None:
    return trace.shares.of(trace.baseline)


def _dated_share(trace: AuthorshipTrace) -> tuple[datetime, EditShare] | None:
    share = trace.last_agent_edit and edit_share(trace)
    return (trace.last_agent_edit, share) if trace.last_agent_edit and share else None


DATED_SHARE = KeptFigure(from_trace(_dated_share), lambda _: 0)
"""With when an agent last wrote."""


def authors(trace: AuthorshipTrace) -> list[Author]:
    """Whoever wrote most comes first."""
    words: Counter[str] = Counter()
    actors = {by.actor for _, by in trace.authors.passages(trace.document)}
    if len(actors) == 1:  # Their number is known, and where each stands is slow to find.
        words += Counter({actors.pop(): facts_of_text(trace.document.text).words})
    else:
        words_before = parts_of(trace.document.text, trace.name).counter(word_starts_in)
        for by, count in trace.authors.words(trace.document, words_before).items():
            words[by.actor] += count
    total = words.total()
    return [
        Author(actor=actor, words=count, share=round(count / total, 4))
        for actor, count in words.most_common()
    ]
