"""Putting back the sentences that an edit cut or moved away."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from deskhand.text.lineage.document import Fragment
from deskhand.text.lineage.edit import PastEdit
from deskhand.text.lineage.gaps import prefix_start
from deskhand.text.lineage.ids import Ids
from deskhand.text.lineage.moves import Move
from deskhand.text.lineage.parts import ChangedRegion, Part, old_of
from deskhand.text.lineage.placement import Anchor, OldPlace, by_old_place, gap_between, slot_of
from deskhand.text.lineage.sentences import BLANK, key_of
from deskhand.text.lineage.text_set import FoundSentence, TextSet

_Markers = Mapping[Move | None, Fragment | None]


class Returning(NamedTuple):
    """A cut sentence comes back as it was, and what was moved as it is now."""

    parts: list[Part]
    move: Move | None = None
    was_standing: bool = False
    """Whether this very undo took it out, in reversing its paste. It must return, or it would be nowhere."""

    @property
    def span(self) -> tuple[int, int]:
        return old_of(self.parts[0]).first, old_of(self.parts[-1]).stop


def old_place_of(edit: PastEdit, group: Sequence[Returning]) -> OldPlace:
    return OldPlace(edit.region_of(old_of(group[0].parts[0]).excerpt), group[0].span[0], group[-1].span[1])


def grouped(edit: PastEdit, returning: Sequence[Returning]) -> Iterator[list[Returning]]:
    """Those that go back to one place, in their old order."""
    by_region: dict[ChangedRegion, list[Returning]] = {}
    for each in sorted(returning, key=lambda each: each.span):
        by_region.setdefault(edit.region_of(old_of(each.parts[0]).excerpt), []).append(each)
    for region, found in by_region.items():
        for _, pairs in groupby(
            ((slot_of(region, each.span[0]), each) for each in found), lambda pair: pair[0]
        ):
            group = [each for _, each in pairs]
            for part in by_old_place(region, [each.span for each in group]):
                yield group[part.start : part.stop]


def bring_back(edit: PastEdit, texts: TextSet, groups: Sequence[list[Returning]], returned: Ids) -> None:
    """`returned` is what other undos have brought back since the edit."""
    extents = {each.move: each.move.extent() for group in groups for each in group if each.move}
    lifted = {move: texts.fragment(extent) for move, extent in extents.items()}
    markers: _Markers = {move: move.new_markers(extent[0]) for move, extent in extents.items()}
    texts.remove([spot for extent in extents.values() for spot in extent])
    for group in groups:
        old_place = old_place_of(edit, group)
        if any(each.was_standing for each in group) and not old_place.anchor(texts, at_any_cost=False):
            old_place.set_apart()
        if anchor := old_place.anchor(texts, at_any_cost=True):
            first_id = old_of(group[0].parts[0]).first_id
            anchor = old_place.past_returned(texts.documents[anchor.spot.name], anchor, first_id, returned)
            anchor, group = _past_typed(edit, texts, anchor, group)
        if group:
            name, body = anchor.spot.name if anchor else old_place.name, _body(group, lifted, markers)
            old_place.markers = markers.get(group[0].move)
            document = texts.documents[name]
            texts.splice(
                name,
                old_place.splice(document, anchor, body) if anchor else old_place.at_the_end(document, body),
            )
    texts.apply()


def _past_typed(
    edit: PastEdit, texts: TextSet, anchor: Anchor, group: list[Returning]
) -> tuple[Anchor, list[Returning]]:
    """Leaves out the sentences that someone has written again, at the very place."""
    name, step = anchor.spot.name, 1 if anchor.is_after else -1
    document, waiting = texts.documents[name], group[::-step]
    while waiting and not waiting[-1].move:
        beside = (document.after if anchor.is_after else document.before)(anchor.spot.sentence).sentence
        found = beside and document.cut(beside.start, beside.end)
        if not (beside and found) or edit.formatting.excerpts.ids.overlaps(found.ids):
            break
        if key_of(found.text) != key_of(old_of(waiting[-1].parts[0]).fragment.text):
            break
        anchor = Anchor(FoundSentence(name, beside), anchor.is_after)
        waiting.pop()
    return anchor, waiting[::-step]


def _body(group: Sequence[Returning], lifted: Mapping[Move, Fragment], markers: _Markers) -> Fragment:
    pieces: list[Fragment] = []
    for at, each in enumerate(group):
        old = old_of(each.parts[0])
        if at:
            gap, own = (
                gap_between(old.excerpt, group[at - 1].span[1], old.first),
                markers.get(each.move),
            )
            pieces += (gap.cut(0, prefix_start(gap.text, BLANK)), own) if own and "\n" in gap.text else (gap,)
        pieces.append(lifted[each.move] if each.move else old.fragment)
    return Fragment.joined(*pieces)
