"""The tokens under which a text is indexed, and those by which a search finds and ranks it.

A word is indexed with all of its endings, so a search for tokens that begin with `arde` finds `garden`.
Chinese and Japanese have no spaces, so there each pair of characters is a word. A token with a `·` tells
how good a match is. One with a `¦` has the letters on either side of a space, which rule out most texts for
a phrase. All texts here have been through `search_key`.
"""

import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from deskhand.text.caches import text_cache
from deskhand.text.characters import CJK_LETTERS

UNINDEXED = "···"
"""The token of a text that is not indexed whole, so that every search must read it."""
BROKEN_OFF = "··¦"
"""The token of a part that ends within a sentence, so that a phrase may run on into the next."""
LEVELS = (1, 2, 4, 8, 16)
"""How often a word occurs, as far as the index tells."""

_LEVEL_MARKS = [f"·{level}" for level in range(len(LEVELS) + 1)]
_MAX_TOKEN_LENGTH = 16
_MAX_INDEXED_LENGTH = 1_000_000
_MIN_PART_LENGTH, _MAX_PART_LENGTH = 2_000, 12_000
_SENTENCE_END = re.compile("[.。]")
_MAX_LOOKUPS, _MAX_JOINTS = 8, 6
_JOINT = re.compile(r" (?<=([^\W_]{2}) )(?=([^\W_]{2}))")
_TO_SPACES = bytes(
    byte if byte > 0x7F or chr(byte) in string.ascii_lowercase + string.digits else 0x20
    for byte in range(256)
)
_RUN = f"([{CJK_LETTERS}]+)|[^\x80-\xbf\u2000-\u206f\u3000-\u303f{CJK_LETTERS}]+"  # Compiled at first use.


class Lookups(NamedTuple):
    groups: list[list[str]]
    """For each, a text that holds the terms has one part with a token that begins with each of the group.
    If there are several in the group, it may have a part that is `BROKEN_OFF` instead."""
    unsure: list[str]
    """The terms that such a text may yet lack."""


@dataclass
class Part:
    """A record is indexed in parts, so that an edit or a new name changes few of its tokens."""

    text: str | None
    """`None` stands for all that is not indexed."""
    names: Sequence[str] = ()
    is_broken_off: bool = False

    @property
    def digest(self) -> str:
        whole = "\n".join([*self.names, self.text or UNINDEXED, BROKEN_OFF * self.is_broken_off])
        return blake2b(whole.encode(), digest_size=8).hexdigest()

    @cached_property
    def tokens(self) -> str:
        """Each once, with spaces between them."""
        if self.text is None:
            return UNINDEXED
        counts = _count_words(self.text)
        are_short = max(map(len, counts), default=0) <= 2 * _MAX_TOKEN_LENGTH
        found = _name_tokens(self.names)
        found.update(chain.from_iterable(map(_endings_of_short_word if are_short else _endings, counts)))
        found.update(map(word_token, counts, counts.values()))
        found.update(_joints(self.text), [BROKEN_OFF] * self.is_broken_off)
        return " ".join(found)

    def ranking_tokens(self, words: Sequence[str]) -> str:
        """Those of `tokens` that tell how well it matches these words, and perhaps others."""
        beginnings = [word[:_MAX_TOKEN_LENGTH] for word in words]
        is_named = not words or any(each in name for name in self.names for each in beginnings)
        found = _name_tokens(self.names) if is_named else set()
        if self.text and any(map(self.text.__contains__, beginnings)):
            are_whole = max(map(len, words)) < _MAX_TOKEN_LENGTH
            counts = Counter(filter(set(words).__contains__ if are_whole else None, _words(self.text)))
            found.update(map(word_token, counts, counts.values()))
        return " ".join(found)


def parts_of(text: str) -> Iterator[Part]:
    start = 0
    while start < len(text):
        if (end := _end_of_part(text, start)) is None or start > _MAX_INDEXED_LENGTH:
            yield Part(None)
            return
        yield Part(text[start:end], is_broken_off=end < len(text) and not _SENTENCE_END.match(text, end - 1))
        start = end


def lookups_for(terms: Sequence[str]) -> Lookups:
    """The longest pieces of the terms are the rarest, and are looked up."""
    pieces = {term: set(_pieces(term)) for term in terms}
    ordered = sorted(set().union(*pieces.values()), key=lambda piece: (-_size(piece), piece))
    usable = [each for each in ordered if _size(each) > 2] or [each for each in ordered if _size(each) == 2]
    chosen = usable[:_MAX_LOOKUPS]
    groups: list[list[str]] = []
    for term, own in pieces.items():
        found = [each for each in chosen if each in own]
        if found and not _SENTENCE_END.search(term):
            groups.append([*found, *_joints(term)[:_MAX_JOINTS]])
        else:
            groups += ([each] for each in found)
    return Lookups(groups, [term for term in terms if term not in chosen or "·" in term])


def ranked_words(terms: Sequence[str]) -> list[str]:
    words: list[str] = []
    for term in terms:
        found = _words(term, is_open_ended=True)
        words += [each for each in found if _size(each) > 3] or found  # A phrase's short words tell little.
    return sorted(dict.fromkeys(words), key=len, reverse=True)[:_MAX_LOOKUPS]


def word_token(word: str, count: int) -> str:
    """Of a text that has this whole word so often. Counts between two `LEVELS` share the lower's token."""
    return word[:_MAX_TOKEN_LENGTH] + _LEVEL_MARKS[count.bit_length() if count < LEVELS[-1] else -1]


def in_name_token(word: str, *, is_whole: bool) -> str:
    """For a part of a word, it is only how the token begins."""
    return f"·{word[:_MAX_TOKEN_LENGTH]}{'·' * is_whole}"


def name_token(name: str) -> str:
    return f"··{crc32(' '.join(_words(name)).encode()):x}"


def _joints(text: str) -> list[str]:
    return [f"¦{before}{after}" for before, after in dict.fromkeys(_JOINT.findall(text))]


def _name_tokens(names: Sequence[str]) -> set[str]:
    words = {word for name in names for word in _words(name)}
    endings = {in_name_token(each, is_whole=False) for word in words for each in _endings(word)}
    return {*map(name_token, names), *(in_name_token(word, is_whole=True) for word in words), *endings}


def _end_of_part(text: str, start: int) -> int | None:
    """The words before a sentence's end decide whether a part ends there, so later parts outlast an edit."""
    if len(text) <= start + 2 * _MIN_PART_LENGTH:
        return len(text)
    limit = start + _MAX_PART_LENGTH
    for found in _SENTENCE_END.finditer(text, start + _MIN_PART_LENGTH, limit):
        if crc32(text[found.start() - 20 : found.start()].encode()) % 16 == 0:
            return found.end()
    if len(text) <= limit:
        return len(text)
    end = max(text.rfind(mark, start + _MIN_PART_LENGTH, limit) for mark in " ,./。")
    return end + 1 if end > 0 else None


def _pieces(term: str) -> Iterator[str]:
    """Between a phrase's first word and its last, the words are whole."""
    words = _words(term, is_open_ended=True)
    for at, word in enumerate(words):
        is_whole = 0 < at < len(words) - 1 and term.isascii()
        # Within so short a word, a phrase's end would be in most texts.
        if is_whole or len(words) == 1 or _size(word) > 3 or max(map(_size, words)) <= 3:
            yield word[:_MAX_TOKEN_LENGTH] + "·" * is_whole


def _endings(word: str) -> tuple[str, ...]:
    """One byte alone is never looked up."""
    starts = range(1, len(word) - word[-1].isascii())
    return tuple([word[start : start + _MAX_TOKEN_LENGTH] for start in starts])


_endings_of_short_word = text_cache(maxsize=16_384)(_endings)


def _size(piece: str) -> int:
    return len(piece.encode())


def _runs(text: str) -> list[str]:
    return text.encode().translate(_TO_SPACES).decode().split()


def _count_words(text: str) -> Counter[str]:
    counts = Counter(_runs(text))
    if text.isascii():
        return counts
    mixed = [(run, counts.pop(run)) for run in list(counts) if not run.isascii()]
    counts.update(word for run, count in mixed for word in [*_words_of_run(run)] * count)
    return counts


def _words(text: str, *, is_open_ended: bool = False) -> list[str]:
    if text.isascii():
        return _runs(text)
    words: list[str] = []
    for run in _runs(text):
        words += [run] if run.isascii() else _words_of_run(run, is_open_ended=is_open_ended)
    return words


def _words_of_run(run: str, *, is_open_ended: bool = False) -> Iterator[str]:
    """The last Chinese character is a word too, so that any one begins a token. In a search it may not be."""
    for found in re.finditer(_RUN, run):
        if letters := found[1]:
            yield from map(str.__add__, letters, letters[1:])
            yield from () if is_open_ended and letters[1:] else letters[-1]
        else:
            yield found[0]
