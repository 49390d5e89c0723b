"""Looking for many phrases in one long text."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from deskhand.text.caches import text_cache
from deskhand.text.markdown.finding import is_part_of_word, phrase_pattern
from deskhand.text.markdown.parser import Span
from deskhand.text.markdown.prose import HIDDEN, MARKER

_HIDDEN_RUN = re.compile(f"{HIDDEN}{HIDDEN}*")  # A plain first character is found more quickly.


class ProseSearch:
    """A pattern is slow and a substring quick, so a pattern is tried only where one of its words stands."""

    def __init__(self, prose: str) -> None:
        self.prose = prose
        self._stretches = list(_stretches(prose))
        self._folded = _folded(HIDDEN.join(prose[start:end] for start, end in self._stretches))
        self._folded_starts = list(
            accumulate([len(each) + 1 for each in self._folded.split(HIDDEN)], initial=0)
        )

    def stretches_with(self, words: Iterable[str]) -> list[Span]:
        """Those between two `HIDDEN` that may hold one of the words, in any letter case. In order."""
        found = {index for word in words for index in self._holding(_folded(word))}
        return [self._stretches[index] for index in sorted(found)]

    def whole_word_places(self, phrase: str) -> Iterator[Span]:
        """In any letter case."""
        pattern, (longest, rough) = phrase_pattern(phrase), _rough_forms(phrase)
        for at, end in map(self._stretches.__getitem__, self._holding(longest, rough)):
            while found := pattern.search(self.prose, at, end):
                is_part = is_part_of_word(self.prose, *found.span())
                at = found.start() + 1 if is_part else found.end()
                if not is_part:
                    yield found.span()

    def _holding(self, word: str, rough: re.Pattern[str] | None = None) -> Iterator[int]:
        """The indexes of the stretches with a folded word, in which the pattern is found too."""
        starts, at = self._folded_starts, self._folded.find(word)
        while at >= 0:
            following = bisect_right(starts, at)
            if not rough or rough.search(self._folded, starts[following - 1], starts[following]):
                yield following - 1
            at = self._folded.find(word, starts[following])


@text_cache(maxsize=4_096)
def _rough_forms(phrase: str) -> tuple[str, re.Pattern[str]]:
    """Folded: its longest word, and a pattern for all its words in turn, which is quick for heeding case."""
    words = re.split(r"\W+", _folded(phrase))
    return max(words, key=len), re.compile(r"\W*+".join(filter(None, words)))


def _folded(text: str) -> str:
    """The same for all that `phrase_pattern` takes for one word. Patterns take Turkish's two i's for an i."""
    bare = text.replace(MARKER, "").replace("\n", "").replace("İ", "i").replace("ı", "i")
    return unicodedata.normalize("NFD", bare.casefold()).replace("i\u0307", "i")


def _stretches(prose: str) -> Iterator[Span]:
    """At least one, though it be empty. Most of the prose is hidden if only a few blocks were read."""
    start = 0
    for hidden in _HIDDEN_RUN.finditer(prose):
        yield start, hidden.start()
        start = hidden.end()
    yield start, len(prose)
