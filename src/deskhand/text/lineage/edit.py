"""What one change did to a text, in terms of sentences: reworded, added, cut or moved."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from deskhand.text.lineage.document import Name, TrackedText
from deskhand.text.lineage.ids import Ids
from deskhand.text.lineage.pairing import (
    has_same_neighbour,
    rewritings,
    sharing_characters,
    staying_parts,
    take_in_remainders,
    unpaired,
)
from deskhand.text.lineage.parts import ChangedRegion, Excerpt, Part, SentenceRange, new_of, old_of
from deskhand.text.lineage.regions import regions_of
from deskhand.text.lineage.style import Formatting
from deskhand.text.passages import Passage


class PastEdit:
    def __init__(self, regions: list[ChangedRegion], formatting: Formatting) -> None:
        self.regions = regions
        self.formatting = formatting
        self.partners: list[PastEdit] = []
        """Other changes that are one act with this one: they pasted what it cut, or cut what it pasted."""

    @classmethod
    def of(
        cls, name: Name, change: int, before: TrackedText, after: TrackedText, passages: Sequence[Passage]
    ) -> PastEdit:
        """`name` is that of the text. By the number of the `change`, text that was written later is known."""
        found, regions = list(regions_of(before.layout, after.layout, passages)), []
        for each in found:
            old, new = Excerpt.of(before, each.old_span, each.old), Excerpt.of(after, each.new_span, each.new)
            regions.append(ChangedRegion(name, change, old, new, each.untouched))
        return cls(regions, Formatting.of(before, after, found))

    def together_with(self, others: Sequence[PastEdit]) -> PastEdit:
        """One change to several texts."""
        if not others:
            return self
        regions = [region for edit in (self, *others) for region in edit.regions]
        return PastEdit(regions, self.formatting.together_with([each.formatting for each in others]))

    @cached_property
    def parts(self) -> list[Part]:
        linked, cut, added = self._own
        moved = [
            *sharing_characters(cut, [each for partner in self.partners for each in partner._own[2]]),
            *sharing_characters([each for partner in self.partners for each in partner._own[1]], added),
        ]
        cut, added = unpaired(cut, added, moved)
        loose: defaultdict[Excerpt, list[SentenceRange]] = defaultdict(list)
        for each in (*cut, *added):
            loose[each.excerpt].append(each)
        replaced = [
            part for each in self.regions for part in rewritings(each, loose[each.old], loose[each.new])
        ]
        cut, added = unpaired(cut, added, replaced)
        paired = [*linked, *moved, *replaced]
        free = {(each.excerpt, each.first): each for each in (*cut, *added)}
        for part in (each for each in paired if free and each.is_reworded):
            take_in_remainders(part, free)
        cut, added = unpaired(cut, added, paired)
        return [*paired, *(Part(each, None) for each in cut), *(Part(None, each) for each in added)]

    @cached_property
    def written(self) -> Ids:
        """The characters that it and its partners brought in."""
        regions = [region for edit in (self, *self.partners) for region in edit.regions]
        return Ids.joined(region.new.fragment.ids.without(region.old.fragment.ids) for region in regions)

    def join(self, partner: PastEdit) -> None:
        """Take another change as one act with this one, unless it only put the text back where it was."""
        moved = [
            *sharing_characters(self._own[1], partner._own[2]),
            *sharing_characters(partner._own[1], self._own[2]),
        ]
        is_one_text = {each.name for each in self.regions} == {each.name for each in partner.regions}
        if moved and not (
            is_one_text and (has_same_neighbour(moved[0], -1) or has_same_neighbour(moved[-1], 1))
        ):
            self.partners.append(partner)

    def region_of(self, excerpt: Excerpt) -> ChangedRegion:
        return self._regions[excerpt]

    @cached_property
    def _regions(self) -> dict[Excerpt, ChangedRegion]:
        regions = (region for edit in (self, *self.partners) for region in edit.regions)
        return {side: region for region in regions for side in (region.old, region.new)}

    @cached_property
    def _own(self) -> tuple[list[Part], list[SentenceRange], list[SentenceRange]]:
        """The sentences that are in both texts, those that are only in the old one, and those in the new."""
        same: list[Part] = []
        olds: list[SentenceRange] = []
        news: list[SentenceRange] = []
        for region in self.regions:
            was, now = region.old.each(), region.new.each()
            pairs = [(old, new) for old, new in region.untouched if was[old].first_id == now[new].first_id]
            same += (Part(was[old], now[new], is_untouched=True) for old, new in pairs)
            taken = {old for old, _ in pairs}, {new for _, new in pairs}
            olds += (each for each in was if each.first not in taken[0])
            news += (each for each in now if each.first not in taken[1])
        changed = sharing_characters(olds, news)
        order = {region.new: at for at, region in enumerate(self.regions)}
        linked = sorted([*same, *changed], key=lambda part: (order[new_of(part).excerpt], new_of(part).first))
        within: dict[tuple[Excerpt, Excerpt], list[Part]] = {}
        for part in linked:
            within.setdefault((old_of(part).excerpt, new_of(part).excerpt), []).append(part)
        for region in self.regions:
            region.staying = list(staying_parts(region, within.get((region.old, region.new), [])))
        return linked, *unpaired(olds, news, changed)
