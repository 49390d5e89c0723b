"""How much of a text was changed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, count, pairwise
from operator import add

from rapidfuzz.distance import Postfix, Prefix

from deskhand.text.alignment import Gap, align, longest_chain
from deskhand.text.characters import CJK_LETTERS, with_line_feeds
from deskhand.text.markdown.front_matter import split_front_matter
from deskhand.text.passages import Passage

_LETTER = rf"[^\W_{CJK_LETTERS}]"
_TOKEN = re.compile(rf"\s+|[a-z]+{_LETTER}*|{_LETTER}+|.")  # Plain letters are far quicker to tell.
_MIN_ANCHOR_LENGTH = 20


@dataclass(frozen=True)
class Diff:
    share: float
    """From 0 to 1: the longer side of each hunk, summed, over the length of the earlier text."""
    inserted: int
    deleted: int
    hunks: list[Passage]
    """Placed in the earlier text as it was compared: see `comparable`."""
    approximate: bool
    """A long stretch had no line in common, so the figures may be a little high."""


def comparable(text: str) -> str:
    """The text without front matter, in NFC, with LF line endings."""
    return unicodedata.normalize("NFC", with_line_feeds(split_front_matter(text)[1]))


def hunks_in(old_text: str, new_text: str, start: int = 0) -> tuple[list[Passage], bool]:
    """Those of one stretch between lines that stayed, and whether they are approximate."""
    head, tail = _shared_ends(old_text, new_text)
    old = _TOKEN.findall(old_text, head, len(old_text) - tail)
    new = _TOKEN.findall(new_text, head, len(new_text) - tail)
    gaps, approximate = align(old, new)
    hunks, position, passed = [], start + head, 0
    for old_start, old_end, new_start, new_end in _joined(gaps) if approximate else gaps:
        position += len("".join(old[passed:old_start]))
        passed = old_start
        hunks.append(Passage(position, "".join(old[old_start:old_end]), "".join(new[new_start:new_end])))
    return hunks, approximate


def compute_diff(before: str, after: str) -> Diff:
    """Compare two versions word by word, and Chinese character by character. Counts are in code points."""
    before, after = comparable(before), comparable(after)
    hunks, approximate = [], False
    for start, old, new in changed_stretches(before, after):
        found, is_approximate = hunks_in(old, new, start)
        hunks += found
        approximate |= is_approximate
    deleted, inserted = [len(hunk.old) for hunk in hunks], [len(hunk.new) for hunk in hunks]
    return Diff(
        share=min(1.0, sum(map(max, deleted, inserted)) / max(1, len(before))),
        inserted=sum(inserted),
        deleted=sum(deleted),
        hunks=hunks,
        approximate=approximate,
    )


def _shared_ends(old: str, new: str) -> tuple[int, int]:
    """How much of the start and the end need not be split into tokens, which is most of a diff's work."""
    same_start = Prefix.similarity(old, new)
    same_end = Postfix.similarity(old[same_start:], new[same_start:])
    # Cut only at the edge of a run of spaces, which is a token's edge in both texts.
    head = old[:same_start].rpartition(" ")[0].rstrip()
    tail = old[len(old) - same_end :].partition(" ")[2].lstrip()
    return len(head), len(tail)


def _joined(gaps: list[Gap]) -> list[Gap]:
    """An approximate alignment may cut one run of unmatched tokens in two."""
    joined: list[Gap] = []
    for gap in gaps:
        if joined and joined[-1].old_end == gap.old_start:
            joined[-1] = joined[-1]._replace(old_end=gap.old_end, new_end=gap.new_end)
        else:
            joined.append(gap)
    return joined


def changed_stretches(before: str, after: str) -> Iterator[Passage]:
    """Those between the long lines that are once in each text."""
    old_lines, new_lines = before.split("\n"), after.split("\n")
    times = Counter(old_lines + new_lines)
    new_start_of = dict(zip(new_lines, _starts(new_lines), strict=False)).get
    shared = [
        (start, new_start)
        for line, start in zip(old_lines, _starts(old_lines), strict=False)
        if len(line) >= _MIN_ANCHOR_LENGTH
        and times[line] == 2
        and (new_start := new_start_of(line)) is not None
    ]
    anchors = [(0, 0), *longest_chain(shared), (len(before), len(after))]
    for index, ((old_at, new_at), (old_end, new_end)) in enumerate(pairwise(anchors)):
        if (old := before[old_at:old_end]) != (new := after[new_at:new_end]):
            same = len(old.partition("\n")[0]) if index else 0  # All but the first begin with an anchor.
            yield Passage(old_at + same, old[same:], new[same:])


def _starts(lines: list[str]) -> Iterator[int]:
    return map(add, accumulate(map(len, lines), initial=0), count())
