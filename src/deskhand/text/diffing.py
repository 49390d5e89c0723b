"""How much of a text was changed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, count
from operator import add

from rapidfuzz.distance import Postfix, Prefix

from deskhand.text.alignment import Gap, align, longest_chain
from deskhand.text.characters import CJK_LETTERS, with_line_feeds
from deskhand.text.markdown.front_matter import split_front_matter
from deskhand.text.passages import Passage

_TOKEN = re.compile(rf"[^\W_{CJK_LETTERS}]+|\s+|.")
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


def hunks_in(old_text: str, new_text: str) -> tuple[list[Passage], bool]:
    """Those of one stretch between lines that stayed, and whether they are approximate."""
    head, tail = _shared_ends(old_text, new_text)
    old = _TOKEN.findall(old_text, head, len(old_text) - tail)
    new = _TOKEN.findall(new_text, head, len(new_text) - tail)
    alignment = align(old, new)
    hunks, position, passed = [], head, 0
    for gap in _joined(alignment.gaps):
        position += len("".join(old[passed : gap.old_start]))
        passed = gap.old_start
        removed, added = old[gap.old_start : gap.old_end], new[gap.new_start : gap.new_end]
        hunks.append(Passage(position, "".join(removed), "".join(added)))
    return hunks, alignment.approximate


def compute_diff(before: str, after: str) -> Diff:
    """Compare two versions word by word, and Chinese character by character. Counts are in code points."""
    before, after = comparable(before), comparable(after)
    hunks, approximate = [], False
    for stretch in changed_stretches(before, after):
        found, is_approximate = hunks_in(stretch.old, stretch.new)
        hunks += [Passage(stretch.start + start, old, new) for start, old, new in found]
        approximate |= is_approximate
    changed = sum(max(len(hunk.old), len(hunk.new)) for hunk in hunks)
    return Diff(
        share=min(1.0, changed / max(1, len(before))),
        inserted=sum(len(hunk.new) for hunk in hunks),
        deleted=sum(len(hunk.old) for hunk in hunks),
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
    in_before, in_after = Counter(old_lines), Counter(new_lines)
    old_starts = list(_starts(old_lines))
    new_starts = dict(zip(new_lines, _starts(new_lines), strict=False))
    shared = [
        (start, new_starts[line])
        for line, start in zip(old_lines, old_starts, strict=False)
        if len(line) >= _MIN_ANCHOR_LENGTH and in_before[line] == 1 == in_after.get(line)
    ]
    old_at = new_at = 0
    length_at = dict(zip(old_starts, map(len, old_lines), strict=False))
    for old_anchor, new_anchor in longest_chain(shared):
        if before[old_at:old_anchor] != after[new_at:new_anchor]:
            yield Passage(old_at, before[old_at:old_anchor], after[new_at:new_anchor])
        length = length_at[old_anchor]
        old_at, new_at = old_anchor + length, new_anchor + length
    if before[old_at:] != after[new_at:]:
        yield Passage(old_at, before[old_at:], after[new_at:])


def _starts(lines: list[str]) -> Iterator[int]:
    return map(add, accumulate(map(len, lines), initial=0), count())
