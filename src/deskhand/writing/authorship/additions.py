"""Telling the writer's new sentences from their changes to the ones that were there."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

from deskhand.text.alignment import align
from deskhand.text.passages import Passage
from deskhand.writing.authorship.spans import Span, sentences_in, words_in
from deskhand.writing.matching import line_end

_NOT_LETTERS = re.compile(r"[\W_]+")


def additions(before: str, after: str, is_own: Callable[[Span], bool]) -> list[Passage]:
    """The passages that take the writer's new sentences out of `after` again, each leaving white space.

    `is_own` says whether the writer was the first to write a stretch of `after`.
    """
    old, new = (sentences_in(text, Span(0, len(text))) for text in (before, after))
    added: set[Span] = set()
    for gap in align([each.of(before) for each in old], [each.of(after) for each in new]).gaps:
        was, now = old[gap.old_start : gap.old_end], new[gap.new_start : gap.new_end]
        added.update(filter(is_own, _new_sentences(before, was, after, now)))
    cuts = []
    for is_added, group in groupby(range(len(new)), key=lambda index: new[index] in added):
        if is_added:
            indexes = list(group)
            cuts.append(_cut(before, after, new, indexes[0], indexes[-1]))
    return cuts


def _new_sentences(before: str, was: Sequence[Span], after: str, now: Sequence[Span]) -> list[Span]:
    """Those that take less than half their words from the old ones, and stand in for none that went."""
    old, new = [_words(before, each) for each in was], [_words(after, each) for each in now]
    is_new = _mostly_unmatched(new, old)
    is_gone = _mostly_unmatched(old, [words for words, flag in zip(new, is_new, strict=True) if not flag])
    fresh = _by_line(after, [each for each, flag in zip(now, is_new, strict=True) if flag])
    gone = _by_line(before, [each for each, flag in zip(was, is_gone, strict=True) if flag])
    # For each paragraph that lost sentences, one that gained some is its rewriting: the nearest in length.
    usual = sum(map(_length, gone)) / max(len(gone), 1)
    fresh.sort(key=lambda line: abs(_length(line) - usual))
    return [sentence for line in fresh[len(gone) :] for sentence in line]


def _words(text: str, sentence: Span) -> list[str]:
    return [_NOT_LETTERS.sub("", word[0]).casefold() for word in words_in(text, sentence)]


def _mostly_unmatched(sentences: Sequence[list[str]], others: Sequence[list[str]]) -> list[bool]:
    owners = [index for index, words in enumerate(sentences) for _ in words]
    left, right = ([word for words in side for word in words] for side in (sentences, others))
    unmatched = {at for gap in align(left, right).gaps for at in range(gap.old_start, gap.old_end)}
    # Of two sentences that begin with "The", the alignment may give the word to the wrong one.
    pairs = set(pairwise(right))
    unmatched -= {at + side for at, pair in enumerate(pairwise(left)) if pair in pairs for side in (0, 1)}
    counts = Counter(owners[at] for at in unmatched)
    return [counts[index] * 2 > len(words) for index, words in enumerate(sentences)]


def _by_line(text: str, sentences: Sequence[Span]) -> list[list[Span]]:
    lines: list[list[Span]] = []
    for sentence in sentences:
        if not lines or line_end(text, lines[-1][-1].end, sentence.start) < sentence.start:
            lines.append([])
        lines[-1].append(sentence)
    return lines


def _length(sentences: Sequence[Span]) -> int:
    return sum(each.end - each.start for each in sentences)


def _cut(before: str, after: str, sentences: Sequence[Span], first: int, last: int) -> Passage:
    """Leaves the white space that most likely stood there, so that making room is not taken for a change."""
    is_first, is_last = first == 0, last == len(sentences) - 1
    start = 0 if is_first else sentences[first - 1].end
    end = len(after) if is_last else sentences[last + 1].start
    if is_first:
        seam = before[: len(before) - len(before.lstrip())]
    elif is_last:
        seam = before[len(before.rstrip()) :]
    else:
        sides = after[start : sentences[first].start], after[sentences[last].end : end]
        joint = after[sentences[first - 1].start : start], after[end : sentences[last + 1].end]
        seam = next((side for side in sides if side.join(joint) in before), max(sides, key=len))
    return Passage(start, after[start:end], seam)
