"""The part of a text in which a rule could find something. Only that is parsed, and only that can change."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from deskhand.text.markdown.parser import Span
from deskhand.text.markdown.rewriting import Rewrite
from deskhand.text.markdown.source import PreparedText
from deskhand.text.markdown.verbatim import places_of
from deskhand.text.tidying.sections import HEADING_LINE, Sections
from deskhand.text.tidying.structure import FOREIGN

_NO_LEVEL = 7
_COMMENTS = (("%%", "%%"), ("<!--", "-->"))
_MAX_REFERRALS = 3
"""A section that is read for a definition may itself use another."""
_BRACKETED = re.compile(r"\[([^\[\]]*+)\]")
_NOT_IN_KEY = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())


class Excerpt(NamedTuple):
    text: str
    origins: list[int]
    """The index of each of its lines in the whole text."""
    places: list[tuple[int, int, int]]
    """Of each stretch in the whole text: its start, its end, and the index of its first line."""

    def put_back(self, whole: str, changed: str, origins: list[int]) -> str:
        """The whole text with a changed excerpt, whose lines have these origins, in place of this one."""
        *ended, last = changed.split("\n")
        lines = [*(f"{line}\n" for line in ended), last]
        firsts = [bisect_left(origins, line) for _, _, line in self.places]
        stretches = ("".join(lines[first:stop]) for first, stop in pairwise([*firsts, len(lines)]))
        return Rewrite(
            whole, [(*place[:2], new) for place, new in zip(self.places, stretches, strict=True)]
        ).text


def excerpt_of(text: str) -> Excerpt:
    """Whole lines of a text that has LF endings and no front matter."""
    whole = PreparedText(text, may_have_front_matter=False)
    spans = _worth_reading(whole.body)
    places = [
        (start and whole.end_in_text(start), whole.end_in_text(end) if end < len(whole.body) else len(text))
        for start, end in spans
    ]
    excerpt = "".join([text[start:end] for start, end in places])
    # What is a comment or a formula may depend on any other part of the text.
    body = "".join([whole.body[start:end] for start, end in spans])
    if excerpt not in ("", text) and PreparedText(excerpt, may_have_front_matter=False).body != body:
        excerpt, places = text, [(0, len(text))]
    lines, stretches = list[int](), []
    line = passed = 0
    for start, end in places:
        first = line + text.count("\n", passed, start)
        line, passed = first + text.count("\n", start, end), end
        lines += range(first, line)
        stretches.append((start, end, first))
    return Excerpt(excerpt, [*lines, line], stretches)


def _worth_reading(body: str) -> list[Span]:
    sections = Sections(body)
    # Where a heading may be gained, lost or hidden, with the least level that it could have.
    unsure = sections.odd_headings()
    needed = {*sections.with_drift(), *unsure}
    changing = {index: level for index in needed if (level := sections.least_level_changed(index))}
    unsure |= {index: min(level, unsure.get(index, _NO_LEVEL)) for index, level in changing.items()}
    if changing:
        # A title must be the first of them, and no other may follow.
        needed |= sections.up_to_first_words()
        needed.update(islice((index for index, level in sections.levels.items() if level == 1), 1))
    for opening, closing in FOREIGN:
        if found := _with_either(sections, body, opening, closing):
            needed |= found
            unsure |= dict.fromkeys(range(min(found), max(found) + 1), 1)
    if not needed and not list(_headings_to_judge(sections.levels, needed, unsure)):
        return []
    if "$" in body:  # Once prices are told from formulas, marks that were in code may make a comment.
        needed.update(*(_with_either(sections, body, *marks) for marks in _COMMENTS))
    needed.add(sections.holding(len(body) - 1))  # A fence that a repair left open would run on to the end.
    defining = _definitions(sections, body)
    for _ in range(_MAX_REFERRALS):
        spans = _spans(sections, body, needed, unsure)
        read = "".join([body[start:end] for start, end in spans]) if defining else ""
        keys = set(map(_key, _BRACKETED.findall(read)))
        if not (used := {index for key, index in defining if key in keys} - needed):
            return spans
        needed |= used
    return _spans(sections, body, needed | {index for _, index in defining}, unsure)


def _spans(sections: Sections, body: str, needed: set[int], unsure: dict[int, int]) -> list[Span]:
    """The needed sections, and the headings that go with them."""
    spans: list[Span] = []
    for index in sorted({*needed, *_headings_to_judge(sections.levels, needed, unsure)}):
        start = sections.starts[index]
        line = index not in needed and HEADING_LINE.match(body, start)
        end = line.end() + 1 if line and body.startswith("\n", line.end()) else sections.end_of(index)
        spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))
    return spans


def _definitions(sections: Sections, body: str) -> list[tuple[bytes, int]]:
    """The key and the section of each that there may be. They serve the whole text."""
    return [
        (_key(body[start:end].rpartition("[")[2].partition("]")[0]), sections.holding(end))
        for start, end in pairwise([0, *places_of("]:", body)])
    ]


def _key(label: str) -> bytes:
    """Labels that the parser takes for the same have the same, and no repair changes it."""
    return label.casefold().encode().translate(None, _NOT_IN_KEY)


def _with_either(sections: Sections, body: str, opening: str, closing: str) -> set[int]:
    found = set(map(sections.holding, places_of(opening, body)))
    return found and found.union(map(sections.holding, places_of(closing, body)))


def _headings_to_judge(levels: dict[int, int], needed: set[int], unsure: dict[int, int]) -> Iterator[int]:
    """Those that could move, with all that they and the needed headings are under."""
    parents: list[int] = []
    moving_under = _NO_LEVEL

    def is_settled(level: int) -> bool:
        """Whether its parents are sure, and skip no level on the way to it."""
        is_in_step = not parents or levels[parents[0]] + len(parents) == level
        return is_in_step and unsure.keys().isdisjoint(parents)

    for index in sorted({*levels, *needed, *unsure}):
        is_judged = moving_under < _NO_LEVEL or (index in needed and index in levels)
        if index in unsure:
            yield from parents
        if level := levels.get(index):
            while parents and levels[parents[-1]] >= level:
                parents.pop()
            if level <= moving_under or (level == moving_under + 1 and is_settled(level)):
                is_skip = bool(parents) and level > levels[parents[-1]] + 1
                moving_under, is_judged = level if is_skip else _NO_LEVEL, is_judged or is_skip
            parents.append(index)
        if index in unsure:
            moving_under, is_judged = min(moving_under, unsure[index]), True
        if is_judged:
            yield from parents
