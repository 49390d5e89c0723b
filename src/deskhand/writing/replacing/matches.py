"""Where a phrase is in one draft: the matches in its prose, and those that are left, with the reason."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from deskhand.text.characters import CJK_LETTERS
from deskhand.text.markdown.definitions import label_slot, uses_in
from deskhand.text.markdown.finding import is_name, is_part_of_word
from deskhand.text.markdown.nodes import Node, walk
from deskhand.text.markdown.prose import HIDDEN, MARKER, prose_of
from deskhand.text.markdown.source import Source
from deskhand.text.markdown.tree import read_tree
from deskhand.text.passages import Passage, apply_passages, word_pattern
from deskhand.writing.replacing.wording import Replacement

Why = Literal[
    "in longer words",
    "in another letter case",
    "in front matter",
    "in comments",
    "in code or formulas",
    "in addresses, link targets or tags",
    "across emphasis",
]

_MAX_WORD = 60
_MACHINE_READ = re.compile(
    rf"""(?<![\w+.-]) (?: [a-z][\w+.-]{{0,30}}:// | www\. )
        (?: [^\s()\[\]<>"|*`\x7f-\U0010ffff] | [^\W{CJK_LETTERS}] | (?<=[/=\#_-])[{CJK_LETTERS}]++ )++
    | (?a: (?<![\w+.-]) [\w+.-]++ @ [\w.-]++ | (?<![\w/.-]) (?:[\w.-]*+/)++ [\w-]++\.[a-z]{{2,4}}\b )
    | \{{\{{ [^{{}}]{{0,500}}+ \}}\}} | \{{% [^{{}}]{{0,500}}? %\}}""",
    re.VERBOSE,
)
"""Addresses in any script, mailboxes, paths, and the template tags of Hugo and Jekyll."""


class Match(NamedTuple):
    start: int
    end: int
    passages: list[Passage]
    left: Why | None = None


class Matches:
    def __init__(self, text: str, replacement: Replacement) -> None:
        self._text, self._replacement = text, replacement
        self._source = Source(text)
        tree = read_tree(self._source)
        self._nodes = list(walk(tree))
        has_sign = any(map(text.__contains__, ("/", "@", "{", "www.")))  # Far quicker than the pattern.
        hidden = [each.span() for each in _MACHINE_READ.finditer(text)] if has_sign else []
        hidden += [(each.start, each.end) for each in self._nodes if each.kind == "hashtag"]
        hidden += [
            (last.start + width.start(), last.end)
            for each in self._nodes
            if each.kind in ("image", "embed") and each.children
            if (width := re.search(r"(?:^|\|) ?\d+(?:x\d+)?$", (last := each.children[-1]).text))
        ]
        self._prose = prose_of(self._source, tree)
        if hidden:
            prose = list(self._prose)
            for start, end in hidden:
                prose[start:end] = HIDDEN * (end - start)
            self._prose = "".join(prose)
        self._curls = "’" in self._prose and "'" not in self._prose

    def in_prose(self) -> Iterator[Match]:
        """In order. Those in another letter case are among them, as left."""
        replacement, prose, at = self._replacement, self._prose, 0
        while found := replacement.in_any_case.search(prose, at):
            start, end = found.span()
            at = start + 1
            if replacement.whole_words and is_part_of_word(prose, start, end):
                if replacement.pattern.match(prose, start):
                    yield Match(start, end, [], "in longer words")
            elif not replacement.pattern.match(prose, start):
                yield Match(start, end, [], "in another letter case")
            elif any(map(str.isalnum, found[0])) and is_name(prose, start, end):
                yield Match(start, end, [], "in addresses, link targets or tags")
            else:
                at = end
                if (match := self._match(found)).passages or match.left:
                    yield match

    def outside_prose(self) -> Iterator[Match]:
        for found in self._replacement.pattern.finditer(self._text):
            start, end = found.span()
            is_part = is_part_of_word(self._text, start, end)
            if HIDDEN in self._prose[start:end] and not (is_part and self._replacement.whole_words):
                yield Match(start, end, [], self._why_hidden(start))

    def passages(self, matches: Iterable[Match]) -> list[Passage]:
        """In order, and of whole words, since authorship and suggestions go by those."""
        parts = [each for match in matches for each in match.passages]
        groups: list[tuple[int, int, list[Passage]]] = []
        for part in sorted([*parts, *self._kept_labels(parts)], key=lambda each: (each.start, each.end)):
            start, end = self._word_around(part.start)[0], self._word_around(part.end)[1]
            if groups and start <= groups[-1][1]:
                start, _, earlier = groups.pop()
                earlier.append(part)
                groups.append((start, end, earlier))
            else:
                groups.append((start, end, [part]))
        text = self._text
        return [Passage(a, text[a:b], apply_passages(text, found, a, b)) for a, b, found in groups]

    def _match(self, found: re.Match[str]) -> Match:
        passages = []
        for start, end, new in self._replacement.changes(found, curls=self._curls):
            if self._prose[start:end] == new:
                continue
            start = self._escapes.get(start, start)
            old, shown = self._text[start:end], self._prose[start:end]
            marks = any(a in "*_=" and b in f"{MARKER} " for a, b in zip(old, shown, strict=True))
            if marks or (not new and self._prose[start - 1 : start] == MARKER == self._prose[end : end + 1]):
                return Match(*found.span(), [], "across emphasis")
            if "|" in new and _holds(self._cells, start):
                new = re.sub(r"(?<!\\)\|", r"\\|", new)
            passages.append(Passage(start, old, new))
        return Match(*found.span(), passages)

    def _kept_labels(self, parts: list[Passage]) -> Iterator[Passage]:
        """The words of `[Anna]` or `[Anna][]` also name its definition, and so are written out after it."""
        starts = [each.start for each in parts]
        for _, start, end in uses_in(self._source):
            first, last = label_slot(self._text, start, end)
            is_changed = bisect_right(starts, start) < bisect_right(starts, first - 1)
            if is_changed and last - first <= len("[]"):
                yield Passage(first, self._text[first:last], self._text[start:first].removeprefix("!"))

    def _word_around(self, at: int) -> tuple[int, int]:
        """An empty range, if the place is between two words."""
        for word in word_pattern().finditer(self._text, max(at - _MAX_WORD, 0), at + _MAX_WORD):
            if word.end() > at:
                return word.span() if word.start() < at and word[0][0].isalnum() else (at, at)
        return at, at

    def _why_hidden(self, at: int) -> Why:
        if at < len(self._source.front_matter):
            return "in front matter"
        if _holds(self._source.comments, at):
            return "in comments"
        return "in code or formulas" if _holds(self._code, at) else "in addresses, link targets or tags"

    @cached_property
    def _escapes(self) -> dict[int, int]:
        """Where each escape or entity begins, by the place of the character that it stands for."""
        return {each.end - len(each.text): each.start for each in self._nodes if each.kind == "text"}

    @cached_property
    def _cells(self) -> list[tuple[int, int]]:
        return _spans(self._nodes, "cell")

    @cached_property
    def _code(self) -> list[tuple[int, int]]:
        return _spans(self._nodes, "code", "code_block", "formula")


def _spans(nodes: list[Node], *kinds: str) -> list[tuple[int, int]]:
    return sorted((each.start, each.end) for each in nodes if each.kind in kinds)


def _holds(spans: list[tuple[int, int]], at: int) -> bool:
    index = bisect_right(spans, at, key=lambda span: span[0])
    return bool(index) and at < spans[index - 1][1]
