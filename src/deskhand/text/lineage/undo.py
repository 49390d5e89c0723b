"""Taking back one edit, wherever its words now are. docs/undo.md has the rules."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from deskhand.text.lineage.document import Fragment, Name, Splice, TrackedText
from deskhand.text.lineage.edit import PastEdit
from deskhand.text.lineage.exact_restore import restoring
from deskhand.text.lineage.ids import Ids, made_in
from deskhand.text.lineage.moved_phrases import bound_to
from deskhand.text.lineage.moves import Move, moves_in
from deskhand.text.lineage.paired_markup import bound_by_markup, is_bare, needed_lines, needless_marks
from deskhand.text.lineage.parts import Part, new_of, old_of
from deskhand.text.lineage.reinserting import Returning, bring_back, grouped, old_place_of
from deskhand.text.lineage.rewording import Rewording, present_ids, word_ids
from deskhand.text.lineage.sentences import words_in
from deskhand.text.lineage.separators import restore_separators, without_spent_spaces
from deskhand.text.lineage.style import in_style, restyled
from deskhand.text.lineage.text_set import Follow, FoundSentence, TextSet
from deskhand.text.lineage.wrapping import quoted_like

Why = Literal["reworked", "moved", "taken", "put back", "no place", "removed"]


class KeptText(NamedTuple):
    """A passage that stays as it is."""

    why: Why
    parts: list[Part]
    name: Name | None
    """The text that it is in, if it is in any."""
    now: Fragment
    old: str
    """What it was before the edit."""
    evidence: Ids
    """Whoever last touched one of these characters is in the way."""
    departed: Collection[Part] = ()
    """Those that were moved with it and have left it since. They stay where they are too."""


@dataclass
class UndoOptions:
    done: Ids = field(default_factory=Ids)
    """What an earlier attempt has taken back already."""
    frozen: Ids = field(default_factory=Ids)
    """Sentences that stay whole, since another edit of theirs is kept."""
    forced: Collection[Part] = ()
    """Which parts go back whatever was done to them since."""
    was_moved: Callable[[Ids], bool] = lambda ids: True
    """Whether a later change may have moved these characters, and not only their neighbours."""
    follow: Follow | None = None
    returned: Ids = field(default_factory=Ids)
    """What other undos have brought back since."""
    was_standing: Callable[[Ids], bool] = lambda ids: False
    """Whether these words were in a text when the whole undo began."""
    keeps_both: bool = False
    """For a merge: where both sides added text at one place, both stay."""


class Reversed(NamedTuple):
    documents: dict[Name, TrackedText]
    """Those that changed."""
    kept: list[KeptText]
    reworded: Ids
    """The sentences in which words went back, as they were before that."""


def reverse(edit: PastEdit, documents: Mapping[Name, TrackedText], options: UndoOptions) -> Reversed:
    settled = {name: each.settled() for name, each in documents.items()}
    reversal = _Reversal(edit, settled, options)
    if reversal.restore_exactly():
        return reversal.outcome()
    reversal.part_by_part()
    is_forced = any(part in options.forced for part in edit.parts)
    staying = [part for each in reversal.kept if each.why in ("reworked", "no place") for part in each.parts]
    texts = [each.text for each in settled.values()]
    held = bound_to(set(staying), edit.parts, texts) if staying else set()
    if not is_forced and (held := held | bound_by_markup(edit, reversal.texts, staying)):
        reversal = _Reversal(edit, settled, options, held)
        reversal.part_by_part()
    removed, placed = _spliced_ids(reversal.texts)
    revived = placed.without(removed)
    # In text whose sentences have no clear ends, a part can be taken to reach further than it does.
    foreign = Ids.joined([removed.without(placed).without(edit.written), revived])
    if not is_forced and _has_words(settled, foreign):
        reversal = _Reversal(edit, settled, options)
        reversal.keep_all()  # Or a word would go that is not the edit's, or be there twice.
    for name, document in reversal.texts.documents.items():
        if document.base is not document:
            reversal.texts.documents[name] = in_style(
                without_spent_spaces(document), edit.formatting, revived
            )
    return reversal.outcome()


def _spliced_ids(texts: TextSet) -> tuple[Ids, Ids]:
    """Those that were taken out, and those that were put in."""
    spans = [(each, *found) for each in texts.documents.values() for found in each.spliced_spans()]
    removed = Ids.joined(each.base.ids.cut(*old) for each, old, _ in spans)
    return removed, Ids.joined(each.ids.cut(*new) for each, _, new in spans)


def _has_words(documents: Mapping[Name, TrackedText], ids: Ids) -> bool:
    """The number of a list item is none."""
    found = (
        document.text[max(at.start, each.start) : min(at.end, each.end)]
        for document in documents.values()
        for at in document.ids.places(ids.runs())
        if any(map(str.isalnum, document.text[at.start : at.end]))
        for each in document.sentences_in(at.start, at.end)
    )
    return any(character.isalnum() for text in found for character in text)


class _Reversal:
    def __init__(
        self,
        edit: PastEdit,
        documents: Mapping[Name, TrackedText],
        options: UndoOptions,
        held: Collection[Part] = (),
    ) -> None:
        """The `held` parts stay, though they could go back."""
        self._edit = edit
        self.texts = TextSet(documents, options.follow)
        self._options = options
        self._held = held
        self.kept: list[KeptText] = []
        self._reworded: list[Ids] = []

    def outcome(self) -> Reversed:
        changed = {name: each for name, each in self.texts.documents.items() if each.base is not each}
        return Reversed(changed, self.kept, Ids.joined(self._reworded))

    def restore_exactly(self) -> bool:
        """If nobody has touched the edit's regions, they are simply made as they were, byte for byte."""
        edit, texts = self._edit, self.texts
        if (
            edit.partners
            or self._options.done
            or any(each.name not in texts.documents for each in edit.regions)
        ):
            return False
        found = [(each.name, restoring(texts.documents[each.name], each)) for each in edit.regions]
        splices = sorted(
            ((name, splice) for name, splice in found if splice), key=lambda each: (each[0], each[1][:2])
        )
        if len(splices) < len(found) or any(
            a == b and one.end > other.start for (a, one), (b, other) in pairwise(splices)
        ):
            return False
        returning = Ids.joined(splice.fragment.ids for _, splice in splices).without(
            edit.formatting.excerpts.ids
        )
        changing = Ids.joined(_sentences_around(texts.documents[name], splice) for name, splice in splices)
        if texts.weights(returning) or self._options.frozen.overlaps(changing):
            return False
        self._reworded.append(changing)
        for name, splice in splices:
            texts.splice(name, splice)
        texts.apply()
        # A region with no quotes or long lines shows nothing of the rest having been curled or wrapped.
        for name in {name for name, _ in splices}:
            texts.documents[name] = restyled(texts.documents[name], edit.formatting, returning, is_exact=True)
        return True

    def part_by_part(self) -> None:
        parts = [part for part in self._edit.parts if part not in self._held]
        for part in (each for each in self._edit.parts if each in self._held):
            self._keep("reworked", [part], part.ids)
        self._remove([part for part in parts if not part.old])
        lost = [part for part in parts if part.is_reworded and not self._reword(part)]
        self.texts.apply()
        cut = [part for part in parts if not part.new and self._can_return(part)]
        returning = [Returning([part], was_standing=self._options.was_standing(part.ids)) for part in cut]
        moves = list(filter(self._can_move, moves_in(self._edit, self.texts)))
        returning += [Returning(move.parts, move) for move in moves]
        returning += [Returning([part]) for part in lost if part.stays]
        groups = list(filter(self._has_place, grouped(self._edit, returning)))
        bring_back(self._edit, self.texts, groups, self._options.returned)
        kept = {part for each in self.kept for part in each.parts}.union(*(move.departed for move in moves))
        restore_separators(self._edit, self.texts, self._options.done, kept)
        self.texts.apply()
        for name, splice in needless_marks(self._edit, self.texts, _spliced_ids(self.texts)[0]):
            self.texts.splice(name, splice)
        self.texts.apply()

    def keep_all(self) -> None:
        for part in self._edit.parts:
            if part.is_reworded or not part.stays:
                self._keep("reworked", [part], part.ids)

    def _reword(self, part: Part) -> bool:
        """False if nothing is left of the sentence, and it must come back all the same."""
        old, new = old_of(part).fragment, new_of(part).fragment
        if self._options.done.overlaps(Ids.joined([old.ids.without(new.ids), new.ids.without(old.ids)])):
            return True
        rewording = Rewording(self.texts, part, keeps_both=self._options.keeps_both)
        if rewording.is_as_before:
            return True
        now = self._ids_of(rewording.spots)
        splices = None if rewording.hunks and self._options.frozen.overlaps(now) else rewording.splices()
        if splices is not None:
            self._reworded += [now] if rewording.hunks else []
            for name, splice in splices:
                self.texts.splice(name, quoted_like(self.texts.documents[name], splice))
        elif part not in self._options.forced:
            lost = new.ids.without(now)
            self._keep("reworked", [part], lost.without(old.ids) or now.without(new.ids) or lost)
        elif home := self.texts.home(part.ids):
            self.texts.splice(home[0].name, Splice(home[0].sentence.start, home[-1].sentence.end, old))
        else:
            return False
        return True

    def _remove(self, added: list[Part]) -> None:
        going = {spot: part for part in added for spot in self._addition(part)}
        for spot in sorted(needed_lines(self.texts, going, self._edit)):
            if going[spot] not in self._options.forced:
                self._keep("reworked", [going.pop(spot)], Ids())
        for spot in [each for each in going if going[each] in self._options.forced]:
            if splice := self._without_older_words(spot, going[spot]):
                self.texts.splice(spot.name, splice)
                del going[spot]
        self.texts.remove(going)

    def _without_older_words(self, spot: FoundSentence, part: Part) -> Splice | None:
        """What to take out of a sentence in which an added one was joined to one that was there before."""
        document, change = self.texts.documents[spot.name], self._edit.region_of(new_of(part).excerpt).change
        words = [each for each in words_in(document.text, *spot.sentence[:2]) if each.key[0].isalnum()]
        ids = [document.ids.at(each.start) for each in words]
        own = [at for at, each in enumerate(ids) if part.ids.find(each) is not None]
        older = [at for at, each in enumerate(ids) if made_in(each) < change and at not in own]
        if not (own and older):
            return None
        first = max((at + 1 for at in older if at < own[0]), default=0)
        stop = min((at for at in older if at > own[-1]), default=len(words))
        if first:
            return Splice(words[first - 1].end, words[stop - 1].end)
        return Splice(words[0].start, words[min(stop, len(words) - 1)].start)

    def _addition(self, part: Part) -> list[FoundSentence]:
        """The sentences to remove for one that the edit added."""
        stretch = new_of(part)
        ids = stretch.fragment.ids
        if self._options.done.overlaps(ids):
            return []
        spots = self.texts.spots(ids)
        now = self._ids_of(spots)
        is_intact = now == ids or present_ids(self.texts, spots) == word_ids(stretch)
        is_intact = is_intact or (
            is_bare(stretch, now) and set(present_ids(self.texts, spots)) < set(word_ids(stretch))
        )
        if part in self._options.forced or (is_intact and not self._options.frozen.overlaps(now)):
            return spots
        # It may only have been run together with others that the edit added.
        words, own = (
            Ids((each, 1) for each in ids) for ids in (present_ids(self.texts, spots), word_ids(stretch))
        )
        if spots and not (
            words.without(self._added) or own.without(words) or self._options.frozen.overlaps(now)
        ):
            return spots
        self._keep(
            "reworked" if spots else "removed", [part], Ids.joined([ids.without(now), now.without(ids)])
        )
        return []

    @cached_property
    def _added(self) -> Ids:
        return Ids.joined(part.ids for part in self._edit.parts if not part.old)

    def _can_move(self, move: Move) -> bool:
        if self._options.done.overlaps(move.ids) and not any(part.is_reworded for part in move.parts):
            return False
        if not move.core:
            self._keep("removed", move.parts, move.ids)
            return False
        old_place = old_place_of(self._edit, [Returning(move.parts, move)])
        if old_place.is_filled(self.texts, move.core):
            return False
        is_moved_on = move.is_absorbed or (
            self._options.was_moved(move.ids) and not move.is_where_it_was_put()
        )
        if not is_moved_on or move.parts[0] in self._options.forced:
            return True
        self._keep("moved", move.parts, move.ids, move.members)
        self.kept[-1] = self.kept[-1]._replace(departed=move.departed)
        return False

    def _can_return(self, part: Part) -> bool:
        if self._options.done.overlaps(part.ids):
            return False
        if not (home := self.texts.home(part.ids, by_words=True)):
            return True
        if part in self._options.forced:
            self.texts.remove(home)
            return True
        self._keep("put back", [part], part.ids)
        return False

    def _has_place(self, group: list[Returning]) -> bool:
        old_place = old_place_of(self._edit, group)
        is_forced = any(each.parts[0] in self._options.forced for each in group)
        goes_anywhere = is_forced or self._options.keeps_both or not old_place.had_neighbours
        goes_anywhere = goes_anywhere or any(each.was_standing for each in group)
        if (goes_anywhere and old_place.name in self.texts.documents) or old_place.anchor(
            self.texts, at_any_cost=False
        ):
            return True
        neighbours = self._edit.region_of(old_of(group[0].parts[0]).excerpt).new.fragment.ids
        for each in group:
            self._keep("no place", each.parts, neighbours)
        return False

    def _keep(self, why: Why, parts: list[Part], evidence: Ids, members: Ids | None = None) -> None:
        home = self.texts.home(members or Ids.joined(part.ids for part in parts))
        now = self.texts.fragment(home) if home else Fragment.filler("")
        first, last = parts[0].old, parts[-1].old
        old = first.excerpt.fragment.text[first.span[0] : last.span[1]] if first and last else ""
        self.kept.append(KeptText(why, parts, home[0].name if home else None, now, old, evidence))

    def _ids_of(self, spots: list[FoundSentence]) -> Ids:
        return Ids.joined(self.texts.fragment(run).ids for run in self.texts.runs(spots))


def _sentences_around(document: TrackedText, splice: Splice) -> Ids:
    found = document.sentences_in(splice.start, splice.end)
    return document.ids.cut(found[0].start, found[-1].end) if found else Ids()
