"""Giving text that comes back the wrapping, quotes and line endings that are now around it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from deskhand.text.characters import CJK_LETTERS, FULL_WIDTH, has_cjk
from deskhand.text.lineage.document import Document, Fragment, Splice
from deskhand.text.lineage.gaps import prefix_of
from deskhand.text.lineage.ids import Ids
from deskhand.text.lineage.sentences import REACH, Sentence, is_gap, line_start

_QUOTES = ('"“”', "'‘’")
_ENDING = re.compile(r"\r\n?|\n")
_WRAP = re.compile(r"[ \t]*+(?:\r\n?|\n)[ \t>]*+")
_HAS_BLOCKS = re.compile(r"\n[ \t>]*(?:\r?\n|[-*+] |[0-9]+[.)] )")
_STARTS_A_BLOCK = re.compile(r"(?:[-*+]|[0-9]+[.)]|#+)\s|[>|]|[-=]+$")
# Lines that are all shorter than this were broken on purpose, as in verse.
_MIN_WIDTH = 45
_UNWRAPPED, _BY_SENTENCE = 10**9, 0


class Habits(NamedTuple):
    """How a text was laid out when an edit left it."""

    excerpts: Fragment
    line_length: float
    is_curly: tuple[bool | None, ...]
    endings: tuple[str | None, str | None]
    """Before the edit and after it, if there was only one kind."""

    @classmethod
    def of(cls, before: str, after: str, excerpts: Fragment) -> Habits:
        is_curly = tuple(_is_curly(after, marks) for marks in _QUOTES)
        return cls(excerpts, _line_length(after), is_curly, (sole_ending(before), sole_ending(after)))


def sole_ending(text: str) -> str | None:
    if "\r" not in text:
        return "\n" if "\n" in text else None
    return "\r\n" if text.count("\n") == text.count("\r") == text.count("\r\n") else None


def in_style(document: Document, habits: Habits, revived: Ids) -> Document:
    """Restyles what was spliced in, and only as far as the text around it was restyled since the edit.

    Only the `revived` characters are old. What was moved back has kept up with the rest.
    """
    document = document.spliced(_spaces_between_words(document))
    spans = list(document.spliced_spans())
    quoted = document.spliced(
        each for old, new in spans for each in _requoted(document, habits, revived, old[0], *new)
    )
    wrapped = quoted.spliced(_rewrapped(quoted, habits, spans))
    old, new = habits.endings
    now = sole_ending(document.base.text)
    if old and new and old != new == now:
        return wrapped.spliced(_with_endings(wrapped, old, 0, len(wrapped.text)))
    if not now or (now == "\n" and "\r" not in wrapped.text):
        return wrapped
    return wrapped.spliced(
        each for _, span in wrapped.spliced_spans() for each in _with_endings(wrapped, now, *span)
    )


def quoted_like(document: Document, sentence: Sentence, fragment: Fragment) -> Fragment:
    """Wrapped sentences that join a block, with as many `>` before each line as that block has."""
    indent = _indent(document, document.block_start(sentence))
    wraps = [each for each in _WRAP.finditer(fragment.text) if each[0].count(">") != indent.count(">")]
    if not wraps or _HAS_BLOCKS.search(fragment.text):
        return fragment
    joined = Document(*fragment).spliced(
        Splice(*each.span(), Fragment.filler(f"\n{indent}")) for each in wraps
    )
    return joined.cut(0, len(joined.text))


def _indent(document: Document, first: Sentence) -> str:
    """What stands before the further lines of a block."""
    prefix = prefix_of(document.text[slice(*document.before(first).gap)], first.parted)
    return re.sub(r"[^>\t]", " ", prefix)


def _spaces_between_words(document: Document) -> Iterator[Splice]:
    """No two words are run together."""
    seams = (
        accumulate((size for _, size in document.ids.runs(*span)), initial=span[0])
        for _, span in document.spliced_spans()
    )
    for at in set(chain.from_iterable(seams)):
        pair = document.text[max(at - 1, 0) : at + 1]
        if len(pair) == 2 and pair.isalnum() and not has_cjk(pair):
            yield Splice(at, at, Fragment.filler(" "))


def _with_endings(document: Document, ending: str, start: int, end: int) -> Iterator[Splice]:
    for found in _ENDING.finditer(document.text, start, end):
        if found[0] != ending:
            yield Splice(*found.span(), Fragment.filler(ending))


def _is_curly(text: str, marks: str) -> bool | None:
    """Straight ones prove little, since code keeps them."""
    return marks[2] in text or (False if marks[0] in text else None)


def _requoted(
    document: Document, habits: Habits, revived: Ids, near: int, start: int, end: int
) -> Iterator[Splice]:
    text = document.text
    for marks, was_curly in zip(_QUOTES, habits.is_curly, strict=True):
        found = (each.start() for each in re.compile(f"[{marks}]").finditer(text, start, end))
        places = [at for at in found if revived.find(document.ids.at(at)) is not None]
        is_curly = _new_quotes(document.base, habits, near, marks, was_curly) if places else None
        for at in places if is_curly is not None else ():
            is_code = text.count("`", line_start(text, at), at) % 2 or document.layout.is_verbatim(at)
            if not is_code and is_curly == (text[at] == marks[0]):
                mark = marks[0] if not is_curly else marks[1] if _opens(document, at, marks) else marks[2]
                yield Splice(at, at + 1, Fragment(mark, document.ids.cut(at, at + 1)))


def _opens(document: Document, at: int, marks: str) -> bool:
    text = document.text
    if not has_cjk(text[max(at - 2, 0) : at + 3]):
        return not at or text[at - 1].isspace() or text[at - 1] in "([{—–“‘"
    # With no spaces to go by, every other one does.
    start = _block_span(document, at + 1, at)[0]
    return not sum(text.count(mark, start, at) for mark in marks) % 2


def _new_quotes(base: Document, habits: Habits, near: int, marks: str, was_curly: bool | None) -> bool | None:
    """Whether quotes here have been made curly or straight since. `None` if they are as they were."""
    found = re.compile(f"[{marks}]").finditer(base.text, max(near - REACH, 0), near + REACH)
    for at in sorted((each.start() for each in found), key=lambda at: abs(at - near)):
        if (then := habits.excerpts.ids.find(base.ids.at(at))) is not None:
            is_curly = base.text[at] != marks[0]
            return None if is_curly == (habits.excerpts.text[then] != marks[0]) else is_curly
    is_now = _is_curly(base.text, marks)
    if was_curly is None or is_now is None:
        # With none of this kind to go by, the other kind tells.
        other = 1 - _QUOTES.index(marks)
        was_curly, is_now = habits.is_curly[other], _is_curly(base.text, _QUOTES[other])
    return is_now if was_curly not in (None, is_now) else None


def _line_length(text: str) -> float:
    return len(text) / (text.count("\n") + 1)


def _rewrapped(
    document: Document, habits: Habits, spans: list[tuple[tuple[int, int], tuple[int, int]]]
) -> Iterator[Splice]:
    done = 0
    for old, (start, end) in spans:
        if end < done or not _was_rewrapped(document.base, habits, *old):
            continue
        if (width := _width_at(document.base, old[0])) is None:
            continue
        began_block = all(each.parted for each in document.base.sentences_in(old[1], old[1] + 1))
        for sentence in document.sentences_in(max(start - 1, 0), end + 2):
            # A block that only has a new neighbour stays as it is.
            is_beside = sentence.end <= start or (sentence.start >= end and sentence.parted and began_block)
            if sentence.start >= done and sentence.kind == "prose" and not is_beside:
                first, last = document.block_start(sentence), document.block_end(sentence)
                done = last.end
                if document.text[first.start : last.end] not in document.base.text:
                    yield from _filled(document, first, last, width)


def _was_rewrapped(base: Document, habits: Habits, start: int, end: int) -> bool:
    """By the line breaks of the block itself if it has or had any, else by those near it."""
    for blocks in (1, 2):
        low, high = base.layout.widened(start, end, blocks) if blocks > 1 else _block_span(base, start, end)
        if (
            "\n" not in base.text[low:high].strip()
            and "\n" not in habits.excerpts.text.replace("\n\n", "").strip()
        ):
            continue
        if votes := list(_breaks_changed(base, habits.excerpts, low, high)):
            return any(votes)
    return not 0.75 < _line_length(base.text) / max(habits.line_length, 1) < 1.33


def _block_span(base: Document, start: int, end: int) -> tuple[int, int]:
    found = base.sentences_in(max(start - 1, 0), end + 1)
    return (base.block_start(found[0]).start, base.block_end(found[-1]).end) if found else (start, end)


def _breaks_changed(base: Document, then: Fragment, low: int, high: int) -> Iterator[bool]:
    """For each place where a line is wrapped now or was then, whether that is so only at one of the times."""
    now = base.cut(low, high)
    for one, other in ((now, then), (then, now)):
        for wrap in _WRAP.finditer(one.text):
            start, end = wrap.span()
            if (
                start
                and end < len(one.text)
                and not (one.text[start - 1].isspace() or one.text[end].isspace())
            ):
                left, right = other.ids.find(one.ids.at(start - 1)), other.ids.find(one.ids.at(end))
                if left is not None and right is not None and is_gap(other.text, left + 1, right):
                    yield "\n" not in other.text[left:right]


def _width_at(base: Document, place: int) -> int | None:
    """How the prose near a place is wrapped; `None` if by no rule."""
    text = base.text
    own = _block_span(base, place, place)
    sentences = base.layout.sentences(
        *base.layout.widened(max(place - REACH, 0), min(place + REACH, len(text)), 1)
    )
    starts = [at for at, each in enumerate(sentences) if each.parted or not at]
    blocks = [sentences[first:stop] for first, stop in pairwise([*starts, len(sentences)])]
    lines: list[tuple[int, int, bool]] = []
    longest = own_length = 0
    for block in (each for each in blocks if each[0].kind == "prose"):
        ends, wraps = {each.end for each in block}, list(_WRAP.finditer(text, block[0].start, block[-1].end))
        for wrap in wraps:
            following = _units(text, wrap.end(), block[-1].end)
            length = wrap.start() - line_start(text, wrap.start())
            lines.append((length, next(following)[1] - wrap.end(), wrap.start() in ends))
        if not wraps:
            longest = max(longest, block[-1].end - block[0].start)
            own_length = block[-1].end - block[0].start if block[0].start == own[0] else own_length
    if lines and all(ends_sentence for *_, ends_sentence in lines):
        return _BY_SENTENCE
    if not lines or own_length > 1.5 * max(length for length, *_ in lines):
        return _UNWRAPPED if longest > _MIN_WIDTH else None

    def fitting(width: int) -> int:
        """How many lines are just as full as that width allows."""
        return sum(length <= width <= length + following for length, following, _ in lines)

    width = max({length for length, *_ in lines}, key=lambda each: (fitting(each), each))
    return width if 2 * fitting(width) >= len(lines) else None


def _units(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """What a line is never broken within."""
    wide = f"{CJK_LETTERS}{FULL_WIDTH}" if has_cjk(text[start:end]) else "\0"
    unit = re.compile(rf"(?P<wrap>{_WRAP.pattern})|[{wide}][，。！？；：、”’）]*|[^ \t\r\n{wide}]+")
    return (found.span() for found in unit.finditer(text, start, end) if not found["wrap"])


def _filled(document: Document, first: Sentence, last: Sentence, width: int) -> Iterator[Splice]:
    text = document.text
    lines = text[line_start(text, first.start) : last.end].splitlines()
    if lines[1:] and max(map(len, lines)) < min(_MIN_WIDTH, 0.8 * width) and not has_cjk(lines[0]):
        return
    prefix, wrap = _indent(document, first), _WRAP.search(text, first.start, last.end)
    indent = wrap[0].lstrip(" \t") if wrap else f"\n{prefix}"
    starts = {each.start for each in document.sentences_in(first.start, last.end)}
    units = list(_units(text, first.start, last.end))
    column = len(prefix) + units[0][1] - units[0][0]
    for (_, end), (start, stop) in pairwise(units):
        gap = text[end:start]
        is_broken = bool(_ENDING.search(gap))
        space = gap if not is_broken else "" if has_cjk(text[end - 1]) or has_cjk(text[start]) else " "
        column += len(space) + stop - start
        breaks = start in starts if width == _BY_SENTENCE else column > width
        if breaks := breaks and not _STARTS_A_BLOCK.match(text, start, stop + 1):
            column = len(indent.lstrip("\r\n")) + stop - start
        if breaks != is_broken:
            yield Splice(end, start, Fragment.filler(indent if breaks else space))
