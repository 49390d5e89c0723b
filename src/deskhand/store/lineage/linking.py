"""Finding, for the edits of a change, the earlier entries that they may share text with."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, filterfalse, islice, repeat

from deskhand.store.change import PERSON
from deskhand.store.journal_schema import Entry
from deskhand.store.lineage.copies import link_copies
from deskhand.store.lineage.fingerprints import Fingerprints, fingerprints
from deskhand.store.lineage.pastes import link_paste
from deskhand.store.lineage.reading import Key, key_of, lineage_in
from deskhand.store.lineage.reclaiming import reclaim
from deskhand.store.lineage.rows import Rows
from deskhand.store.lineage.unseen import Hides, Unseen, is_suggested
from deskhand.store.versions import passages_of
from deskhand.text.lineage.document import Name
from deskhand.text.lineage.recognising import clues
from deskhand.text.lineage.sentences import Sentence, key_in, rough_keys
from deskhand.text.lineage.tracing import Trace, exact_pieces, trace
from deskhand.text.passages import Moved

_MOVE_WITHIN = 200
"""How many changes may lie between the cutting and the pasting."""
_MAX_CANDIDATES = 8
_MAX_CLUED = 5
_MANY, _MANY_CHARACTERS = 50, 100_000


@dataclass(eq=False)
class Traced:
    """An edit of one field that has just been journaled."""

    entry: Entry
    field: str
    family: str
    before: str
    after: str
    moved: Sequence[Moved] | None = None
    """Given if the tool knows exactly what it did, so that nothing is guessed."""

    @property
    def name(self) -> Name:
        return self.entry.table, self.entry.record, self.field

    @cached_property
    def trace(self) -> Trace:
        passages = None if self.entry.delta is None else passages_of(self.entry)
        found = trace(self.before, self.after, passages)
        if self.moved is None or passages is None:
            return found
        within = [each for each in self.moved if each.source == self.entry.record]
        return found._replace(pieces=exact_pieces(passages, within, len(self.after)))

    @cached_property
    def written(self) -> dict[Sentence, int]:
        """The fingerprint of each sentence that it added or changed."""
        return dict(zip(self._keys, self._of("written", self._keys.values()), strict=True))

    def fingerprints(self) -> set[int]:
        """Those by which later changes find it."""
        return {*self.written.values(), *self._of_clues("written", self._added), *self.of_cut("cut")}

    def rough_fingerprints(self) -> set[int]:
        return set(self._of("written", rough_keys(self.after)))

    def of_added(self, kind: str) -> set[int]:
        return {*self._of(kind, self._added), *self._of_clues(kind, self._added)}

    def of_cut(self, kind: str) -> set[int]:
        keys = [key_in(self.before, each) for each in self.trace.cut]
        # If the block is pasted with a stray, that is a copy, and may be all that the two have word for word.
        strays = [key_in(self.before, each) for each in self.trace.strays]
        return {*self._of(kind, [*keys, *strays]), *self._of_clues(kind, keys)}

    @cached_property
    def _keys(self) -> dict[Sentence, str]:
        return {each: key_in(self.after, each) for each in (*self.trace.added, *self.trace.changed)}

    @property
    def _added(self) -> list[str]:
        return [self._keys[each] for each in self.trace.added]

    def _of_clues(self, kind: str, keys: list[str]) -> Sequence[int]:
        # Among many sentences one will be whole, and leads to the rest.
        found = (clue for key in keys for clue in clues(key)) if len(keys) <= _MAX_CLUED else ()
        return self._of(kind, found)

    def _of(self, kind: str, wordings: Iterable[str]) -> Sequence[int]:
        return fingerprints(f"{self.family} {kind}", wordings)


def link(rows: Rows, index: Fingerprints, edits: Sequence[Traced], hides: Hides | None) -> None:
    """`edits` are those of one change, in order."""
    is_much = len(edits) > 1 and sum(len(each.after) for each in edits) > _MANY_CHARACTERS
    if is_bulk := (len(edits) > _MANY or is_much) and not any(each.before for each in edits):
        edits = _with_others_words(rows, index, edits)
    if not (edits := [each for each in edits if each.written or each.trace.cut]):
        return
    index.add((found, key_of(each.entry)) for each in edits for found in each.fingerprints())
    if not (edits := [each for each in edits if each.moved is None]):
        return
    pasting = {each: each.of_added("cut") for each in edits}
    cutting = {each: each.of_cut("written") for each in edits}
    recent = index.since(
        edits[0].entry.change - _MOVE_WITHIN, set().union(*pasting.values(), *cutting.values())
    )
    first = index.first({found for each in edits for found in each.written.values()})
    for each in edits:
        own = key_of(each.entry)
        unseen, is_agents = Unseen(rows, own, each.name, hides), rows.actor(own) != PERSON
        is_agents = is_agents or (each.entry.delta is not None and is_suggested(rows, own, each.field))
        known = {found: first[found] for found in each.written.values()}
        known = unseen.first_seen(index, known) if is_agents else known
        sources = {sentence: known[found] for sentence, found in each.written.items() if known[found] < own}
        passes_over = unseen.has if is_agents else lambda key: False
        for key in _likeliest((recent.get(found, ()) for found in pasting[each]), own, passes_over):
            link_paste(rows, each.entry, each.name, key, own, sources)
        for key in _likeliest((recent.get(found, ()) for found in cutting[each]), own, passes_over):
            if is_suggested(rows, key, each.field) and unseen.has(own):
                continue
            # Once its original is cut, an agent's copy is the only one, and must outlive an undo.
            if rows.actor(key) == rows.actor(own) or (rows.actor(key) != PERSON and not unseen.has(own)):
                link_paste(rows, each.entry, each.name, own, key)
        if is_bulk:  # Leaving one's own words unlinked spares a folder of notes made from one template.
            sources = {
                found: key for found, key in sources.items() if not rows.is_all_by(key, rows.actor(own))
            }
        if sources and (version := rows.version(own, each.name)):
            link_copies(rows, version, each.trace, sources)
        is_late = "saved" in lineage_in(each.entry, each.field)
        agents = {found: key for found, key in sources.items() if is_late and rows.actor(key) != PERSON}
        if agents and not unseen.has(own):
            writers = index.since(min(agents.values())[0], {each.written[found] for found in agents})
            reclaim(rows, own, each.name, sorted(each.written), chain.from_iterable(writers.values()))
        unseen.note()


def _with_others_words(rows: Rows, index: Fingerprints, made: Sequence[Traced]) -> list[Traced]:
    """Of many new records, such as a folder's notes, those to link. The rest are indexed roughly."""
    rough = {each: each.rough_fingerprints() for each in made}
    first, actor = index.first(set().union(*rough.values())), rows.actor(key_of(made[0].entry))
    others = {key for key in set(first.values()) if not rows.is_all_by(key, actor)}
    foreign = {found for found, key in first.items() if key in others}
    plain = [each for each in made if rough[each].isdisjoint(foreign)]
    index.add(row for each in plain for row in zip(rough[each].difference(first), repeat(key_of(each.entry))))
    return [each for each in made if not rough[each].isdisjoint(foreign)]


def _likeliest(hits: Iterable[Iterable[Key]], own: Key, passes_over: Callable[[Key], bool]) -> list[Key]:
    votes = Counter(key for keys in hits for key in keys if key < own)
    ranked = sorted(votes, key=lambda key: (votes[key], key), reverse=True)
    return list(islice(filterfalse(passes_over, ranked), _MAX_CANDIDATES))
