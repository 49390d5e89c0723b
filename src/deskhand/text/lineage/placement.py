"""Finding the place for text that comes back: beside its old neighbours, wherever those now are."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from deskhand.text.lineage.document import Fragment, Splice, TrackedText
from deskhand.text.lineage.gaps import prefix_of, prefix_start
from deskhand.text.lineage.ids import Ids, origin_of
from deskhand.text.lineage.parts import ChangedRegion, Excerpt, Part, SentenceRange, new_of, old_of
from deskhand.text.lineage.sentences import BLANK, EDGE, LINE, SOFT, Sentence, line_start
from deskhand.text.lineage.text_set import FoundSentence, TextSet
from deskhand.text.lineage.wrapping import quoted_like
from deskhand.text.markdown.front_matter import split_front_matter

MAX_NEIGHBOURS = 50
"""How many sentences on either side are looked for."""


class Anchor(NamedTuple):
    spot: FoundSentence
    is_after: bool
    """Whether the text goes after this sentence, or before it."""


class OldPlace:
    """Where some sentences stood before an edit: in one block, or as whole blocks."""

    def __init__(self, region: ChangedRegion, first: int, stop: int) -> None:
        self.name = region.name
        self.markers: Fragment | None = None
        """What takes the place of those that stood before its first block."""
        self._region = region
        self._excerpt = excerpt = region.old
        self._first, self._stop = first, stop
        slot = slot_of(region, first)
        self._lefts = region.staying[max(slot - MAX_NEIGHBOURS, 0) : slot]
        self._rights = [
            part for part in region.staying[slot : slot + MAX_NEIGHBOURS] if old_of(part).first >= stop
        ]
        # Sentences that stood between may be gone for good. The firmest gap among them then parts the two.
        low = old_of(self._lefts[-1]).stop if self._lefts else 0
        high = old_of(self._rights[0]).first if self._rights else len(excerpt.sentences)
        self._left_gap = max(range(first, low - 1, -1), key=excerpt.parted)
        self._right_gap = max(range(stop, high + 1), key=excerpt.parted)
        self._left, self._right = excerpt.parted(self._left_gap), excerpt.parted(self._right_gap)

    def anchor(self, texts: TextSet, *, at_any_cost: bool) -> Anchor | None:
        """With `at_any_cost`, a more distant neighbour will do."""
        found = self._anchors(texts)
        if at_any_cost:
            farther = [
                *((part, True) for part in self._lefts[::-1]),
                *((part, False) for part in self._rights),
            ]
            found = chain(found, (self._beside_block(texts, [part], side) for part, side in farther))
        return next(filter(None, found), None)

    def _anchors(self, texts: TextSet) -> Iterator[Anchor | None]:
        """Best first."""
        if self._is_front_matter and self.name in texts.documents:
            yield from (
                Anchor(FoundSentence(self.name, each), False) for each in _opening(texts.documents[self.name])
            )
        sides = [(self._lefts[::-1], True, self._left), (self._rights, False, self._right)]
        is_joined = _was_joined(self._region, self._first)
        if is_joined or SOFT in (self._left, self._right):
            near = [
                (block_of(parts, LINE, is_left=side), side)
                for parts, side, gap in sides
                if is_joined or not gap
            ]
            for which in (slice(1), slice(1, None)):
                yield from (_sentence(texts, part, side) for parts, side in near for part in parts[which])
            return
        # The neighbour that it was closer to comes first: an item's is the next item, not the text above.
        sides.sort(key=lambda each: (each[2], each[2] == LINE and _is_fence(each[0])))
        # An item or a row that has gone leaves the rest of its list or table.
        blocks = [
            (block_of(parts, gap, is_left=side), side) for parts, side, _ in sides for gap in (LINE, BLANK)
        ]
        remnants = []
        for block, side in blocks:
            if self._is_remnant(texts, block):
                remnants.append((block, side))
            else:
                yield self._beside_block(texts, block, side)
        yield from (self._beside_block(texts, *each) for each in remnants)

    def _is_remnant(self, texts: TextSet, block: Sequence[Part]) -> bool:
        """Whether a block is gone, but for a small part that stands in another."""
        ids = Ids.joined(part.ids for part in block)
        return 3 * texts.weights(ids).total() < len(ids) and not texts.weights(
            texts.heirs(ids, self._region.change), by_words=True
        )

    @property
    def had_neighbours(self) -> bool:
        return bool(self._region.staying)

    def is_filled(self, texts: TextSet, home: list[FoundSentence]) -> bool:
        """Whether these sentences stand here already."""
        if not (anchor := self.anchor(texts, at_any_cost=False)):
            return False
        document = texts.documents[anchor.spot.name]
        beside, _, parted = (document.after if anchor.is_after else document.before)(anchor.spot.sentence)
        is_cut_off = parted and not (self._left if anchor.is_after else self._right)
        return beside is not None and FoundSentence(anchor.spot.name, beside) in home and not is_cut_off

    def set_apart(self) -> None:
        """What returns is a block of its own, since the one that it stood in is gone."""
        self._left, self._right = self._left or EDGE, self._right or EDGE

    def splice(self, document: TrackedText, anchor: Anchor, body: Fragment) -> Splice:
        sentence, excerpt = anchor.spot.sentence, self._excerpt
        parted = self._left if anchor.is_after else self._right
        is_in_block = (
            parted == SOFT and not (document.after if anchor.is_after else document.before)(sentence).parted
        )
        gap = excerpt.gap(self._left_gap if anchor.is_after else self._right_gap)
        can_join = sentence.kind == "prose" and not (
            anchor.is_after and has_lost_its_end(excerpt, self._first, document, sentence.end)
        )
        if parted == SOFT and (is_in_block or can_join or self._kind != "prose"):
            place = sentence.end if anchor.is_after else sentence.start
            whole = Fragment.joined(*((gap, body) if anchor.is_after else (body, gap)))
            return quoted_like(document, Splice(place, place, whole))
        if parted in (SOFT, EDGE):
            gap = Fragment.filler("\n\n")
        prefix = excerpt.gap(self._left_gap)
        body = Fragment.joined(
            self.markers or prefix.cut(prefix_start(prefix.text, excerpt.parted(self._left_gap))), body
        )
        if self._right == LINE:  # Spaces at the end of a line are a hard break.
            body = Fragment.joined(body, _spaces(excerpt.gap(self._stop)))
        spaces = len(_spaces(document.cut(*document.after(sentence).gap)).text)
        is_hard = anchor.is_after and parted == LINE and not spaces
        gap = gap.cut(0 if is_hard else len(_spaces(gap).text), prefix_start(gap.text, BLANK))
        if anchor.is_after:
            place = sentence.end + (spaces if document.after(sentence).parted else 0)
            return Splice(place, place, Fragment.joined(gap, body))
        place = line_start(document.text, sentence.start)
        return Splice(place, place, Fragment.joined(body, gap))

    def past_returned(self, document: TrackedText, anchor: Anchor, first_id: int, returned: Ids) -> Anchor:
        """Text that was written between the anchor and this, and has come back first, stays between them."""
        sentence = anchor.spot.sentence
        while anchor.is_after and (beside := document.after(sentence)).sentence:
            low, own = document.ids.at(sentence.end - 1), document.ids.at(beside.sentence.start)
            is_between = low < own < first_id and origin_of(low)[:2] == origin_of(first_id)[:2]
            if not is_between or beside.parted > self._left or returned.find(own) is None:
                break
            sentence = beside.sentence
            if document.after(sentence).parted >= min(self._left, BLANK):
                anchor = Anchor(FoundSentence(anchor.spot.name, sentence), True)
        return anchor

    def at_the_end(self, document: TrackedText, body: Fragment) -> Splice:
        if (
            last := document.layout.around(len(document.text), len(document.text))[0]
            or document.layout.sentences()
        ):
            self._left = self._left or EDGE
            return self.splice(document, Anchor(FoundSentence((), last[-1]), True), body)
        return Splice(
            0, len(document.text), Fragment.joined(self._excerpt.gap(0), body, self._excerpt.gap(self._stop))
        )

    @property
    def _is_front_matter(self) -> bool:
        excerpt = self._excerpt
        if self._first or not excerpt.opens:
            return False
        return bool(
            split_front_matter(excerpt.fragment.text[: excerpt.gap_span(self._stop)[1]])[0].strip("\ufeff")
        )

    @property
    def _kind(self) -> str:
        return self._excerpt.sentences[self._first].kind

    def _beside_block(self, texts: TextSet, parts: Sequence[Part], is_after: bool) -> Anchor | None:
        """A block is where most of it is, and takes in the blocks that were split from it."""
        ids = Ids.joined(part.ids for part in parts)
        heirs = texts.heirs(ids, self._region.change)
        likeliest = ids.without(ids.without(heirs)), heirs, ids
        weights = next(
            filter(None, (texts.weights(each, by_words=True) for each in likeliest)), Counter[FoundSentence]()
        )
        blocks: Counter[FoundSentence] = Counter()
        for (name, sentence), weight in weights.items():
            blocks[FoundSentence(name, texts.documents[name].block_start(sentence))] += weight
        if not blocks:
            return None
        name, first = blocks.most_common(1)[0][0]
        document = texts.documents[name]
        if not is_after:
            while (previous := document.before(first).sentence) and (
                FoundSentence(name, document.block_start(previous)) in blocks
                or self._belongs_after(document, previous, first)
            ):
                first = document.block_start(previous)
            return Anchor(FoundSentence(name, first), False)
        last = document.block_end(first)
        while (following := document.after(last).sentence) and (
            FoundSentence(name, following) in blocks or self._belongs_before(document, following, ids)
        ):
            last = document.block_end(following)
        return Anchor(FoundSentence(name, last), True)

    def _belongs_after(self, document: TrackedText, previous: Sentence, first: Sentence) -> bool:
        """What returns breaks into no list or table in which its neighbour has ceased to be the first."""
        ids = document.ids.cut(previous.start, previous.end)
        is_own = previous.kind == "heading" or any(part.ids.overlaps(ids) for part in self._lefts)
        return not is_own and first.parted < min(self._left, self._right, BLANK)

    def _belongs_before(self, document: TrackedText, following: Sentence, block: Ids) -> bool:
        """What returns breaks into no list, table or section that has grown meanwhile, nor its neighbour."""
        ids = document.ids.cut(following.start, following.end)
        if following.kind == "heading" or any(part.ids.overlaps(ids) for part in self._rights):
            return False
        if block.overlaps(ids):  # The end of its neighbour has been split off, and joined to other text.
            whole = document.ids.cut(*document.block_span(following.start, following.end))
            return not any(part.ids.overlaps(whole) for part in self._rights)
        excerpt = self._excerpt
        if self._kind == "heading" and self._left >= BLANK:
            return self._stop == len(excerpt.sentences) or excerpt.sentences[self._stop].kind == "heading"
        own = excerpt.prefix(self._left_gap)
        theirs = prefix_of(document.text[slice(*document.before(following).gap)], following.parted)
        is_nested = bool(own.strip()) and _indent(theirs) > _indent(own)
        return is_nested or following.parted < min(self._left, self._right, BLANK)


def has_lost_its_end(excerpt: Excerpt, index: int, document: TrackedText, end: int) -> bool:
    """Whether an old sentence would now run into the one before it, which ends at `end`."""
    return (
        document.text[end - 1].isalnum()
        and not excerpt.fragment.text[excerpt.gap_span(index)[0] - 1].isalnum()
    )


def slot_of(region: ChangedRegion, index: int) -> int:
    """How many of the parts that stayed lie before an old sentence."""
    return bisect_right(region.staying, index, key=lambda part: old_of(part).stop)


def by_old_place(region: ChangedRegion, spans: Sequence[tuple[int, int]]) -> Iterator[range]:
    """Divides the spans of one slot, so that a block's end, or its start, goes with the rest of it."""
    excerpt = region.old
    between = [_firmest(excerpt, one[1], other[0]) for one, other in pairwise(spans)]
    breaks = [at for at, parted in enumerate(between, 1) if parted]
    if _was_joined(region, spans[0][0]):
        breaks = []
    cuts = {
        *(breaks[:1] if not excerpt.parted(spans[0][0]) else ()),
        *(breaks[-1:] if not excerpt.parted(spans[-1][1]) else ()),
    }
    return (range(start, stop) for start, stop in pairwise([0, *sorted(cuts), len(spans)]))


def _was_joined(region: ChangedRegion, index: int) -> bool:
    """Whether the edit left the sentences that stayed on either side of an old one in one block."""
    slot = slot_of(region, index)
    if not 0 < slot < len(region.staying):
        return False
    return not _firmest(region.new, new_of(region.staying[slot - 1]).stop, new_of(region.staying[slot]).first)


def gap_between(excerpt: Excerpt, stop: int, first: int) -> Fragment:
    return excerpt.gap(max(range(first, stop - 1, -1), key=excerpt.parted))


def _firmest(excerpt: Excerpt, stop: int, first: int) -> int:
    return max(map(excerpt.parted, range(stop, first + 1)), default=SOFT)


def block_of(
    parts: Sequence[Part], parted: int, *, is_left: bool, of: Callable[[Part], SentenceRange] = old_of
) -> Sequence[Part]:
    """The first of these parts, which lead away from a place, and the rest up to so firm a gap."""
    for count, (near, far) in enumerate(pairwise(map(of, parts)), 1):
        one, other = (far, near) if is_left else (near, far)
        if _firmest(one.excerpt, one.stop, other.first) >= parted:
            return parts[:count]
    return parts


def _is_fence(parts: Sequence[Part]) -> bool:
    """Whether the nearest encloses code or front matter, and so is no neighbour of its lines."""
    return any(old_of(each).fragment.text.startswith(("```", "~~~", "---", "+++")) for each in parts[:1])


def _sentence(texts: TextSet, part: Part, is_after: bool) -> Anchor | None:
    home = texts.home(part.ids, by_words=True)
    return Anchor(home[-1 if is_after else 0], is_after) if home else None


def _spaces(gap: Fragment) -> Fragment:
    return gap.cut(0, len(gap.text) - len(gap.text.lstrip(" \t")))


def _opening(document: TrackedText) -> list[Sentence]:
    """The first sentence, unless the text has front matter of its own."""
    return [] if document.layout.is_verbatim(1) else document.layout.around(0, 0)[0][:1]


def _indent(prefix: str) -> int:
    return len(prefix) - len(prefix.lstrip(" \t>"))
