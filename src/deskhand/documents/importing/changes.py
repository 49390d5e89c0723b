"""The editor's edits as changes that can each be accepted alone, or with those of their group."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from deskhand.documents.importing.comparing import Comparison
from deskhand.documents.importing.placing import NoPlace, Target, Targets
from deskhand.documents.importing.plain_edits import plain_passage
from deskhand.documents.importing.returned import Edit
from deskhand.documents.importing.rewriting import Passages, Rewrite
from deskhand.documents.importing.trimming import place_of, starting_at
from deskhand.documents.importing.wording import kept_pieces
from deskhand.documents.word.reader.pieces import END, Piece, text_of
from deskhand.text.passages import Passage, apply_passages

_MIN_MOVED_LENGTH = 30
"""Fewer characters may be deleted in one place and typed in another by chance."""
_LOOSE_SPACES = re.compile(r" (?=[ \r\n])")


class Change(NamedTuple):
    edit: Edit
    passages: Passages


class ChangeFinder:
    """For the document's body, or one footnote."""

    def __init__(self, comparison: Comparison, targets: Targets) -> None:
        self.unplaced: list[Edit] = []
        self._comparison = comparison
        self._targets = targets
        self._moved: dict[int, list[range]] = defaultdict(list)

    def changes(self, edits: Sequence[Edit]) -> list[Change]:
        self._follow_moves(edits)
        done: list[Change] = []
        for chain in self._chains(edits):
            for each in self._apart_or_as_one(chain):
                change = each
                while (
                    done
                    and self._overlap(done[-1], change)
                    and (both := self._one([done[-1].edit, change.edit]))
                ):
                    change, _ = both, done.pop()
                done.append(change)
        return done

    def _overlap(self, earlier: Change, later: Change) -> bool:
        """Or touch, though words stand between the edits: then one of them has written those anew."""
        is_apart = bool(self._comparison.sent.text[earlier.edit.end : later.edit.start].strip(END))
        return any(
            (one.start < other.end and other.start < one.end) or (is_apart and one.start == other.end)
            for target, passages in later.passages.items()
            for one in passages
            for other in earlier.passages.get(target, ())
        )

    def _chains(self, edits: Sequence[Edit]) -> Iterator[list[Edit]]:
        """Of those that touch."""
        chain: list[Edit] = []
        for edit in edits:
            between = self._comparison.sent.text[chain[-1].end : edit.start] if chain else ""
            if between and (between.strip(" ") or edit.pieces or chain[-1].pieces):
                yield chain
                chain = []
            chain.append(edit)
        yield from [chain] if chain else ()

    def _apart_or_as_one(self, chain: list[Edit]) -> list[Change]:
        """As one only if each depends on the other, as a correction within someone's new paragraph does."""
        apart = []
        for edit in chain:
            if change := self._one([edit]):
                apart.append(change)
            else:
                self.unplaced.append(edit)
        whole = self._one(chain) if len(chain) == len(apart) > 1 else None
        return [whole] if whole and not _add_up(apart, whole) else apart

    def _one(self, edits: Sequence[Edit]) -> Change | None:
        edit = edits[0]
        if len(edits) > 1:
            pieces = list(edit.pieces)
            for earlier, later in pairwise(edits):
                pieces += *kept_pieces(self._comparison, earlier.end, later.start), *later.pieces
            edit = Edit(
                edit.start,
                edits[-1].end,
                pieces,
                [author for each in edits for author in each.authors],
                any(each.is_untracked for each in edits),
                {group for each in edits for group in each.groups},
            )
        moved = [span for each in edits for span in self._moved.get(each.start, ())]
        for each in edits if len(edits) > 1 else ():
            self._moved[edit.start] += self._moved.get(each.start, ()) if each.start != edit.start else ()
        try:
            if plain := plain_passage(self._comparison, self._targets.parts, edit):
                part, passage = plain
                return Change(edit, {self._targets.of_part(part): [passage] * (passage.old != passage.new)})
            return Change(edit, Rewrite(self._comparison, self._targets, edit, moved).passages())
        except NoPlace:
            return None

    def _follow_moves(self, edits: Sequence[Edit]) -> None:
        """Words that are deleted here and inserted there keep their Markdown, and go together."""
        deleted: dict[str, list[tuple[Edit, range]]] = defaultdict(list)
        for edit in edits:
            for piece in kept_pieces(self._comparison, edit.start, edit.end):
                if piece.kept and (edit.groups or len(piece.text) >= _MIN_MOVED_LENGTH):
                    deleted[piece.text].append((edit, piece.kept))
        for edit in edits if deleted else ():
            pieces: list[Piece] = []
            for _, group in groupby(edit.pieces, lambda piece: piece.text == END):
                line = list(group)
                sources = deleted.get(text := text_of(line), [])
                found = next((each for each in sources if each[0] is not edit), None)
                if found and found[0].authors == edit.authors:
                    sources.remove(found)
                    for half in (edit, found[0]):
                        half.is_move = True
                        half.groups.add((self._comparison, found[1]))
                    if self._parts_at(found[1].start) & self._parts_at(edit.start):
                        self._moved[found[0].start].append(found[1])
                        line = [replace(line[0], text=text, holds=None, kept=found[1])]
                pieces += line
            edit.pieces = pieces

    def _parts_at(self, offset: int) -> set[int | None]:
        """Empty where two parts meet, since footnotes and links cannot be taken from one to another."""
        lines = (self._comparison.sent.line_at(each) for each in (offset - 1, offset))
        parts = {line.part for line in lines if line and line.part is not None}
        return set(parts) if len(parts) == 1 else set()


def _add_up(apart: Sequence[Change], whole: Change) -> bool:
    for target in {target for each in (*apart, whole) for target in each.passages}:
        singly = sorted((p for each in apart for p in each.passages.get(target, ())), key=place_of)
        together = whole.passages.get(target, [])
        if any(one.end > other.start for one, other in pairwise(singly)):
            return False
        start = min((each.start for each in (*singly, *together)), default=0)
        end = max((each.end for each in (*singly, *together)), default=0)
        results = (apply_passages(target.part.text, each, start, end) for each in (singly, together))
        if len({_LOOSE_SPACES.sub("", each) for each in results}) > 1:
            return False
    return True


def in_order(changes: Sequence[Change]) -> Iterator[tuple[Target, Passage, Edit, int | None]]:
    """Each passage, with a number that it shares with those that must be accepted along with it."""
    groups = _groups(changes)
    found: dict[Target, list[tuple[Passage, int]]] = defaultdict(list)
    for number, change in enumerate(changes):
        for target, passages in change.passages.items():
            found[target] += [(each, number) for each in passages]
    sizes: dict[int, int] = defaultdict(int)
    for _, number in (each for placed in found.values() for each in placed):
        sizes[groups[number]] += 1
    for target, placed in found.items():
        reached = 0
        for whole, number in sorted(placed, key=lambda each: place_of(each[0])):
            shared = whole.old[: max(reached - whole.start, 0)]
            passage = starting_at(reached, whole) if shared.isspace() else whole
            reached = max(reached, passage.end)
            yield target, passage, changes[number].edit, groups[number] if sizes[groups[number]] > 1 else None


def _groups(changes: Sequence[Change]) -> list[int]:
    leaders = list(range(len(changes)))
    first_with: dict[object, int] = {}

    def leader(number: int) -> int:
        while leaders[number] != number:
            leaders[number] = number = leaders[leaders[number]]
        return number

    for number, change in enumerate(changes):
        for key in change.edit.groups:
            leaders[leader(number)] = leader(first_with.setdefault(key, number))
    return [leader(number) for number in range(len(changes))]
