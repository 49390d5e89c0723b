"""What a match becomes: only the words that differ change, in the letter case and quotes that were there."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

from deskhand.text.alignment import Gap, align
from deskhand.text.lineage.sentences import plain
from deskhand.text.markdown.finding import phrase_pattern, units_of
from deskhand.text.markdown.rewriting import Change
from deskhand.text.passages import word_pattern

_QUOTES = "'‘’\"“”"
_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)")


class Replacement:
    def __init__(self, find: str, replace: str, *, whole_words: bool, match_case: bool) -> None:
        self.find = unicodedata.normalize("NFC", find)
        self.whole_words, self.match_case = whole_words, match_case
        self._replace = replace
        # Where marks or spaces are the very subject, no other may pass for them.
        is_about_marks = self.find != replace and plain(self.find) == plain(replace)
        is_literal = is_about_marks or not any(map(str.isalnum, find))
        self.pattern = phrase_pattern(self.find, match_case=match_case, is_literal=is_literal)
        self.in_any_case = phrase_pattern(self.find, is_literal=is_literal)
        self._clue = max(re.findall(r"[A-Za-z0-9]+|[\u4e00-\u9fff]", self.find), key=len, default="").lower()
        self._units = units_of(self.find)
        self._sets_case = self.find.casefold() == replace.casefold()
        old, new = (word_pattern().findall(each) for each in (self.find, replace))
        self._firsts = list(accumulate((len(units_of(word)) for word in old), initial=0))
        """The unit with which each word begins."""
        each_word = [Gap(at, at + 1, at, at + 1) for at, word in enumerate(old) if not word.isspace()]
        self._gaps = each_word if self._sets_case and len(old) == len(new) else align(old, new).gaps

    def may_be_in(self, text: str) -> bool:
        """A quick test, which spares most drafts their parsing."""
        lower = text.lower()
        return self._clue in lower or self._clue in lower.replace("*", "").replace("_", "").replace("=", "")

    def changes(self, found: re.Match[str], *, curls: bool) -> Iterator[Change]:
        """`curls` says that the draft's apostrophes are curly."""
        words, units = word_pattern().findall(self._worded(found, curls)), len(self._units)
        for gap in self._gaps:
            first, last = (min(self._firsts[at], units) for at in (gap.old_start, gap.old_end))
            start = found.start(first + 1) if first < last or not first else found.end(first)
            yield (
                start,
                found.end(last) if first < last else start,
                "".join(words[gap.new_start : gap.new_end]),
            )

    def _worded(self, found: re.Match[str], curls: bool) -> str:
        new, met = self._replace, found.groups()
        if not (self.match_case or self._sets_case):
            new = _in_case_of("".join(met), self.find, new)
        for typed, written in zip(self._units, met, strict=True):
            if typed in _QUOTES and typed != written:
                new = new.replace(typed, written, 1)
        return _APOSTROPHE.sub("’", new) if curls and "’" not in self.find else new


def _in_case_of(met: str, find: str, new: str) -> str:
    """A replacement with capitals of its own, such as iPhone, keeps them unless all around it is capitals."""
    if _case_of(met) == _case_of(find) or (
        _case_of(met) != "upper" and _case_of(new) not in ("lower", _case_of(find))
    ):
        return new
    match _case_of(met):
        case "upper":
            return new.upper()
        case "lower":
            return new.lower()
        case "capital":
            is_each = " " in " ".join(met.split()) and met.istitle()
            words = new.lower().split(" ", -1 if is_each else 0)
            return " ".join(word[:1].upper() + word[1:] for word in words)
    return new


def _case_of(words: str) -> str:
    letters = "".join(each for each in words if each.lower() != each.upper())
    if len(letters) > 1 and letters.isupper():
        return "upper"
    if letters.islower():
        return "lower"
    is_plain = all(word[1:] == word[1:].lower() for word in words.split())
    return "capital" if letters[:1].isupper() and is_plain else "own"
