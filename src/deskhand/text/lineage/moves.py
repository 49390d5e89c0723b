"""Text that an edit moved, and how far it reaches now."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from deskhand.text.lineage.document import Fragment, TrackedText
from deskhand.text.lineage.edit import PastEdit
from deskhand.text.lineage.gaps import prefix_start
from deskhand.text.lineage.ids import Ids, made_in
from deskhand.text.lineage.parts import ChangedRegion, Excerpt, Part, new_of, old_of
from deskhand.text.lineage.placement import MAX_NEIGHBOURS, block_of
from deskhand.text.lineage.sentences import BLANK, LINE, Sentence
from deskhand.text.lineage.text_set import FoundSentence, TextSet

_DIGITS = re.compile("[0-9]")
_MAX_TAKEN_IN = 2_000
"""How much older text may have been put between two of its blocks."""


class Move:
    """Sentences that were moved together, as they are now."""

    def __init__(self, texts: TextSet, parts: Sequence[Part], region: ChangedRegion) -> None:
        """`region` is where they arrived."""
        self._texts = texts
        self._change = region.change
        self._head, self._tail = new_of(parts[0]), new_of(parts[-1])
        slot = bisect_left(region.staying, self._head.first, key=lambda part: new_of(part).first)
        self._beside = (
            region.staying[max(slot - MAX_NEIGHBOURS, 0) : slot][::-1],
            region.staying[slot : slot + MAX_NEIGHBOURS],
        )
        new, lefts, rights = region.new, *self._beside
        low = new_of(lefts[0]).span[1] if lefts else 0
        high = new_of(rights[0]).span[0] if rights else len(new.fragment.text)
        self._arrived = (
            new.fragment.ids.cut(low, self._head.span[0]),
            new.fragment.ids.cut(self._tail.span[1], high),
        )
        """What the edit put between it and those."""
        self.ids = Ids.joined(part.ids for part in parts)
        head, tail = self._head, self._tail
        self._is_blocks = bool(head.excerpt.parted(head.first) and tail.excerpt.parted(tail.stop))
        self._nearest, self._neighbours = zip(*map(self._still_beside, (0, 1)), strict=True)
        self.members = texts.heirs(self.ids, region.change) if self._is_blocks else self.ids
        """What belongs to it now."""
        self.core = self._together(parts)
        """Its sentences that are still together, if any is left."""
        self.is_absorbed = self._is_blocks and (not self.core or self._has_taken_in_a_neighbour())
        """Whether it has been made one with other text, which was never moved."""
        if self.is_absorbed:
            self.members, self.core = self.ids, texts.home(self.ids, by_words=True)
        together = texts.fragment(self.core).ids if self.core else Ids()
        self.parts = [part for part in parts if together.overlaps(part.ids)] or list(parts)
        if heading := self._new_heading(parts[0]):
            self.core, self.parts = [heading, *self.core], list(dict.fromkeys([parts[0], *self.parts]))
        self.departed = set(parts).difference(self.parts)
        """Those that the person has taken elsewhere, where they stay."""

    def is_where_it_was_put(self) -> bool:
        return self._is_in_place(self.core)

    def _still_beside(self, side: int) -> tuple[Ids, Ids]:
        """The nearest sentence and block on one side, without the sentences that have left that block."""
        parts = self._beside[side]
        block = block_of(parts, LINE, is_left=not side, of=new_of) if self._is_blocks else ()
        own, others = list(block), parts[len(block) :]
        if block[1:]:
            heirs = self._texts.heirs(Ids.joined(each.ids for each in block), self._change)
            own = [each for each in block if heirs.overlaps(each.ids)]
        nearest = next((each.ids for each in (*own, *others) if self._texts.weights(each.ids)), Ids())
        return nearest, Ids.joined([nearest, *(each.ids for each in own)])

    def _is_in_place(self, spots: list[FoundSentence]) -> bool:
        """Whether they still have a neighbour that the edit gave them, with only newer text between."""
        document, votes = self._texts.documents[spots[0].name], []
        for side, (spot, step) in enumerate(((spots[0], document.before), (spots[-1], document.after))):
            found = step(spot.sentence).sentence
            passed = Ids.joined([self.members, self._arrived[side]])
            while found and (self._is_newer(document, found) or _holds(passed, document, found)):
                found = step(found).sentence
            if not self._beside[side]:
                votes.append(found is None)
            elif self._nearest[side]:
                votes.append(found is not None and _holds(self._neighbours[side], document, found))
        return any(votes) or not votes

    def _new_heading(self, own: Part) -> FoundSentence | None:
        """The one that has been written in place of a section's own."""
        if (
            self._head.sentences[0].kind != "heading"
            or self.is_absorbed
            or not self.core
            or self._texts.spots(own.ids)
        ):
            return None
        name, first = self.core[0]
        document = self._texts.documents[name]
        found = document.before(first).sentence
        return (
            FoundSentence(name, found)
            if found and found.kind == "heading" and self._is_newer(document, found)
            else None
        )

    def _has_taken_in_a_neighbour(self) -> bool:
        neighbours = map(self._texts.spots, self._neighbours)
        return any(spots and set(spots) <= set(self.core) for spots in neighbours)

    def extent(self) -> list[FoundSentence]:
        """With what has been written inside it since, and at the ends of its blocks and its section."""
        if self.is_absorbed:
            return self.core
        name, head, tail = self.core[0].name, self._head, self._tail
        document, first, last = self._texts.documents[name], self.core[0].sentence, self.core[-1].sentence
        starts, ends = head.excerpt.parted(head.first), tail.excerpt.parted(tail.stop)
        if not any(map(head.excerpt.parted, range(head.first + 1, tail.stop))):
            starts = ends = min(starts, ends)  # Part of a block takes none of the rest along.
        # A whole list or table takes along the items that it has gained.
        firmness = BLANK if min(starts, ends) >= BLANK else LINE
        while starts and first.parted < firmness:
            if not (found := document.before(first).sentence) or self._is_neighbour(document, found):
                break
            first = found
        following = tail.excerpt.sentences[tail.stop : tail.stop + 1]
        is_section = all(each.kind == "heading" for each in (head.sentences[0], *following))
        while ends and (found := document.after(last).sentence):
            is_in_section = is_section and found.kind != "heading"
            if (found.parted >= firmness and not is_in_section) or self._is_neighbour(document, found):
                break
            last = found
        return [FoundSentence(name, each) for each in document.sentences_in(first.start, last.end)]

    def new_markers(self, first: FoundSentence) -> Fragment | None:
        """Those before its first block, if that is of another kind than the edit left it."""
        document, head = self._texts.documents[first.name], self._head
        gap, parted = document.cut(*document.before(first.sentence).gap), first.sentence.parted
        markers = gap.cut(prefix_start(gap.text, parted))
        is_same = _DIGITS.sub("", markers.text) == _DIGITS.sub("", head.excerpt.prefix(head.first))
        return None if is_same or not (parted and self._is_blocks) else markers

    def _together(self, parts: Sequence[Part]) -> list[FoundSentence]:
        weights = self._texts.weights(self.members)
        for guest in self._guests(weights) if self._is_blocks else ():
            del weights[guest]
        clusters: list[list[FoundSentence]] = []
        for run in self._texts.runs(sorted(weights)):
            if clusters and self._are_together(clusters[-1][-1], run[0]):
                clusters[-1] += run
            else:
                clusters.append(run)
        if not clusters:
            return []
        core = max(clusters, key=lambda each: (self._is_in_place(each), sum(map(weights.__getitem__, each))))
        if self._is_blocks:
            # Nothing above its heading is part of a section.
            heading = self._texts.home(parts[0].ids) if self._head.sentences[0].kind == "heading" else []
            return core[core.index(heading[0]) :] if heading and heading[0] in core else core
        document = self._texts.documents[core[0].name]
        blocks = [list(found) for _, found in groupby(core, lambda spot: document.block_start(spot.sentence))]
        # A sentence that was put into the neighbouring block has left, though it is still next to the rest.
        for at in (0, -1):
            own = blocks[at][0].sentence
            block = document.ids.cut(document.block_start(own).start, document.block_end(own).end)
            is_end = not set(self._texts.spots(parts[at].ids)).isdisjoint(blocks[at])
            is_theirs = self._nearest[at].overlaps(block) or 2 * sum(
                weights[spot] for spot in blocks[at]
            ) < len(block)
            if blocks[1:] and is_theirs and not is_end:
                del blocks[at]
        return [spot for block in blocks for spot in block]

    def _guests(self, weights: Counter[FoundSentence]) -> list[FoundSentence]:
        """Those in a block that is mostly other, older text: a cut one returns beside one that has left."""
        blocks = defaultdict(list)
        for spot in weights:
            blocks[spot.name, self._texts.documents[spot.name].block_span(*spot.sentence[:2])].append(spot)
        guests = []
        for (name, span), spots in blocks.items():
            others = self._texts.documents[name].ids.cut(*span).without(self.members).runs()
            if sum(size for first, size in others if made_in(first) < self._change) > sum(
                map(weights.__getitem__, spots)
            ):
                guests += spots
        return guests

    def _are_together(self, one: FoundSentence, other: FoundSentence) -> bool:
        if one.name != other.name:
            return False
        document, found, older = self._texts.documents[one.name], one.sentence, 0
        if document.block_end(found).end >= other.sentence.end:
            return True
        while (following := document.after(found).sentence) and following.start < other.sentence.start:
            found = following
            if not self._is_newer(document, found):
                older += found.end - found.start
                if older > _MAX_TAKEN_IN or found.kind == "heading" or self._is_neighbour(document, found):
                    return False
        return True

    def _is_neighbour(self, document: TrackedText, sentence: Sentence) -> bool:
        return any(_holds(ids, document, sentence) for ids in self._nearest)

    def _is_newer(self, document: TrackedText, sentence: Sentence) -> bool:
        """Text that the edit itself added counts too."""
        runs = document.ids.runs(sentence.start, sentence.end)
        return not any(0 < made_in(first) < self._change and size > 1 for first, size in runs)


def moves_in(edit: PastEdit, texts: TextSet) -> Iterator[Move]:
    added = {(new_of(part).excerpt, new_of(part).first) for part in edit.parts if not part.old}
    groups: list[list[Part]] = []
    for part in (each for each in edit.parts if each.old and each.new and not each.stays):
        if groups and _continues(groups[-1][-1], part, added):
            groups[-1].append(part)
        else:
            groups.append([part])
    return (Move(texts, parts, edit.region_of(new_of(parts[0]).excerpt)) for parts in groups)


def _continues(last: Part, part: Part, added: set[tuple[Excerpt, int]]) -> bool:
    one, other = new_of(last), new_of(part)
    if one.excerpt is not other.excerpt or one.stop > other.first:
        return False
    is_next = all((one.excerpt, at) in added for at in range(one.stop, other.first))
    return is_next and old_of(last).is_next_to(old_of(part))


def _holds(ids: Ids, document: TrackedText, sentence: Sentence) -> bool:
    """Whether a sentence has more of these characters than a stray space."""
    if ids.find(document.ids.at(sentence.start)) is not None:
        return True
    return any(place.size > 1 for place in ids.places(document.ids.runs(sentence.start, sentence.end)))
