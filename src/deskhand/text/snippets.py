"""Where a search's terms occur in a text, and the words around them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from deskhand.text.folding import marked_paragraphs, search_key
from deskhand.text.markdown.front_matter import split_front_matter

_BEFORE, _AFTER = 60, 120
_STRETCH = 400
_AS_TYPESET = {" ": r"\s+", "'": "['’]"}
_MAX_COMPARED = 50

Span = tuple[int, int]


class Snippet(NamedTuple):
    text: str
    match: str | None = None
    """As the text spells it."""
    line: int | None = None
    """That of the match, from 1."""


def opening_of(text: str) -> Snippet:
    return Snippet(_around(split_front_matter(text)[1].lstrip(), (0, 0)))


def snippet_of(text: str, terms: Sequence[str]) -> Snippet:
    """The best match: of all the terms in a row if there is one, as a whole word, and past the front matter.

    If only the text's name matches, it is the text's opening.
    """
    front, body = split_front_matter(text)
    for part, before in ((body, front), (front, "")):
        if span := _best_place(part, terms):
            head = before + part[: span[0]]
            line = 1 + head.count("\n") + head.count("\r") - head.count("\r\n")
            shown = part[span[0] : span[1]]
            if part is front:
                return Snippet(opening_of(text).text or _around(part, span), shown, line)
            return Snippet(_around(part, span), shown, line)
    if span := _best_place(unmarked := marked_paragraphs(body), terms):
        # Marks divide the match, so the place given is that of its longest word.
        written = snippet_of(text, [max(words, key=len)]) if (words := " ".join(terms).split())[1:] else None
        return (written or Snippet(""))._replace(text=_around(unmarked, span))
    return opening_of(text)


def _around(text: str, span: Span) -> str:
    start, end = max(0, span[0] - _BEFORE), span[1] + _AFTER
    shown = text[start:end]
    # Neither end cuts a word in two, unless there is no space to cut at.
    first = shown.find(" ", 0, span[0] - start) + 1 if start else 0
    last = shown.rfind(" ", max(len(shown) - 30, 0)) if end < len(text) else -1
    words = " ".join(shown[first : last if last > 0 else None].lstrip("\ufeff").split())
    return f"{'…' if start else ''}{words}{'…' if end < len(text) else ''}"


def _best_place(text: str, terms: Sequence[str]) -> Span | None:
    lower = text.lower()
    wanted = list(dict.fromkeys([" ".join(terms), *sorted(terms, key=len, reverse=True)]))
    for term in wanted:
        # Folding is slow, and most matches need none. A capital İ is longer in lower case.
        spans = islice(_plain_places(lower, term), _MAX_COMPARED if len(lower) == len(text) else 0)
        if first := next(spans, None):
            return next((each for each in chain([first], spans) if _is_whole_word(lower, each)), first)
        if (term in terms) and (span := _folded_place(text, term)):
            return span
    return None


def _plain_places(lower: str, term: str) -> Iterator[Span]:
    return (
        found.span()
        for found in re.finditer("".join(_AS_TYPESET.get(each) or re.escape(each) for each in term), lower)
    )


def _is_whole_word(text: str, span: Span) -> bool:
    return not (text[max(span[0] - 1, 0) : span[0]].isalnum() or text[span[1] : span[1] + 1].isalnum())


def _folded_place(text: str, term: str) -> Span | None:
    """Folding changes lengths, so find the stretch first, then how much of it folds to what precedes."""
    for start in range(0, len(text), _STRETCH):
        stretch = text[start : start + _STRETCH + 3 * len(term)]
        if (place := search_key(stretch).find(term)) >= 0:
            first, last = _unfolded(stretch, place, place + len(term))
            return start + first, start + last
    return None


def _unfolded(text: str, start: int, end: int) -> Span:
    def folded_length(length: int) -> int:
        return len(search_key(text[:length]))

    lengths = range(len(text) + 1)
    first = bisect_right(lengths, start, key=folded_length) - 1
    return first, bisect_left(
        lengths, end, first, min(first + 3 * (end - start), len(text)), key=folded_length
    )
