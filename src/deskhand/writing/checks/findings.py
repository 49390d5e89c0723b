"""A fault in its place, and the edit that mends it."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from deskhand.text.characters import with_line_feeds
from deskhand.text.passages import Passage, apply_passages
from deskhand.text.short_forms import clip
from deskhand.toolkit import Model
from deskhand.writing.editing.matching import real_spans

Kind = Literal[
    "length",
    "banned_phrase",
    "spelling",
    "punctuation",
    "placeholder",
    "missing_image",
    "missing_caption",
    "broken_link",
    "orphan_footnote",
]

MAX_OF_A_KIND = 50
KEEP = "%%keep%%"
"""After words that only look like a placeholder. It is a comment, so no reader gets it."""
HOW_TO_KEEP = f"If it is meant as written, put {KEEP} straight after it."
_MAX_PASSAGE_LENGTH = 200
_USUAL_CONTEXT_LENGTH, _MAX_CONTEXT_LENGTH = 32, 2_000


class Fault(NamedTuple):
    kind: Kind
    start: int
    end: int
    message: str
    rule: str | None = None
    replacement: str | None = None


class Fix(Model):
    """An edit, as edit_draft takes it."""

    find: str
    replace: str


class Finding(Model):
    kind: Kind
    line: int
    start: int | None
    """With `end`, where the passage is in the draft's text, in code points."""
    end: int | None
    passage: str | None
    message: str
    rule: str | None
    """The id of the profile's rule."""
    fix: Fix | None


def as_findings(written: str, faults: Iterable[Fault]) -> tuple[list[Finding], int]:
    """In the text's order, and how many more there are. Many of one kind crowd out none of another.

    The faults are placed in the text with LF line endings.
    """
    text = with_line_feeds(written)
    seen: Counter[Kind] = Counter()
    shown = []
    for fault in sorted(faults, key=lambda fault: fault.start):
        seen[fault.kind] += 1
        if seen[fault.kind] <= MAX_OF_A_KIND:
            shown.append(fault)
    fixes = _fixes(text, shown)
    passages = [text[fault.start : fault.end].rstrip() for fault in shown]
    spans = [(fault.start, fault.start + len(each)) for fault, each in zip(shown, passages, strict=True)]
    edges = pairwise([0, *(fault.start for fault in shown)])
    lines = accumulate(text.count("\n", *each) for each in edges)
    findings = [
        Finding(
            kind=fault.kind,
            line=above + 1,
            start=start if passage else None,
            end=end if passage else None,
            passage=clip(passage, _MAX_PASSAGE_LENGTH) or None,
            message=fault.message,
            rule=fault.rule,
            fix=fixes.get(fault),
        )
        for fault, passage, above, (start, end) in zip(
            shown, passages, lines, real_spans(written, spans), strict=True
        )
    ]
    return findings, seen.total() - len(shown)


def _fixes(text: str, faults: list[Fault]) -> dict[Fault, Fix]:
    """Each works alone or with all the others. Faults that need the same words share the first one's fix."""
    groups: list[tuple[int, int, list[Fault]]] = []
    reached, near = 0, cache(partial(_surroundings, text))
    for fault in faults:
        if fault.replacement is None or fault.start < reached:
            continue
        if not (span := _unique_span(text, fault, near(text[fault.start : fault.end]))):
            continue
        (start, end), members, reached = span, [fault], fault.end
        while groups and (groups[-1][1] > members[0].start or groups[-1][2][-1].end > start):
            first, last, earlier = groups.pop()
            start, end, members = min(first, start), max(last, end), earlier + members
        groups.append((start, end, members))
    fixes = {}
    for start, end, members in groups:
        changes = [Passage(f.start - start, text[f.start : f.end], f.replacement or "") for f in members]
        fixes[members[0]] = Fix(find=text[start:end], replace=apply_passages(text[start:end], changes))
    return fixes


def _unique_span(text: str, fault: Fault, surroundings: str) -> tuple[int, int] | None:
    """The passage with enough around it to occur only once, as an edit needs."""
    reach = 0
    while reach <= _MAX_CONTEXT_LENGTH:
        searched = surroundings if reach <= _USUAL_CONTEXT_LENGTH else text
        for before, after in dict.fromkeys([(0, reach), (reach, 0), (reach, reach)]):
            start, end = max(0, fault.start - before), min(len(text), fault.end + after)
            if searched.find(text[start:end], searched.find(text[start:end]) + 1) < 0:
                return start, end
        reach = reach * 2 or 4
    return None


def _surroundings(text: str, passage: str) -> str:
    """The text without what is far from wherever the passage occurs. Most faults are made several times."""
    kept: list[str] = []
    start, end, at = 0, 0, text.find(passage)
    while at >= 0:
        if at - _USUAL_CONTEXT_LENGTH > end:
            kept.append(text[start:end])
            start = at - _USUAL_CONTEXT_LENGTH
        end, at = at + len(passage) + _USUAL_CONTEXT_LENGTH, text.find(passage, at + 1)
    return "\0".join([*kept, text[start:end]])
