"""Text that an edit moved, and how far it reaches now."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from deskhand.text.lineage.document import Document
from deskhand.text.lineage.edit import Edit, Excerpt, Part, Scene, new_of, old_of
from deskhand.text.lineage.ids import Ids, made_in
from deskhand.text.lineage.sentences import Sentence
from deskhand.text.lineage.vacancy import MAX_NEIGHBOURS
from deskhand.text.lineage.world import Spot, World


@dataclass(eq=False)
class Move:
    """Sentences that were moved together."""

    parts: list[Part]
    scene: Scene
    """Where they arrived."""

    @cached_property
    def ids(self) -> Ids:
        return Ids.joined(part.ids for part in self.parts)

    def is_where_it_was_put(self, world: World) -> bool:
        """Whether it still has one of the neighbours that the edit gave it, with only newer text between."""
        core = self._core(world)
        document, votes = world.documents[core[0].name], []
        for parts, spot, step in zip(
            self._beside, (core[0], core[-1]), (Document.before, Document.after), strict=True
        ):
            found = step(document, spot.sentence).sentence
            while found and (self._is_newer(document, found) or self._holds(self.ids, document, found)):
                found = step(document, found).sentence
            if not parts:
                votes.append(found is None)
            elif nearest := next((part.ids for part in parts if world.weights(part.ids)), None):
                votes.append(found is not None and self._holds(nearest, document, found))
        return any(votes) or not votes

    def extent(self, world: World) -> list[Spot]:
        """With what has been written inside it since, and at the ends of its blocks and its section."""
        core = self._core(world)
        name, document = core[0].name, world.documents[core[0].name]
        first, last = core[0].sentence, core[-1].sentence
        head, tail = new_of(self.parts[0]), new_of(self.parts[-1])
        others = Ids.joined(self._neighbours)
        while head.excerpt.parted(head.first) and not first.parted:
            if not (found := document.before(first).sentence) or self._holds(others, document, found):
                break
            first = found
        is_section = head.sentences[0].kind == "heading" and all(
            each.kind == "heading" for each in tail.excerpt.sentences[tail.stop : tail.stop + 1]
        )
        while tail.excerpt.parted(tail.stop) and (found := document.after(last).sentence):
            is_in_section = is_section and found.kind != "heading" and self._is_newer(document, found)
            if (found.parted and not is_in_section) or self._holds(others, document, found):
                break
            last = found
        return [Spot(name, each) for each in document.sentences_in(first.start, last.end)]

    @cached_property
    def _beside(self) -> tuple[list[Part], list[Part]]:
        """What stayed on either side of where it was put, nearest first."""
        staying = self.scene.staying
        slot = bisect_left(staying, new_of(self.parts[0]).first, key=lambda part: new_of(part).first)
        return staying[max(slot - MAX_NEIGHBOURS, 0) : slot][::-1], staying[slot : slot + MAX_NEIGHBOURS]

    @cached_property
    def _neighbours(self) -> list[Ids]:
        return [Ids.joined(part.ids for part in parts) for parts in self._beside]

    def _core(self, world: World) -> list[Spot]:
        """Its sentences that are still together. One that the person has taken elsewhere stays there."""
        weights = world.weights(self.ids)
        clusters: list[list[Spot]] = []
        for run in world.runs(sorted(weights)):
            if clusters and self._are_together(world, clusters[-1][-1], run[0]):
                clusters[-1] += run
            else:
                clusters.append(run)
        core = max(clusters, key=lambda cluster: sum(map(weights.__getitem__, cluster)))
        # So does one that they have put into the neighbouring block.
        document = world.documents[core[0].name]
        blocks = [
            list(found) for _, found in groupby(core, key=lambda spot: document.block_start(spot.sentence))
        ]
        for at, neighbours in zip((0, -1), self._neighbours, strict=True):
            first, last = (
                document.block_start(blocks[at][0].sentence),
                document.block_end(blocks[at][0].sentence),
            )
            is_shared = neighbours.overlaps(document.ids.cut(first.start, last.end))
            if blocks[1:] and is_shared and set(world.spots(self.parts[at].ids)).isdisjoint(blocks[at]):
                del blocks[at]
        return [spot for block in blocks for spot in block]

    def _are_together(self, world: World, one: Spot, other: Spot) -> bool:
        if one.name != other.name:
            return False
        document, found = world.documents[one.name], one.sentence
        others, is_one_block = (
            Ids.joined(self._neighbours),
            document.block_end(found).end >= other.sentence.end,
        )
        while (following := document.after(found).sentence) and following.start < other.sentence.start:
            found = following
            if self._holds(others, document, found) or not (is_one_block or self._is_newer(document, found)):
                return False
        return True

    def _is_newer(self, document: Document, sentence: Sentence) -> bool:
        """Text that the edit itself added counts too."""
        runs = document.ids.runs(sentence.start, sentence.end)
        return not any(0 < made_in(first) < self.scene.change and size > 1 for first, size in runs)

    @staticmethod
    def _holds(ids: Ids, document: Document, sentence: Sentence) -> bool:
        return any(
            place.size > 1 for place in ids.places(document.ids.runs(sentence.start, sentence.end))
        ) or (ids.find(document.ids.at(sentence.start)) is not None)


def moves_in(edit: Edit) -> Iterator[Move]:
    added = {(new_of(part).excerpt, new_of(part).first) for part in edit.parts if not part.old}
    parts: list[Part] = []
    for part in edit.parts:
        if part.old and part.new and not part.stays:
            if parts and not _continues(parts[-1], part, added):
                yield _move(edit, parts)
                parts = []
            parts.append(part)
    if parts:
        yield _move(edit, parts)


def _move(edit: Edit, parts: list[Part]) -> Move:
    return Move(parts, edit.scene_of(new_of(parts[0]).excerpt))


def _continues(last: Part, part: Part, added: set[tuple[Excerpt, int]]) -> bool:
    one, other = new_of(last), new_of(part)
    is_next = one.excerpt is other.excerpt and all(
        (one.excerpt, at) in added for at in range(one.stop, other.first)
    )
    return is_next and one.stop <= other.first and old_of(last).is_next_to(old_of(part))
