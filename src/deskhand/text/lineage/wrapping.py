"""Wrapping the blocks that an undo changes as their neighbours are, if those have been wrapped anew since."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from deskhand.text.characters import CJK_LETTERS, FULL_WIDTH, has_cjk
from deskhand.text.lineage.document import Fragment, Splice, TrackedText
from deskhand.text.lineage.gaps import prefix_of
from deskhand.text.lineage.sentences import REACH, Sentence, is_gap, line_start

_WRAP = re.compile(r"[ \t]*+(?:\r\n?|\n)[ \t>]*+")
_SOFT_WRAP = re.compile(rf"(?<=\S){_WRAP.pattern}(?=\S)")
_HAS_BLOCKS = re.compile(r"\n[ \t>]*(?:\r?\n|[-*+] |[0-9]+[.)] )")
_STARTS_A_BLOCK = re.compile(r"(?:[-*+]|[0-9]+[.)]|#+)\s|[>|]|[-=]+$")
# Lines that are all shorter than this were broken on purpose, as in verse.
_MIN_WIDTH = 45
_NARROWEST = 30
# Some break Chinese only between words, which have about so many characters at most.
_CJK_WORD = 3
_UNWRAPPED, _BY_SENTENCE = 10**9, 0


class _Line(NamedTuple):
    """One that a block is wrapped after."""

    length: int
    next_word: int
    ends_sentence: bool


def quoted_like(document: TrackedText, splice: Splice) -> Splice:
    """Wrapped words that join a block, with as many `>` before each line as that block has."""
    fragment = splice.fragment
    if "\n" not in fragment.text or _HAS_BLOCKS.search(fragment.text):
        return splice
    around = document.sentences_in(max(splice.start - 1, 0), splice.end + 1)
    if not around or around[0].kind != "prose":
        return splice
    indent = _indent(document, document.block_start(around[0]))
    wraps = [each for each in _WRAP.finditer(fragment.text) if each[0].count(">") != indent.count(">")]
    joined = TrackedText(*fragment).spliced(
        Splice(*each.span(), Fragment.filler(f"\n{indent}")) for each in wraps
    )
    return splice._replace(fragment=joined.cut(0, len(joined.text)))


class Rewrapping:
    def __init__(self, document: TrackedText, earlier: Fragment, then: Fragment) -> None:
        """`earlier` is the text around the edit before it, and `then` as it left it."""
        self._document, self._base = document, document.base
        self._spans = list(document.spliced_spans())
        self._earlier, self._then = TrackedText(*earlier), then
        self._width = cache(lambda block: _width_of(self._base, block))

    def splices(self, *, is_exact: bool) -> Iterator[Splice]:
        """What `is_exact` has been put back among untouched neighbours, and only other breaks overrule it."""
        done = judged = 0
        for old, (start, end) in self._spans:
            if end < done:
                continue
            own = self._base.block_span(old[0] - 1, old[0] + 1)
            is_rewrapped = self._was_rewrapped(*old)
            if is_rewrapped is None and not is_exact:
                is_rewrapped = self._is_elsewhere
            is_due = is_rewrapped or (not is_exact and old[0] >= judged and self._is_kept_filled(own))
            judged = own[1]
            if not is_due or (width := self._width(own)) is None:
                continue
            was = self._base.cut(*own)
            for first, last in self._changed_blocks(old[1], start, end):
                span, is_joined = (first.start, last.end), first.start < start or last.end > end
                if first.start < done:
                    continue
                done = last.end
                if is_joined and _unwrapped(was.text) == _unwrapped(self._document.text[slice(*span)]):
                    yield Splice(*span, was)
                elif is_rewrapped or not _is_filled(self._document, span, width):
                    # Words that join a block that is no verse make none, however short the lines they bring.
                    is_prose = is_joined and not _is_verse(was.text, _MIN_WIDTH)
                    yield from _filled(
                        self._document, first, last, width, 0 if is_prose else min(width, self._width_then)
                    )

    def _changed_blocks(self, old_end: int, start: int, end: int) -> Iterator[tuple[Sentence, Sentence]]:
        """Not one that only has a new neighbour, nor one that was only moved."""
        document, base, done = self._document, self._base, 0
        began_block = all(each.parted for each in base.sentences_in(old_end, old_end + 1))
        for each in document.sentences_in(max(start - 1, 0), end + 2):
            is_beside = each.end <= start or (each.start >= end and each.parted and began_block)
            if each.start >= done and each.kind == "prose" and not is_beside:
                first, last = document.block_start(each), document.block_end(each)
                done, was = last.end, base.ids.find(document.ids.at(first.start))
                if was is None or not base.text.startswith(document.text[first.start : done], was):
                    yield first, last

    def _was_rewrapped(self, start: int, end: int) -> bool | None:
        """By the line breaks of the block itself, else by most of those near it. `None` if there are none."""
        places, changed = self._breaks
        own, near = (
            changed[bisect_left(places, low) : bisect_left(places, high)]
            for low, high in (self._base.block_span(start - 1, end + 1), (start - REACH, end + REACH))
        )
        # A single one may have fallen in the same place by chance.
        if any(own) or own[1:]:
            return any(own)
        return 2 * sum(near) > len(near) if near else None

    def _is_kept_filled(self, own: tuple[int, int]) -> bool:
        """Whether a block is filled to the width, and was before the edit, whose breaks suit other words."""
        base, earlier = self._base, self._earlier
        if not (self._had_wraps or _SOFT_WRAP.search(base.text, *own)):
            return False
        spans = {earlier.block_span(each.start, each.end) for each in earlier.weights(base.ids.cut(*own))}
        blocks = [(base, own), *((earlier, span) for span in spans)]
        width = (
            self._width(own) if any(_SOFT_WRAP.search(each.text, *span) for each, span in blocks) else None
        )
        return width is not None and all(_is_filled(*each, width) for each in blocks)

    @cached_property
    def _had_wraps(self) -> bool:
        return bool(_SOFT_WRAP.search(self._earlier.text))

    @cached_property
    def _width_then(self) -> int:
        text = self._then.text
        lengths = (each.start() - line_start(text, each.start()) for each in _SOFT_WRAP.finditer(text))
        return max(lengths, default=_UNWRAPPED)

    @cached_property
    def _is_elsewhere(self) -> bool:
        """Whether most of what stood around the edit is not in this text."""
        return 2 * len(self._then.ids.without(self._base.ids)) > len(self._then.ids)

    @cached_property
    def _breaks(self) -> tuple[list[int], list[bool]]:
        """The places where a line is wrapped now or was then, and whether that is so at one time only."""
        now, then = Fragment(self._base.text, self._base.ids), self._then
        found = {there: not is_broken for _, there, is_broken in _wraps(then, now, 0, len(then.text))}
        read = 0
        for (start, end), _ in self._spans:
            low, read = max(start - REACH, read), end + REACH
            found.update((here, not is_broken) for here, _, is_broken in _wraps(now, then, low, read))
        places = sorted(each for each in found if _runs_on(self._base, each))
        return places, [found[each] for each in places]


def _unwrapped(text: str) -> str:
    return _WRAP.sub("" if has_cjk(text) else " ", text)


def _runs_on(document: TrackedText, place: int) -> bool:
    """Whether prose goes on after a character. Lines of code, rows and items end where they must."""
    return any(
        each.kind == "prose" and (each.end > place + 1 or not document.after(each).parted)
        for each in document.sentences_in(place, place + 1)
    )


def _wraps(one: Fragment, other: Fragment, low: int, high: int) -> Iterator[tuple[int, int, bool]]:
    """Each wrap between two words that are neighbours in both texts: where, and whether the other has it."""
    for wrap in _SOFT_WRAP.finditer(one.text, low, high):
        left, right = other.ids.find(one.ids.at(wrap.start() - 1)), other.ids.find(one.ids.at(wrap.end()))
        if left is not None and right is not None and is_gap(other.text, left + 1, right):
            yield wrap.start() - 1, left, "\n" in other.text[left:right]


def _width_of(document: TrackedText, own: tuple[int, int]) -> int | None:
    """How the prose around a block is wrapped; `None` if by no rule."""
    text = document.text
    sentences = document.sentences_in(max(own[0] - REACH, 0), min(own[0] + REACH, len(text)))
    starts = [at for at, each in enumerate(sentences) if each.parted]
    lines: list[_Line] = []
    unwrapped: dict[int, int] = {}
    last_lines: set[int] = set()
    for block in (sentences[first:stop] for first, stop in pairwise([*starts, len(sentences)])):
        start, end = block[0].start, block[-1].end
        if wrapped := _lines(text, block):
            lines += wrapped
            last_lines.add(end - line_start(text, end))
        elif block[0].kind == "prose":
            unwrapped[start] = end - start
    if all(each.ends_sentence for each in lines):
        if lines[1:]:
            return _BY_SENTENCE
        lines = []
    if not lines or unwrapped.get(own[0], 0) > 1.5 * max(each.length for each in lines):
        return _UNWRAPPED if max(unwrapped.values(), default=0) > _MIN_WIDTH else None

    def fitting(width: int) -> int:
        """How many lines are just as full as that width allows."""
        return sum(each.length <= width <= each.length + each.next_word for each in lines)

    width = max({each.length for each in lines} | last_lines, key=lambda each: (fitting(each), each))
    is_verse = width < _NARROWEST and not has_cjk(text[slice(*own)])
    return width if 2 * fitting(width) >= len(lines) and not is_verse else None


def _wraps_in(text: str, block: Sequence[Sentence]) -> Iterable[re.Match[str]]:
    return _WRAP.finditer(text, block[0].start, block[-1].end) if block[0].kind == "prose" else ()


def _lines(text: str, block: Sequence[Sentence]) -> list[_Line]:
    lines, end, ends = [], block[-1].end, {each.end for each in block}
    for wrap in _wraps_in(text, block):
        start, stop = next(_units(text, wrap.end(), min(end, wrap.end() + _MIN_WIDTH)))
        word = _CJK_WORD if has_cjk(text[start]) else stop - start
        lines.append(_Line(wrap.start() - line_start(text, wrap.start()), word, wrap.start() in ends))
    return lines


def _is_filled(document: TrackedText, span: tuple[int, int], width: int) -> bool:
    """The true width may be a little more than the lines around it show."""
    if not (block := document.sentences_in(*span)):
        return False
    if width == _BY_SENTENCE:
        return [each.start() for each in _wraps_in(document.text, block)] == [each.end for each in block[:-1]]
    lines = _lines(document.text, block)
    longest = max([span[1] - line_start(document.text, span[1]), *(each.length for each in lines)])
    return longest < 1.1 * width and all(width <= each.length + each.next_word for each in lines)


def _is_verse(block: str, width: float) -> bool:
    lines = block.splitlines()
    return len(lines) > 1 and max(map(len, lines)) < width and not has_cjk(lines[0])


def _filled(
    document: TrackedText, first: Sentence, last: Sentence, width: int, narrowest: int
) -> Iterator[Splice]:
    text = document.text
    if _is_verse(text[line_start(text, first.start) : last.end], min(_MIN_WIDTH, 0.8 * narrowest)):
        return
    prefix, wrap = _indent(document, first), _WRAP.search(text, first.start, last.end)
    indent = wrap[0].lstrip(" \t") if wrap else ("\r\n" if "\r\n" in text else "\n") + prefix
    starts = {each.start for each in document.sentences_in(first.start, last.end)}
    units = list(_units(text, first.start, last.end))
    column = len(prefix) + units[0][1] - units[0][0]
    for (_, end), (start, stop) in pairwise(units):
        gap = text[end:start]
        is_broken = "\n" in gap or "\r" in gap
        space = gap if not is_broken else "" if has_cjk(text[end - 1]) or has_cjk(text[start]) else " "
        column += len(space) + stop - start
        breaks = start in starts if width == _BY_SENTENCE else column > width
        if breaks := breaks and not _STARTS_A_BLOCK.match(text, start, stop + 1):
            column = len(indent.lstrip("\r\n")) + stop - start
        if breaks != is_broken:
            yield Splice(end, start, Fragment.filler(indent if breaks else space))


def _units(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """What a line is never broken within."""
    unit = _unit_pattern(has_cjk(text[start:end]))
    return (found.span() for found in unit.finditer(text, start, end) if not found["wrap"])


@cache
def _unit_pattern(is_cjk: bool) -> re.Pattern[str]:
    wide = f"{CJK_LETTERS}{FULL_WIDTH}" if is_cjk else "\0"
    return re.compile(rf"(?P<wrap>{_WRAP.pattern})|[{wide}][，。！？；：、”’）]*|[^ \t\r\n{wide}]+")


def _indent(document: TrackedText, first: Sentence) -> str:
    """What stands before the further lines of a block."""
    prefix = prefix_of(document.text[slice(*document.before(first).gap)], first.parted)
    return re.sub(r"[^>\t]", " ", prefix)
