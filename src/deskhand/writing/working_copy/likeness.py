"""Telling which new file is an old one, moved."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, product
from re import findall

from deskhand.writing.paths import stem_of
from deskhand.writing.working_copy.disk import File

_ALIKE = 0.5
_MOST_COMPARED = 40_000
_SAMPLE = 50_000


def pair_off(lost: Sequence[File], found: Sequence[File]) -> Iterator[tuple[File, File]]:
    """Each lost file with the found one that it has most likely become, if any."""
    olds, news = [_Print(file) for file in lost], [_Print(file) for file in found]
    if len(olds) * len(news) <= _MOST_COMPARED:
        pairs = list(product(olds, news))
    else:
        by_clue = {clue: new for new in news for clue in new.clues}
        pairs = [(old, by_clue[clue]) for old in olds for clue in old.clues if clue in by_clue]
    paired: set[_Print] = set()
    for old, new in sorted((pair for pair in pairs if _score(*pair)), key=lambda pair: -_score(*pair)):
        if not paired & {old, new}:
            paired |= {old, new}
            yield old.file, new.file


def resemble(first: str, second: str) -> bool:
    """Whether most of the shorter text is in the longer."""
    return _overlap(_word_pairs(first), _word_pairs(second)) >= _ALIKE


class _Print:
    def __init__(self, file: File) -> None:
        self.file = file
        self.clues = {("inode", file.inode), ("name", stem_of(file.path)), ("digest", file.digest)}

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return _word_pairs(self.file.text)


def _score(old: _Print, new: _Print) -> float:
    """0 for different files. An inode or a name alone proves nothing: both get used again."""
    clues = len(old.clues & new.clues)
    if old.file.digest == new.file.digest:
        return 10 + clues
    if clues:
        return clues + share if (share := _overlap(old.pairs, new.pairs)) >= _ALIKE or clues > 1 else 0
    share = len(old.pairs & new.pairs) / max(len(old.pairs), len(new.pairs), 1)
    return share if share >= _ALIKE else 0


def _overlap(first: set[tuple[str, str]], second: set[tuple[str, str]]) -> float:
    return len(first & second) / max(min(len(first), len(second)), 1)


def _word_pairs(text: str) -> set[tuple[str, str]]:
    """Chinese and Japanese characters count as words."""
    return set(pairwise(["", *findall(r"[^\W\u3040-\u9fff]+|\w", text[:_SAMPLE])]))
