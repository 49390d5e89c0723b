"""The passages in which two versions of a text differ, word by word."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from deskhand.text.alignment import Gap, align

Splitter = Callable[[str], list[str]]

# A line takes the blank lines after it along, so that blank lines never pair off with each other.
_LINE = re.compile(r"[^\n]+\s*|\s+")
_LINE_START = re.compile(r"\n(?=\S)")
_SENTENCE = re.compile(r".+?(?:[.!?]\s+|[。！？] *|\n|\Z)", re.DOTALL)


class Passage(NamedTuple):
    """`old`, which begins at `start` in the earlier text, became `new`."""

    start: int
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.start + len(self.old)


class Moved(NamedTuple):
    """`size` characters at `start` of the text `source`, as it was before a change, are now at `at`."""

    at: int
    size: int
    source: str
    start: int
    is_copy: bool = False


def changed_words(old: str, new: str) -> list[Passage]:
    """Within lines that have no equal in the other text."""
    return list(_refine(Passage(0, old, new), (_SENTENCE.findall, word_pattern().findall)))


def changed_passages(
    before: str, after: str, compare: Callable[[str, str], list[Passage]] = changed_words
) -> list[Passage]:
    """The passages that turn `before` into `after`, in order. No word or emoji is split.

    `compare` may be a `changed_words` that remembers its answers.
    """
    passages: list[Passage] = []
    run: list[Passage] = []
    lines = _unpaired(changed_lines(before, after), _LINE.findall, str.rstrip)
    for at, old_lines, new_lines in lines:
        for start, old, new in compare(old_lines, new_lines):
            if run and before[run[-1].end : at + start].strip(" \t"):
                passages.append(_join(before, run))
                run = []
            run.append(Passage(at + start, old, new))
    return [*passages, _join(before, run)] if run else passages


def changed_lines(before: str, after: str) -> Passage:
    """One passage of whole lines, outside which the two are the same."""
    from rapidfuzz.distance import Postfix, Prefix  # Slow to load, and most commands compare no text.

    same = Prefix.similarity(before, after)
    # A line has the white space after it, so the cuts are made where one begins with something else.
    head = before.rfind("\n", 0, len(before[:same].rstrip())) + 1
    tail = Postfix.similarity(before[same:], after[same:])
    following = _LINE_START.search(before, len(before) - tail)
    tail = len(before) - following.end() if following else 0
    return Passage(head, before[head : len(before) - tail], after[head : len(after) - tail])


def refined(passages: Iterable[Passage]) -> list[Passage]:
    """The same change, without the words that a passage only repeats."""
    return [
        part._replace(start=passage.start + part.start)
        for passage in passages
        for part in changed_passages(passage.old, passage.new)
    ]


def apply_passages(text: str, passages: Iterable[Passage], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` with the passages, which must be in order, put in."""
    pieces: list[str] = []
    for at, old, new in passages:
        pieces += text[start:at], new
        start = at + len(old)
    return "".join([*pieces, text[start:end]])


def invert_passages(passages: Iterable[Passage]) -> list[Passage]:
    """The passages that lead back from the later text to the earlier."""
    inverse, shift = [], 0
    for passage in passages:
        inverse.append(Passage(passage.start + shift, passage.new, passage.old))
        shift += len(passage.new) - len(passage.old)
    return inverse


def _join(text: str, run: list[Passage]) -> Passage:
    if len(run) == 1:
        return run[0]
    start, end = run[0].start, run[-1].end
    return Passage(start, text[start:end], apply_passages(text, run, start, end))


def _refine(passage: Passage, splitters: Sequence[Splitter]) -> Iterator[Passage]:
    if splitters:
        for part in _unpaired(passage, splitters[0], str.rstrip if splitters[1:] else str):
            yield from _refine(part, splitters[1:])
    elif passage.old != passage.new:
        yield passage


def _unpaired(passage: Passage, split: Splitter, stem: Callable[[str], str]) -> Iterator[Passage]:
    """The last line or sentence gains white space when another follows it, and its stem must still match."""
    if not (passage.old and passage.new):
        yield passage
        return
    old, new = split(passage.old), split(passage.new)
    offsets = list(accumulate(map(len, old), initial=passage.start))
    for gap, same in _gaps(old, new, stem):
        removed, added = "".join(old[gap.old_start : gap.old_end]), "".join(new[gap.new_start : gap.new_end])
        if removed != added:
            yield Passage(offsets[gap.old_start] + same, removed[same:], added[same:])


def _gaps(old: list[str], new: list[str], stem: Callable[[str], str]) -> Iterator[tuple[Gap, int]]:
    """Where the pieces differ once they are paired by their stems, and the length of a stem at its start."""
    aligned = align(list(map(stem, old)), list(map(stem, new))).gaps
    old_at = new_at = 0
    for gap in (*aligned, Gap(len(old), len(old), len(new), len(new))):
        widened = gap, 0
        is_same = old[old_at : gap.old_start] == new[new_at : gap.new_start]
        for left, right in () if is_same else enumerate(range(new_at, gap.new_start), old_at):
            if old[left] == new[right]:
                continue
            if left + 1 < gap.old_start:
                yield Gap(left, left + 1, right, right + 1), len(stem(old[left]))
            else:
                widened = Gap(left, gap.old_end, right, gap.new_end), len(stem(old[left]))
        yield widened
        old_at, new_at = gap.old_end, gap.new_end


@cache
def word_pattern() -> Any:
    """Finds every word, mark, emoji, Chinese character and run of spaces."""
    import regex  # Slow to load, and most commands compare no text.

    letter = r"[[\p{L}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}]]"
    # "it's" and "1,250.50" are one word each: merging halves of them would make up a word or a number.
    joint = rf"['’](?={letter})|(?<=\d)[.,:](?=\d)"
    return regex.compile(rf"{letter}++(?:{letter}++|\p{{M}}|{joint})*+|[^\S\r\n]++|\X", regex.V1)


def distance(before: str, after: str) -> int:
    """How many characters are cut or added from one text to the other."""
    return sum(len(each.old) + len(each.new) for each in changed_passages(before, after))
