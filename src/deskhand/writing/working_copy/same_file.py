"""Telling which new file is an old one, moved, by the lineage of its text."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from deskhand.text.caches import text_cache
from deskhand.writing.paths import stem_of
from deskhand.writing.working_copy.disk.files import File

if TYPE_CHECKING:
    from deskhand.text.lineage.sentences import Sentence
    from deskhand.text.lineage.survival import Survival

_ALIKE = 0.5
_LOST_TO_KEPT_IN_PLACE = 4
_MAX_CANDIDATES = 3
_MAX_LOOKED_UP = 20
_MAX_LOST_IN_A_SERIES = 0.03
_COUNTER = re.compile(
    r"(?i)\d+|\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b|(?<=[周期])[一二三四五六日天]"
)

IsElsewhere = Callable[[File, str], bool]
"""Whether a draft other than this file's has a sentence too."""


def pair_off(
    lost: Sequence[File], found: Sequence[File], is_elsewhere: IsElsewhere
) -> Iterator[tuple[File, File]]:
    """Each lost file with the found one that it has most likely become, if any."""
    olds, news = dict.fromkeys(lost), dict.fromkeys(found)
    # Most are unchanged, and then no text needs reading.
    for signs, score in ((_digest, _clues_shared), (_signs, lambda old, new: _score(old, new, is_elsewhere))):
        scored = [(score(*pair), *pair) for pair in _candidates(list(olds), list(news), signs)]
        for value, old, new in sorted(scored, key=lambda each: -each[0]):
            if value and old in olds and new in news:
                del olds[old], news[new]
                yield old, new


def resemble(first: str, second: str) -> bool:
    """Whether most of the shorter text is in the longer."""
    return _survival(first, second).of_shorter >= _ALIKE


def may_be_another(old: File, new: File, is_elsewhere: Callable[[str], bool]) -> bool:
    """Whether a file may have taken the name of an earlier one, perhaps afresh from the same template.

    It may if half of what was written there has gone, or four fifths where the file was written in place.
    """
    if not old.text.strip() or old.text in new.text:
        return False
    ratio = _LOST_TO_KEPT_IN_PLACE if new.inode == old.inode else 1
    if len(new.text) * (ratio + 1) < len(old.text):  # Of long texts, `survival` compares only the beginnings.
        return True
    found = _survival(old.text, new.text)
    lost = sum(len(text) for text, _ in found.lost)
    return _outweighs_own_wording(lost / ratio, found, is_elsewhere)


@text_cache(maxsize=1)
def _survival(before: str, after: str) -> Survival:
    from deskhand.text.lineage.survival import survival  # Slow to load, and seldom needed.

    return survival(before, after)


def _candidates(
    olds: Sequence[File], news: Sequence[File], signs: Callable[[File], set[Hashable]]
) -> Iterator[tuple[File, File]]:
    """For each lost file, those that share the most signs with it. A sign that many have says little."""
    having = defaultdict(list)
    for new in news if olds else ():
        for sign in signs(new):
            having[sign].append(new)
    for at, old in enumerate(olds if having else ()):
        votes: Counter[File] = Counter()
        for alike in (having.get(sign, []) for sign in signs(old)):
            # Among many, each looks at a few others, so that equal files still pair off one to one.
            votes.update(alike[(at + step) % len(alike)] for step in range(min(len(alike), _MAX_CANDIDATES)))
        yield from ((old, new) for new, _ in votes.most_common(_MAX_CANDIDATES))


def _digest(file: File) -> set[Hashable]:
    return {file.digest, *((file.digest, clue) for clue in _clues(file))}


def _signs(file: File) -> set[Hashable]:
    from deskhand.text.lineage.recognising import clues
    from deskhand.text.lineage.sentences import Layout, key_in

    keys = [key_in(file.text, each) for each in Layout(file.text[:10_000]).sentences()]
    return {*_clues(file), *keys, *(clue for key in keys for clue in clues(key))}


def _clues(file: File) -> set[Hashable]:
    return {("inode", file.inode), ("name", stem_of(file.path))}


def _clues_shared(old: File, new: File) -> float:
    return 1 + len(_clues(old) & _clues(new))


def _score(old: File, new: File, is_elsewhere: IsElsewhere) -> float:
    """0 for different files. An inode or a name alone proves nothing: both get used again."""
    clues, found = len(_clues(old) & _clues(new)), _survival(old.text, new.text)
    share = found.of_shorter if clues else found.of_longer
    is_same = clues > 1 or (share >= _ALIKE and not _is_sibling(old, new, found, is_elsewhere))
    return clues + share if is_same else 0


def _is_sibling(old: File, new: File, found: Survival, is_elsewhere: IsElsewhere) -> bool:
    """Whether the two only come from one template: the form is there, and what was filled in is not."""
    if not found.lost:
        return False
    names = stem_of(old.path), stem_of(new.path)
    lost, kept = (sum(len(text) for text, _ in each) for each in (found.lost, found.kept))
    if names[0] != names[1] and _COUNTER.sub("#", names[0]) == _COUNTER.sub("#", names[1]):
        return lost > _MAX_LOST_IN_A_SERIES * kept
    lost = sum(len(text) for text, sentence in found.lost if _is_filled_in(text, sentence))
    return _outweighs_own_wording(lost, found, partial(is_elsewhere, old))


def _outweighs_own_wording(lost: float, found: Survival, is_elsewhere: Callable[[str], bool]) -> bool:
    """Whether so many characters are more than those that were kept, leaving out a template's."""
    own = sorted(
        (text for text, sentence in found.kept if _is_filled_in(text, sentence)), key=len, reverse=True
    )
    kept = sum(map(len, own[_MAX_LOOKED_UP:]))
    for text in own[:_MAX_LOOKED_UP]:
        kept += 0 if kept >= lost or is_elsewhere(text) else len(text)
    return kept < lost


def _is_filled_in(text: str, sentence: Sentence) -> bool:
    """Headings, prompts and boxes to tick are what a template is made of."""
    return sentence.kind == "prose" and not (text.endswith(tuple("?:？：")) or text.startswith("[ ]"))
