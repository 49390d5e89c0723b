"""Giving text that comes back the wrapping, quotes and line endings that are now around it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from deskhand.text.characters import has_cjk
from deskhand.text.lineage.document import Fragment, Splice, TrackedText
from deskhand.text.lineage.ids import Ids
from deskhand.text.lineage.quotes import QuoteStyle, Requoting, quote_style
from deskhand.text.lineage.regions import Region
from deskhand.text.lineage.sentences import REACH
from deskhand.text.lineage.wrapping import Rewrapping

_ENDING = re.compile(r"\r\n?|\n")


class Formatting(NamedTuple):
    """How a text was laid out when an edit left it."""

    excerpts: Fragment
    earlier: Fragment
    """The excerpts before the edit."""
    surroundings: Fragment
    """The excerpts and the text around them."""
    quotes: QuoteStyle
    endings: tuple[str | None, str | None]
    """Before the edit and after it, if there was only one kind."""

    @classmethod
    def of(cls, before: TrackedText, after: TrackedText, regions: Sequence[Region]) -> Formatting:
        around, reached = [], 0
        for start, end in (each.new_span for each in regions):
            start, reached = max(start - REACH, reached), min(end + REACH, len(after.text))
            around.append(after.cut(start, reached))
        return cls(
            Fragment.joined(*(after.cut(*each.new_span) for each in regions)),
            Fragment.joined(*(before.cut(*each.old_span) for each in regions)),
            Fragment.joined(*around),
            quote_style(after.text),
            (_sole_ending(before.text), _sole_ending(after.text)),
        )

    def together_with(self, others: Sequence[Formatting]) -> Formatting:
        """That of one change to several texts."""
        return self._replace(
            excerpts=Fragment.joined(self.excerpts, *(each.excerpts for each in others)),
            earlier=Fragment.joined(self.earlier, *(each.earlier for each in others)),
            surroundings=Fragment.joined(self.surroundings, *(each.surroundings for each in others)),
        )


def in_style(document: TrackedText, formatting: Formatting, revived: Ids) -> TrackedText:
    """Restyles what was spliced in, and only as far as the text around it was restyled since the edit.

    Only the `revived` characters are old. What was moved back has kept up with the rest.
    """
    document = document.spliced(_spaces_between_words(document))
    document = restyled(document, formatting, revived, is_exact=False)
    (old, new), now = formatting.endings, _sole_ending(document.base.text)
    if old and new and old != new == now:
        return document.spliced(_with_endings(document, old, 0, len(document.text)))
    spans = [span for _, span in document.spliced_spans()] if now else []
    return document.spliced(each for span in spans for each in _with_endings(document, now or "", *span))


def restyled(document: TrackedText, formatting: Formatting, revived: Ids, *, is_exact: bool) -> TrackedText:
    """With the quotes and the wrapping that are now around."""
    document = document.spliced(Requoting(document, formatting.excerpts, formatting.quotes).splices(revived))
    rewrapping = Rewrapping(document, formatting.earlier, formatting.surroundings)
    return document.spliced(rewrapping.splices(is_exact=is_exact))


def _sole_ending(text: str) -> str | None:
    if "\r" not in text:
        return "\n" if "\n" in text else None
    return "\r\n" if text.count("\n") == text.count("\r") == text.count("\r\n") else None


def _with_endings(document: TrackedText, ending: str, start: int, end: int) -> Iterator[Splice]:
    for found in _ENDING.finditer(document.text, start, end):
        if found[0] != ending:
            yield Splice(*found.span(), Fragment.filler(ending))


def _spaces_between_words(document: TrackedText) -> Iterator[Splice]:
    """No two words are run together."""
    seams = (
        accumulate((size for _, size in document.ids.runs(*span)), initial=span[0])
        for _, span in document.spliced_spans()
    )
    for at in set(chain.from_iterable(seams)):
        pair = document.text[max(at - 1, 0) : at + 1]
        if len(pair) == 2 and pair.isalnum() and not has_cjk(pair):
            yield Splice(at, at, Fragment.filler(" "))
