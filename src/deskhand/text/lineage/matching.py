"""Which sentences of a new text are which of an old one.

First equal ones, then similar ones, each time favouring those whose neighbours match; last, those that
stand in one another's place.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from deskhand.text.alignment import align
from deskhand.text.lineage.sentences import BLANK, Sentence, key_of, plain
from deskhand.text.passages import word_pattern

# The share of words that two sentences have in common.
_ALIKE_ANYWHERE = 0.6
_ALIKE_IN_PLACE = 0.5
_MIN_WORDS_ANYWHERE = 3
_MAX_POSTINGS = 4
_MAX_PAIRS_IN_PLACE = 400
_MAX_REWRITTEN = 3


class SentenceMatch(NamedTuple):
    """Several sentences on a side if one was split, or some were joined."""

    old: range
    new: range
    is_rewrite: bool = False


class Side:
    """Sentences of one text. `None` stands where some are left out, so that no false neighbours arise."""

    def __init__(self, text: str, sentences: Sequence[Sentence | None]) -> None:
        self.text = text
        self.sentences = sentences
        self.partner: dict[int, int] = {}
        self._words: dict[int, list[int]] = {}

    def is_free(self, index: int) -> bool:
        return 0 <= index < len(self.sentences) and index not in self.partner and bool(self.sentences[index])

    def free(self) -> list[int]:
        return [index for index, each in enumerate(self.sentences) if each and index not in self.partner]

    def sentence(self, index: int) -> Sentence:
        found = self.sentences[index]
        assert found
        return found

    def wording(self, index: int) -> str:
        return self.text[slice(*self.sentence(index)[:2])]

    def words(self, index: int) -> list[int]:
        """Hashes that stand for its words, without marks or letter case."""
        if index not in self._words:
            found = word_pattern().findall(plain(self.wording(index)).lower())
            self._words[index] = [hash(word) for word in found if word[0].isalnum()]
        return self._words[index]

    @cached_property
    def keys(self) -> dict[int, str]:
        """Of those that were free when it was first asked."""
        return {index: key_of(self.wording(index)) for index in self.free()}


class Matcher:
    def __init__(self, old: Side, new: Side, known: Iterable[tuple[int, int]] = ()) -> None:
        """`known` are pairs that need no guessing."""
        self.old, self.new = old, new
        self._matches: dict[int, SentenceMatch] = {}
        for pair in known:
            self._pair(*pair)
        self._known = set(self.new.partner)

    def equal(self) -> None:
        old, new = ({at: side.keys[at] for at in side.free()} for side in (self.old, self.new))
        counts = Counter(old.values()), Counter(new.values())
        where = {key: index for index, key in old.items()}
        self._take((where[key], at) for at, key in new.items() if counts[0][key] == 1 == counts[1][key])
        self._spread(self._are_equal, within_blocks=True)
        self._spread(self._are_equal)
        for olds, news in list(self._slots()):
            gaps = align([old[at] for at in olds], [new[at] for at in news]).gaps
            left = {at for gap in gaps for at in olds[gap.old_start : gap.old_end]}
            right = {at for gap in gaps for at in news[gap.new_start : gap.new_end]}
            kept = [at for at in olds if at not in left], [at for at in news if at not in right]
            self._take(zip(*kept, strict=True))
        waiting = defaultdict(list)
        for index in reversed(self.old.free()):
            waiting[old[index]].append(index)
        self._take((waiting[new[at]].pop(), at) for at in self.new.free() if waiting[new[at]])

    def reconsider_doubles(self) -> None:
        """If any was moved, a sentence that is there twice, such as a fence, went with its neighbours."""
        order = [old for _, old in sorted(self.new.partner.items())]
        if order == sorted(order):
            return
        keys = {new: key_of(self.new.wording(new)) for new in self.new.partner}
        counts = Counter(keys.values())
        for new in [each for each in keys if counts[keys[each]] > 1]:
            self.old.keys[self.new.partner[new]] = self.new.keys[new] = keys[new]
            self.part(self._matches.pop(new))
        self.equal()

    def similar(self) -> None:
        if not (self.old.free() and self.new.free()):
            return
        in_place = {pair for olds, news in self._slots() for pair in _near_pairs(olds, news)}
        scored = []
        for pair in in_place | set(self._sharing_phrases()):
            common, share = self._likeness(*pair)
            if pair in in_place and share >= _ALIKE_IN_PLACE:
                scored.append((-share - 0.2, pair))
            elif (share >= _ALIKE_ANYWHERE and common >= _MIN_WORDS_ANYWHERE) or (
                common >= _MIN_WORDS_ANYWHERE + 2 * (pair not in in_place) and self._is_part(*pair)
            ):
                scored.append((-share, pair))
        self._take(pair for _, pair in sorted(scored))
        self._spread(lambda old, new: self._likeness(old, new)[1] >= _ALIKE_IN_PLACE)
        for index in list(self._matches):
            self._absorb_neighbours(index)

    def prefer_company(self) -> None:
        """Of a sentence and its new double, it is the one that has more of its neighbours, changed or not."""
        keys = self.new.keys
        doubles = {keys[at]: at for at in self.new.free() if at in keys}
        for new in [at for at in self.new.partner if keys.get(at) in doubles and at not in self._known]:
            old, double = self.new.partner[new], doubles[keys[new]]
            is_equal = self.old.keys.get(old) == keys[new] and new in self._matches
            if is_equal and self._company(old, double) > self._company(old, new):
                self.part(self._matches.pop(new))
                self._pair(old, double)
                doubles[keys[new]] = new

    def rewritten(self) -> None:
        """A few sentences that stand where a few others stood."""
        for olds, news in list(self._slots()):
            if max(len(olds), len(news)) <= _MAX_REWRITTEN or len(olds) == 1:
                likeliest = sorted(_near_pairs(olds, news), key=lambda pair: -self._likeness(*pair)[1])
                for old, new in likeliest:
                    is_alike = self.old.sentence(old).kind == self.new.sentence(new).kind
                    crosses = any(
                        (at < old) != (self.old.partner.get(at, new) < new)
                        for at in olds
                        if at in self.old.partner
                    )
                    if is_alike and not crosses and self.old.is_free(old) and self.new.is_free(new):
                        self._pair(old, new, is_rewrite=True)
                        self._absorb_neighbours(new)

    def matches(self) -> list[SentenceMatch]:
        """In the new text's order."""
        return [self._matches[index] for index in sorted(self._matches)]

    def part(self, match: SentenceMatch) -> None:
        """Take back a match whose sentences turn out to share no word."""
        for side, indexes in ((self.old, match.old), (self.new, match.new)):
            for index in indexes:
                del side.partner[index]

    def _company(self, old: int, new: int) -> int:
        """A neighbour in the block counts for more than one beyond it."""
        score = 0
        for step in (1, -1):
            if self.new.partner.get(new + step) == old + step:
                later = self.old.sentence(old + (step > 0)), self.new.sentence(new + (step > 0))
                score += 1 if any(each.parted >= BLANK for each in later) else 3
        return score

    def _pair(self, old: int, new: int, *, is_rewrite: bool = False) -> None:
        self.old.partner[old], self.new.partner[new] = new, old
        self._matches[new] = SentenceMatch(range(old, old + 1), range(new, new + 1), is_rewrite)

    def _take(self, pairs: Iterable[tuple[int, int]]) -> None:
        for old, new in pairs:
            if self.old.is_free(old) and self.new.is_free(new):
                self._pair(old, new)

    def _spread(self, fits: Callable[[int, int], bool], *, within_blocks: bool = False) -> None:
        """From each pair to the sentences next to it."""
        for step in (1, -1):
            for new, old in sorted(self.new.partner.items())[::step]:
                old, new = old + step, new + step
                while self.old.is_free(old) and self.new.is_free(new) and fits(old, new):
                    if within_blocks and self.new.sentence(new + (step < 0)).parted >= BLANK:
                        break
                    self._pair(old, new)
                    old, new = old + step, new + step

    def _slots(self) -> Iterator[tuple[range, range]]:
        """Runs of unmatched sentences that follow or precede the same one, or begin the two texts."""
        runs = list(_runs(self.old.free()))
        starting, ending = {run.start: run for run in runs}, {run.stop: run for run in runs}
        for news in _runs(self.new.free()):
            before, after = self._counterpart(news.start - 1), self._counterpart(news.stop)
            olds = (before is not None and starting.get(before + 1)) or (
                after is not None and ending.get(after)
            )
            if olds:
                yield olds, news

    def _counterpart(self, new: int) -> int | None:
        if new < 0 or new == len(self.new.sentences):
            return -1 if new < 0 else len(self.old.sentences)
        return self.new.partner.get(new)

    def _sharing_phrases(self) -> Iterator[tuple[int, int]]:
        """Likely pairs, found without comparing all with all."""
        postings: dict[int, tuple[int, ...]] = {}
        for old in self.old.free():
            for phrase in set(map(hash, pairwise(self.old.words(old)))):
                if len(found := postings.get(phrase, ())) <= _MAX_POSTINGS:
                    postings[phrase] = (*found, old)
        for new in self.new.free():
            hits = filter(None, map(postings.get, map(hash, pairwise(self.new.words(new)))))
            votes = Counter(old for found in hits if len(found) <= _MAX_POSTINGS for old in found)
            yield from ((old, new) for old, _ in votes.most_common(3))

    def _are_equal(self, old: int, new: int) -> bool:
        return self.old.keys[old] == self.new.keys[new]

    def _likeness(self, old: int, new: int) -> tuple[int, float]:
        left, right = self.old.words(old), self.new.words(new)
        common = LCSseq.similarity(left, right)
        return common, 2 * common / max(len(left) + len(right), 1)

    def _is_part(self, old: int, new: int) -> bool:
        """Whether the shorter is a stretch of the longer, as when one is split or much is added to it."""
        shorter, longer = sorted((self.old.words(old), self.new.words(new)), key=len)
        return _in_phrases(shorter, longer) >= 0.7 * len(shorter)

    def _absorb_neighbours(self, index: int) -> None:
        """Take in an unmatched neighbour whose words are those that the match has left over."""
        match = self._matches[index]
        for side, other, name in ((self.new, self.old, "new"), (self.old, self.new, "old")):
            for step in (1, -1):
                own, others = (match.new, match.old) if name == "new" else (match.old, match.new)
                while side.is_free(at := own.stop if step > 0 else own.start - 1) and side.words(at):
                    wider = range(min(own.start, at), max(own.stop, at + 1))
                    words = [_words_of(side, each) for each in (own, wider)]
                    was, now = (LCSseq.similarity(each, _words_of(other, others)) for each in words)
                    shared = _in_phrases(side.words(at), _words_of(other, others))
                    if 2 * min(now - was, shared) <= len(side.words(at)):
                        break
                    own, side.partner[at] = wider, others[-1] if step > 0 else others[0]
                    match = SentenceMatch(others, own) if name == "new" else SentenceMatch(own, others)
        self._matches[index] = match


def _words_of(side: Side, indexes: range) -> list[int]:
    return [word for index in indexes for word in side.words(index)]


def _in_phrases(words: list[int], others: list[int]) -> int:
    """How many of the words the others have too, beside the same word. A lone "the" is there by chance."""
    if len(words) == 1:
        return int(words[0] in others)
    phrases = set(pairwise(others))
    return len({at + side for at, pair in enumerate(pairwise(words)) if pair in phrases for side in (0, 1)})


def _runs(indexes: Sequence[int]) -> Iterator[range]:
    start = 0
    for at, index in enumerate(indexes, 1):
        if at == len(indexes) or indexes[at] != index + 1:
            yield range(indexes[start], index + 1)
            start = at


def _near_pairs(olds: range, news: range) -> Iterable[tuple[int, int]]:
    """All pairs, or for long runs those that are equally far from either end."""
    if len(olds) * len(news) <= _MAX_PAIRS_IN_PLACE:
        return [(old, new) for old in olds for new in news]
    return [*zip(olds, news, strict=False), *zip(olds[::-1], news[::-1], strict=False)]
