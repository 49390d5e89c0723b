"""The draft as it would be had the writer left the agents' passages alone."""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import NamedTuple

from deskhand.text.passages import Passage, apply_passages, changed_passages, changed_words, invert_passages
from deskhand.writing.authorship.additions import additions
from deskhand.writing.authorship.rounds import Rounds
from deskhand.writing.authorship.spans import (
    Span,
    blocks_around,
    commonest,
    runs_in,
    sentences_around,
    sentences_touching,
)

AGENTS, OWN = "a", "o"
"""The marks of this module's masks."""
_CLOSED = "c"
"""Marks what is left of an overwritten correction, until its authors are looked up."""


class Overwritten(NamedTuple):
    """A correction that a later edit wrote over, with the rest of its sentence."""

    before: str
    after: str
    agents_text: str


class Baseline:
    """The writer's corrections are kept apart, as the passages that would put the agents' words back.

    Everything else that happens to the text, the writer's own passages included, happens to the baseline too.
    """

    def __init__(self) -> None:
        self.text = ""
        self.mask = ""
        """Whose passage each character is in. A correction is in the agents' passage."""
        self.overwritten: list[Overwritten] = []
        self.counted_twice = 0
        """The agents' characters that the baseline has both where they were and where they were moved."""
        self._corrections: list[Passage] = []
        self._sides: dict[int, str] = {}
        """Those of insertions, by their places, for as long as the text and the mask stay as they are."""
        self._comparing = Rounds(changed_words)

    def copy(self) -> "Baseline":
        """To take a revision that is still going on. Later copies need not work out again what it does."""
        other = copy(self)
        other.overwritten, other._corrections = list(self.overwritten), list(self._corrections)
        return other

    def uncorrected(self) -> tuple[str, str]:
        """The baseline's text and mask."""
        masks = [Passage(start, old, AGENTS * len(new)) for start, old, new in self._corrections]
        return apply_passages(self.text, self._corrections), apply_passages(self.mask, masks)

    def take_edit(self, passages: Sequence[Passage], authors: Callable[[Span], str]) -> None:
        """An agent's edit. `authors` gives the mask of a stretch of the text that it leaves."""
        placed = [Span(each.start, each.end) for each in invert_passages(passages)]
        self._take(passages, [authors(span) for span in placed])
        self._reopen(authors)

    def take_tidying(self, passages: Sequence[Passage], authors: Callable[[Span], str]) -> None:
        self._take(passages, [self._side(each) * len(each.new) for each in passages])
        self._reopen(authors)

    def take_revision(self, text: str, changed: Span, authors: Callable[[Span], str]) -> None:
        """All that the writer did between two edits of agents'. Outside `changed`, `text` is as before."""
        if not (self._corrections or AGENTS in self.mask):  # There is nothing to correct.
            self._set(text, OWN * len(text))
            return
        start, end = blocks_around(text, changed)
        before, after = self.text[start : len(self.text) - (len(text) - end)], text[start:end]

        def is_own(span: Span) -> bool:
            return commonest(authors(Span(start + span.start, start + span.end))) == OWN

        compare = self._comparing.next()
        passages = changed_passages(before, after, compare)
        if cuts := additions(before, after, passages, is_own):
            passages = changed_passages(before, apply_passages(after, cuts), compare)
        self._revise(_moved(passages, start))
        added = [_trimmed(each) for each in _moved(invert_passages(cuts), start)]
        self._take(added, [OWN * len(each.new) for each in added])
        self._reopen(authors)

    def _reopen(self, authors: Callable[[Span], str]) -> None:
        """A paragraph that the writer only moved is still the agents', and can be corrected again."""
        if _CLOSED in self.mask:
            spans = (Span(*run.span()) for run in re.finditer(f"{_CLOSED}+", self.mask))
            painted = [Passage(span.start, span.of(self.mask), authors(span)) for span in spans]
            self.counted_twice += sum(each.new.count(AGENTS) for each in painted)
            self._set(self.text, apply_passages(self.mask, painted))

    def _revise(self, passages: Sequence[Passage]) -> None:
        own, corrections, growth = [], [], 0
        for passage in passages:
            for part, side in self._parts(passage):
                if side == OWN:
                    own.append(part)
                    growth += len(part.new) - len(part.old)
                else:
                    corrections.append(Passage(part.start + growth, part.old, part.new))
        self._take(own, [OWN * len(each.new) for each in own])
        self._correct(corrections)

    def _parts(self, passage: Passage) -> Iterator[tuple[Passage, str]]:
        """A passage cut where the side changes. Its new words go to the side that lost more."""
        side, new = self._side(passage), passage.new
        if not passage.old:
            yield passage, side
        for span, mark in runs_in(self.mask, Span(passage.start, passage.end)):
            given, new = (new, "") if mark == side else ("", new)
            yield Passage(span.start, span.of(self.text), given), mark

    def _side(self, passage: Passage) -> str:
        start = passage.start
        if passage.old:
            return commonest(self.mask[start : passage.end])
        if start not in self._sides:
            beside = Span(max(start - 1, 0), start + 1)
            sentences = sentences_touching(self.text, beside) or [beside]
            self._sides[start] = commonest("".join(each.of(self.mask) for each in sentences) or OWN)
        return self._sides[start]

    def _take(self, passages: Sequence[Passage], masks: Sequence[str]) -> None:
        """Change the text and the baseline alike."""
        if not passages:
            return
        first = bisect_left(self._corrections, passages[0].start, key=lambda each: each.end)
        last = bisect_right(self._corrections, passages[-1].end, key=lambda each: each.start)
        ahead, kept, growth = deque(passages), self._corrections[:first], 0
        for correction in self._corrections[first:last]:
            while ahead and ahead[0].end <= correction.start and ahead[0].start < correction.end:
                passed = ahead.popleft()
                growth += len(passed.new) - len(passed.old)
            if ahead and ahead[0].start < correction.end:
                self._close(correction)
            else:
                kept.append(Passage(correction.start + growth, correction.old, correction.new))
        growth += sum(len(each.new) - len(each.old) for each in ahead)
        self._corrections = kept + _moved(self._corrections[last:], growth)
        self._apply(passages, masks)

    def _close(self, correction: Passage) -> None:
        start, end = sentences_around(self.text, Span(correction.start, correction.end))
        before = apply_passages(self.text, [correction], start, end)
        self.overwritten.append(Overwritten(before, self.text[start:end], correction.new))
        self._set(
            self.text, apply_passages(self.mask, [correction._replace(new=_CLOSED * len(correction.old))])
        )

    def _correct(self, passages: Sequence[Passage]) -> None:
        """Corrections that touch become one, so that a word changed twice counts once."""
        if not passages:
            return
        first = bisect_left(self._corrections, passages[0].start, key=lambda each: each.end)
        last = bisect_right(self._corrections, passages[-1].end, key=lambda each: each.start)
        near = self._corrections[first:last]
        marked = [*((each, False) for each in near), *((each, True) for each in passages)]
        joined, growth = [], 0
        for span, earlier, later in _clusters(marked):
            now, agents = (apply_passages(self.text, each, *span) for each in (later, earlier))
            if now != agents:
                joined.append(Passage(span.start + growth, now, agents))
            growth += len(now) - (span.end - span.start)
        self._corrections[first:] = [*joined, *_moved(self._corrections[last:], growth)]
        self._apply(passages, [AGENTS * len(each.new) for each in passages])

    def _apply(self, passages: Sequence[Passage], masks: Sequence[str]) -> None:
        painted = (Passage(each.start, each.old, mask) for each, mask in zip(passages, masks, strict=True))
        self._set(apply_passages(self.text, passages), apply_passages(self.mask, painted))

    def _set(self, text: str, mask: str) -> None:
        self.text, self.mask, self._sides = text, mask, {}


def _clusters(marked: list[tuple[Passage, bool]]) -> Iterator[tuple[Span, list[Passage], list[Passage]]]:
    """Each stretch of touching passages, with its earlier ones and its later ones."""
    start = end = -1
    sides: tuple[list[Passage], list[Passage]] = ([], [])
    for passage, is_later in sorted(marked, key=lambda each: each[0].start):
        if passage.start > end:
            if end >= 0:
                yield Span(start, end), *sides
            start, sides = passage.start, ([], [])
        end = max(end, passage.end)
        sides[is_later].append(passage)
    yield Span(start, end), *sides


def _moved(passages: Sequence[Passage], by: int) -> list[Passage]:
    return [Passage(start + by, old, new) for start, old, new in passages] if by else list(passages)


def _trimmed(passage: Passage) -> Passage:
    """Without the white space that was there already, on whichever side it ended up."""
    start, old, new = passage
    if new.startswith(old):
        return Passage(start + len(old), "", new.removeprefix(old))
    return Passage(start, "", new.removesuffix(old)) if new.endswith(old) else passage
