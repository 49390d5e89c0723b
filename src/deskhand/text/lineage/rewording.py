"""Taking back an edit's changes within a sentence, word by word."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from deskhand.text.alignment import Gap, align
from deskhand.text.characters import has_cjk, with_line_feeds
from deskhand.text.lineage.document import NOTHING, Fragment, Name, Splice
from deskhand.text.lineage.parts import Part, SentenceRange, new_of, old_of
from deskhand.text.lineage.sentences import Word, is_gap, words_in
from deskhand.text.lineage.text_set import FoundSentence, TextSet

# So few words between two changes are part of one new phrase, though the old one had them too.
_MAX_BRIDGE = 2
# After changes in no place, one, two or more, this share of a sentence's words is only its frame.
_FRAME = (0, 0.2, 0.4, 0.6)

Splices = list[tuple[Name, Splice]]


class _Words:
    """The words of one side of an edit."""

    def __init__(self, stretch: SentenceRange) -> None:
        self._whole = stretch.excerpt.fragment
        self.words = stretch.words()
        self.ids = [self._whole.ids.at(word.start) for word in self.words]

    def phrase(self, first: int, stop: int) -> Fragment:
        return self._whole.cut(self.words[first].start, self.words[stop - 1].end) if first < stop else NOTHING

    def gap(self, index: int) -> Fragment:
        """That before a word. There is none at either end."""
        is_inside = 0 < index < len(self.words)
        return self._whole.cut(self.words[index - 1].end, self.words[index].start) if is_inside else NOTHING

    def text(self, index: int) -> str:
        return self._whole.text[self.words[index].start : self.words[index].end]

    def gap_text(self, index: int) -> str:
        return self._whole.text[self.words[index - 1].end : self.words[index].start]


class _Present(NamedTuple):
    """A word as it is now."""

    spot: FoundSentence
    word: Word


def present_ids(texts: TextSet, spots: list[FoundSentence]) -> list[int]:
    return [texts.documents[each.spot.name].ids.at(each.word.start) for each in _present(texts, spots)]


def word_ids(stretch: SentenceRange) -> list[int]:
    return _Words(stretch).ids


def _present(texts: TextSet, spots: list[FoundSentence]) -> list[_Present]:
    return [
        _Present(spot, word)
        for spot in spots
        for word in words_in(texts.documents[spot.name].text, spot.sentence.start, spot.sentence.end)
    ]


class Rewording:
    """One reworded part, and the sentences in which its words now are."""

    def __init__(self, texts: TextSet, part: Part, *, keeps_both: bool) -> None:
        """With `keeps_both`, words return even where others have been written since, and follow those."""
        self._texts = texts
        self._keeps_both = keeps_both
        self._old, self._new = _Words(old_of(part)), _Words(new_of(part))
        self._gaps = align(self._old.ids, self._new.ids).gaps
        self.hunks = _bridged(self._gaps)
        self.spots = texts.spots(part.ids)
        self._now = _present(texts, self.spots)
        self._ids = [texts.documents[each.spot.name].ids.at(each.word.start) for each in self._now]
        self._index = {identity: at for at, identity in enumerate(self._ids)}

    @property
    def is_as_before(self) -> bool:
        return bool(self.hunks) and self._ids == self._old.ids

    def splices(self) -> Splices | None:
        """`None` if someone has since changed the edit's words."""
        if self.hunks and self._ids != self._new.ids and self._is_rewrite():
            return None
        found = list(self._restyled())
        for hunk in self.hunks:
            is_cut = hunk.new_start == hunk.new_end
            if (splice := self._put_back(hunk) if is_cut else self._swapped(hunk)) is None:
                return None
            found.append(splice)
        return found

    def _is_rewrite(self) -> bool:
        """Whether the edit wrote another sentence, so that no later word in it belongs in the old one."""
        old, new = (
            {identity for identity, word in zip(side.ids, side.words, strict=True) if word.key[0].isalnum()}
            for side in (self._old, self._new)
        )
        return len(old & new) <= _FRAME[min(len(self._gaps), len(_FRAME) - 1)] * min(len(old), len(new))

    def _swapped(self, hunk: Gap) -> tuple[Name, Splice] | None:
        wanted = self._new.ids[hunk.new_start : hunk.new_end]
        first = self._index.get(wanted[0], -1)
        stop = first + len(wanted)
        if (
            first < 0
            or self._ids[first:stop] != wanted
            or not all(map(self._follows, range(first + 1, stop)))
        ):
            return None
        if self._splits_a_word(hunk):
            return None
        name, start, end = (
            self._now[first].spot.name,
            self._now[first].word.start,
            self._now[stop - 1].word.end,
        )
        left, right = self._gap(first), self._gap(stop)
        phrase = self._old.phrase(hunk.old_start, hunk.old_end)
        if phrase.text:
            gaps = [
                _regapped(left, self._old.gap(hunk.old_start), self._new.gap(hunk.new_start)),
                _regapped(right, self._old.gap(hunk.old_end), self._new.gap(hunk.new_end)),
            ]
            phrase = Fragment.joined(gaps[0], phrase, gaps[1])
        elif left and right:
            phrase = self._closed_up(hunk, first, stop, left, right)
        start, end = start - len(left.text if left else ""), end + len(right.text if right else "")
        return name, Splice(start, end, phrase)

    def _closed_up(self, hunk: Gap, first: int, stop: int, left: Fragment, right: Fragment) -> Fragment:
        for index, gap in ((stop, right), (first, left)):
            if self._now[index].spot != self._now[index - 1].spot and "\n" in gap.text:
                return gap  # The person has broken the paragraph here.
        return self._old.gap(hunk.old_start) if 0 < hunk.old_start < len(self._old.ids) else right

    def _put_back(self, hunk: Gap) -> tuple[Name, Splice] | None:
        ids, at = self._new.ids, hunk.new_start
        left = self._index.get(ids[at - 1]) if at else None
        right = self._index.get(ids[at]) if at < len(ids) else None
        if (index := self._place_between(left, right, at)) is None or self._splits_a_word(hunk):
            return None
        if self._is_typed_again(hunk, index):
            return None
        phrase, gap = self._old.phrase(hunk.old_start, hunk.old_end), self._gap(index)
        before, after = self._old.gap(hunk.old_start), self._old.gap(hunk.old_end)
        is_after = right is None
        name = self._now[index - is_after].spot.name
        if gap is None:
            place = self._now[index - 1].word.end if is_after else self._now[index].word.start
            whole = Fragment.joined(before, phrase) if is_after else Fragment.joined(phrase, after)
            return name, Splice(place, place, whole)
        if self._now[index].spot != self._now[index - 1].spot and not _same(gap, self._new.gap(at)):
            after = gap
        start = self._now[index - 1].word.end
        return name, Splice(start, start + len(gap.text), Fragment.joined(before, phrase, after))

    def _is_typed_again(self, hunk: Gap, index: int) -> bool:
        old, now = [word.key for word in self._old.words], [each.word.key for each in self._now]
        cut = old[hunk.old_start : hunk.old_end]
        is_beside = cut in (now[max(index - len(cut), 0) : index], now[index : index + len(cut)])
        was = sum(word.key == cut[0] for word in self._new.words)
        return is_beside and now.count(cut[0]) > was

    def _place_between(self, left: int | None, right: int | None, at: int) -> int | None:
        """The index of the word before which cut words return, given those of their neighbours."""
        if left is not None and right is not None:
            is_clear = right == left + 1 and self._follows(right)
            return right if is_clear or (self._keeps_both and left < right) else None
        if right is not None:
            return right if at or self._keeps_both or not self._follows(right) else None
        if left is None:
            return len(self._now) if self._keeps_both and self._now and at == len(self._new.ids) else None
        if at < len(self._new.ids) or not self._follows(left + 1):
            return left + 1
        return len(self._now) if self._keeps_both else None

    def _splits_a_word(self, hunk: Gap) -> bool:
        """One Chinese character is often half a word, whose other half may have been changed since."""
        if min(hunk.new_end - hunk.new_start, hunk.old_end - hunk.old_start) > 1:
            return False
        own = self._new.words[hunk.new_start : hunk.new_end] or self._old.words[hunk.old_start : hunk.old_end]
        beside = (at for at in (hunk.new_start - 1, hunk.new_end) if 0 <= at < len(self._new.ids))
        lost = (self._new.words[at] for at in beside if self._new.ids[at] not in self._index)
        return (
            len(own) == 1
            and has_cjk(own[0].key)
            and any(has_cjk(each.key) and each.key.isalpha() for each in lost)
        )

    def _restyled(self) -> Iterator[tuple[Name, Splice]]:
        """Quotes and white space that the edit changed, where they are still as it left them."""
        ends = Gap(0, 0, 0, 0), Gap(len(self._old.ids), 0, len(self._new.ids), 0)
        for last, following in pairwise([ends[0], *self.hunks, ends[1]]):
            for new, old in enumerate(range(last.old_end, following.old_start), last.new_end):
                if (at := self._index.get(self._new.ids[new])) is None:
                    continue
                (name, _), word = self._now[at]
                text = self._texts.documents[name].text
                if self._old.text(old) != self._new.text(new) == text[word.start : word.end]:
                    yield name, Splice(word.start, word.end, self._old.phrase(old, old + 1))
                if old > last.old_end and self._old.gap_text(old) != self._new.gap_text(new):
                    gap = self._gap(at) if self._ids[at - 1] == self._new.ids[new - 1] else None
                    if gap and _same(gap, self._new.gap(new)):
                        yield name, Splice(word.start - len(gap.text), word.start, self._old.gap(old))

    def _follows(self, index: int) -> bool:
        """Whether a word comes straight after the one that is listed before it."""
        if not 0 < index < len(self._now):
            return False
        (one, first), (other, second) = self._now[index - 1 : index + 1]
        text = self._texts.documents[one.name].text
        return one == other or (one.name == other.name and is_gap(text, first.end, second.start))

    def _gap(self, index: int) -> Fragment | None:
        if not self._follows(index):
            return None
        document = self._texts.documents[self._now[index].spot.name]
        return document.cut(self._now[index - 1].word.end, self._now[index].word.start)


def _same(one: Fragment, other: Fragment) -> bool:
    return with_line_feeds(one.text) == with_line_feeds(other.text)


def _regapped(now: Fragment | None, old: Fragment, new: Fragment) -> Fragment:
    """The gap beside words that return: the old one, unless someone has since made another of it."""
    if now is None or old is NOTHING:
        return now or NOTHING
    return old if _same(now, new) or (bool(new.text) != bool(old.text) and now.text.count("\n") < 2) else now


def _bridged(gaps: list[Gap]) -> list[Gap]:
    joined: list[Gap] = []
    for gap in gaps:
        is_near = joined and gap.old_start - joined[-1].old_end <= _MAX_BRIDGE
        if is_near and not (_is_one_word(gap) and _is_one_word(joined[-1])):
            joined[-1] = joined[-1]._replace(old_end=gap.old_end, new_end=gap.new_end)
        else:
            joined.append(gap)
    return joined


def _is_one_word(gap: Gap) -> bool:
    return gap.old_end - gap.old_start == 1 == gap.new_end - gap.new_start
