"""The way from one text to the next, as an editor's changes and as an agent's edits."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.histories.model import Piece

_BLANK_LINE = re.compile(r"\n\r?\n")
_LAST_WORD = re.compile(r"\S{0,8}\s*\Z")
_FIRST_WORD = re.compile(r"\s*\S{0,8}")


class Change(NamedTuple):
    start: int
    end: int
    text: str


def changes_between(old: list[Piece], new: list[Piece], moved: set[int]) -> list[Change]:
    """What was really typed, which the words' ids tell. A moved word is deleted and typed again."""
    standing = ({key for key, _ in old} & {key for key, _ in new}) - moved - {None}
    changes, at = [], 0
    for was, now in zip(_stretches(old, standing), _stretches(new, standing), strict=True):
        if was != now:
            head = _shared(was, now, " \r\n")
            tail = _shared(was[head:][::-1], now[head:][::-1], " \r\n#>-")
            changes.append(Change(at + head, at + len(was) - tail, now[head : len(now) - tail]))
        at += len(was)
    return changes


def _stretches(pieces: list[Piece], standing: set[int]) -> list[str]:
    stretches = [""]
    for key, text in pieces:
        if key in standing:
            stretches += [text, ""]
        else:
            stretches[-1] += text
    return stretches


def _shared(first: str, second: str, marks: str) -> int:
    """How many of these marks the two begin with alike."""
    pairs = enumerate(zip(first, second, strict=False))
    return next(
        (at for at, (one, other) in pairs if one != other or one not in marks),
        min(len(first), len(second)),
    )


def apply(text: str, changes: Sequence[Change]) -> str:
    for start, end, new in reversed(changes):
        text = text[:start] + new + text[end:]
    return text


def as_edits(text: str, changes: Sequence[Change], *, by_block: bool) -> list[dict[str, str]]:
    """Each quotes as little as finds its place. `by_block` makes one edit of a block's changes."""
    merged: list[Change] = []
    for change in changes:
        between = text[merged[-1].end : change.start] if merged else "\n\n"
        is_rewrapping = not (change.text + text[change.start : change.end]).strip()
        if (by_block or is_rewrapping) and not _BLANK_LINE.search(between):
            last = merged.pop()
            change = Change(last.start, change.end, last.text + between + change.text)
        merged.append(change)
    edits, shift = [], 0
    for start, end, new in merged:
        first, last = start, end = start + shift, end + shift
        while not text[first:last].strip() or text.find(text[first:last]) != text.rfind(text[first:last]):
            first = _LAST_WORD.search(text, max(first - 20, 0), first).start()
            last = _FIRST_WORD.match(text, last).end()
        edits.append({"find": text[first:last], "replace": text[first:start] + new + text[end:last]})
        text, shift = text[:start] + new + text[end:], shift + len(new) - (end - start)
    return edits
