"""Following text from one change to another: what was cut and pasted, in either order, or copied."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import sqlalchemy as sa

from deskhand.store.fingerprints import Fingerprints, fingerprint
from deskhand.store.history import History
from deskhand.store.journal_schema import EXISTENCE, Entry, entries
from deskhand.store.lineage import Key, Lineage, Version, flat, key_of, lineage_in
from deskhand.text.lineage import sentences
from deskhand.text.lineage.document import Document
from deskhand.text.lineage.ids import Ids, Run, birth, copy_of, is_real, made_in
from deskhand.text.lineage.linking import (
    MIN_TELLING_BYTES,
    Found,
    clues,
    ids_by_links,
    recognise,
    runs_of,
    unclaimed,
    with_ids,
)
from deskhand.text.lineage.regions import regions_of
from deskhand.text.lineage.sentences import Sentence
from deskhand.text.lineage.tracing import Trace

MOVE_WITHIN = 200
"""How many changes may lie between the cutting and the pasting."""
_SHORT_MOVE_WITHIN = 5
_MAX_CANDIDATES = 8
_MAX_CLUED = 5


@dataclass(eq=False)
class Traced:
    """An edit of one field that has just been journaled."""

    entry: Entry
    field: str
    before: str
    after: str
    trace: Trace

    @cached_property
    def written(self) -> dict[Sentence, int]:
        """The fingerprint of each sentence that it added or changed."""
        found = (*self.trace.added, *self.trace.changed)
        return {each: self._fingerprint("written", self.keys[each]) for each in found}

    @cached_property
    def keys(self) -> dict[Sentence, str]:
        return {each: _key(self.after, each) for each in (*self.trace.added, *self.trace.changed)}

    def of_added(self, kind: str) -> set[int]:
        return self._with_clues(kind, [self.keys[each] for each in self.trace.added])

    def of_cut(self, kind: str) -> set[int]:
        return self._with_clues(kind, [_key(self.before, each) for each in self.trace.cut])

    def _with_clues(self, kind: str, keys: list[str]) -> set[int]:
        # Among many sentences one will be whole, and leads to the rest.
        ends = [clue for key in keys for clue in clues(key)] if len(keys) <= _MAX_CLUED else []
        return {self._fingerprint(kind, each) for each in (*keys, *ends)}

    def _fingerprint(self, kind: str, wording: str) -> int:
        return fingerprint(f"{self.entry.table} {self.field} {kind}", wording)


class Linker:
    def __init__(self, connection: sa.Connection, owner: str) -> None:
        self._connection = connection
        self._owner = owner
        self._history = History(connection, owner)
        self._index = Fingerprints(connection, owner)
        self._lineage = lru_cache(maxsize=16)(lambda *key: Lineage(self._history, *key))
        self._head = lru_cache(maxsize=None)(self._read_head)

    def link(self, edits: Sequence[Traced]) -> None:
        """The edits of one change, in order."""
        pasting, cutting = (
            {each: each.of_added("cut") for each in edits},
            {each: each.of_cut("written") for each in edits},
        )
        self._index.add(
            (found, key_of(each.entry))
            for each in edits
            for found in {*each.written.values(), *each.of_added("written"), *each.of_cut("cut")}
        )
        wanted = set().union(*pasting.values(), *cutting.values())
        recent = self._index.since(edits[0].entry.change - MOVE_WITHIN, wanted)
        first = self._index.first({found for each in edits for found in each.written.values()})
        for each in edits:
            own = key_of(each.entry)
            for key in _likeliest((recent.get(found, ()) for found in pasting[each]), own):
                self._move(each, key, own)
            for key in _likeliest((recent.get(found, ()) for found in cutting[each]), own):
                if self._actor(key) == self._actor(own):
                    self._move(each, own, key)
            sources = {
                sentence: first[found] for sentence, found in each.written.items() if first[found] < own
            }
            if sources := {
                each_: key for each_, key in sources.items() if not self._is_all_by(key, self._actor(own))
            }:
                self._copy(each, sources)

    def store(self, version: Version, **values: Any) -> None:
        """Set part of an entry's lineage. If its pieces change, so do the checkpoints after it."""
        self._set(version.entry, version.field, values)
        if "pieces" in values:
            lineage = self._of(version.entry.table, version.entry.record, version.field)
            for each in lineage.since(key_of(version.entry), trusting=False):
                if (
                    "pieces" not in (known := lineage_in(each.entry, each.field))
                    and each.entry.field != EXISTENCE
                ):
                    break  # The lineage is being rebuilt, and ends here.
                if "ids" in known:
                    self._set(each.entry, each.field, {"ids": flat(each.after.ids.runs())})

    def _move(self, now: Traced, cut_key: Key, paste_key: Key) -> None:
        if (cut := self._version(now, cut_key)) is None:
            return
        olds, is_pasted_first = self._gone(now, cut), paste_key < cut_key
        if is_pasted_first:
            olds = [each for each in olds if made_in(cut.before.ids.at(each.start)) < paste_key[0]]
        if not olds or (paste := self._version(now, paste_key)) is None:
            return
        news = _fresh(paste)
        found = recognise(cut.before.text, olds, paste.after.text, news)
        if is_pasted_first and found.new:
            # Most of what was pasted must have been cut, and the other way round. Else it is a copy.
            news = [
                each
                for run in runs_of(paste.after.text, news)
                if _has_left(paste, run, found, cut)
                for each in run
            ]
            olds = [
                each for run in runs_of(cut.before.text, olds) if _is_mostly(run, found.old) for each in run
            ]
            found = recognise(cut.before.text, olds, paste.after.text, news)
        is_close = abs(cut_key[0] - paste_key[0]) <= _SHORT_MOVE_WITHIN and self._actor(
            cut_key
        ) == self._actor(paste_key)
        if found.new and (found.is_telling or is_close):
            pieces = with_ids(paste.pieces, ids_by_links(cut.before.ids, found.links), only_new=False)
            self.store(cut, to=_with_link(cut, "to", paste))
            self.store(paste, pieces=flat(pieces), **{"from": _with_link(paste, "from", cut)})

    def _gone(self, now: Traced, cut: Version) -> list[Sentence]:
        """What an entry cut, and is nowhere now."""
        records = {cut.entry.record, *(record for _, record in cut.linked("to"))}
        found = [
            each
            for region in regions_of(cut.before.layout, cut.after.layout, cut.passages)
            for each in region.old
        ]
        found = unclaimed(cut.before, found, cut.after.ids)
        for key, _ in cut.linked("to"):
            if paste := self._version(now, key):
                found = unclaimed(cut.before, found, paste.after.ids)
        for record in records:
            found = unclaimed(cut.before, found, self._current(now, record).ids)
        return found

    def _copy(self, now: Traced, sources: dict[Sentence, Key]) -> None:
        """A copy has ids of its own, which name the original's."""
        own = self._version(now, key_of(now.entry))
        assert own
        waiting = [each for each in now.written if _has_new_words(own, each)]
        given: list[tuple[int, Run]] = []

        def take(source: Document, olds: Sequence[Sentence], news: list[Sentence], *, is_own: bool) -> None:
            found = recognise(source.text, olds, own.after.text, news)
            # However short, a sentence that this text once had is as it was.
            if found.is_telling or (
                is_own and not any(own.after.text[a:b] in now.before for a, b, *_ in found.new)
            ):
                given.extend(ids_by_links(source.ids, found.links))
                taken = set(found.new)
                waiting[:] = [each for each in waiting if each not in taken]

        sizes: Counter[str] = Counter()
        added = set(now.trace.added)
        for each in (each for each in waiting if each in sources and each in added):
            sizes[self._head(sources[each]).record] += len(now.keys[each].encode())
        for record, size in sizes.most_common(_MAX_CANDIDATES):
            if size >= MIN_TELLING_BYTES:
                source = own.before if record == own.entry.record else self._current(now, record)
                take(
                    source,
                    source.layout.sentences(),
                    [each for each in waiting if each in added],
                    is_own=False,
                )
        by_source: dict[Key, list[Sentence]] = {}
        for each in sorted(each for each in waiting if each in sources):
            by_source.setdefault(sources[each], []).append(each)
        for key, news in sorted(by_source.items()):
            is_own = self._head(key).record == own.entry.record
            keys = {now.keys[each] for each in news}
            is_telling = len("".join(keys).encode()) >= MIN_TELLING_BYTES
            if (is_own or is_telling) and (then := self._version(now, key)):
                olds = [each for each in _touched(then) if _key(then.after.text, each) in keys]
                take(then.after, olds, news, is_own=is_own)
        born = birth(*key_of(own.entry))
        copies = [(at, Run(copy_of(first, born + at), size)) for at, (first, size) in given if is_real(first)]
        if copies:
            self.store(own, pieces=flat(with_ids(own.pieces, copies, only_new=True)))

    def _is_all_by(self, key: Key, actor: str) -> bool:
        """Then a copy by that actor needs no link, which spares a folder of notes made from one template."""
        head = self._head(key)
        return head.field == EXISTENCE and not head.has_lineage and self._actor(key) == actor

    def _actor(self, key: Key) -> str:
        return self._history.change(key[0]).actor

    def _version(self, now: Traced, key: Key) -> Version | None:
        head = self._head(key)
        return head and self._of(now.entry.table, head.record, now.field).version(key)

    def _current(self, now: Traced, record: str) -> Document:
        return self._of(now.entry.table, record, now.field).as_of(key_of(now.entry))

    def _of(self, table: str, record: str, field: str) -> Lineage:
        return self._lineage(table, record, field)

    def _read_head(self, key: Key) -> Any:
        columns = entries.c.record, entries.c.field, entries.c.lineage.is_not(None).label("has_lineage")
        return self._connection.execute(sa.select(*columns).where(*self._one(key))).first()

    def _set(self, entry: Entry, field: str, values: dict[str, Any]) -> None:
        this = self._one(key_of(entry))
        stored = self._connection.scalar(sa.select(entries.c.lineage).where(*this)) or {}
        stored[field] = stored.get(field, {}) | values
        self._connection.execute(entries.update().where(*this).values(lineage=stored))
        self._lineage.cache_clear()
        self._head.cache_clear()

    def _one(self, key: Key) -> tuple[Any, ...]:
        return entries.c.owner == self._owner, entries.c.change == key[0], entries.c.position == key[1]


def _key(text: str, sentence: Sentence) -> str:
    return sentences.key_of(text[sentence.start : sentence.end])


def _likeliest(hits: Iterable[Iterable[Key]], own: Key) -> list[Key]:
    votes = Counter(key for keys in hits for key in keys if key < own)
    return sorted(votes, key=lambda key: (votes[key], key), reverse=True)[:_MAX_CANDIDATES]


def _touched(version: Version) -> Iterator[Sentence]:
    regions = regions_of(version.before.layout, version.after.layout, version.passages)
    return (each for region in regions for each in region.new)


def _fresh(paste: Version) -> list[Sentence]:
    """The sentences that an entry wrote or copied whole."""
    older = Ids(run for run in paste.after.ids.runs() if made_in(run[0]) != paste.entry.change)
    return unclaimed(paste.after, _touched(paste), older)


def _has_new_words(version: Version, sentence: Sentence) -> bool:
    at, born = sentence.start, birth(*key_of(version.entry))
    for first, size in version.after.ids.runs(sentence.start, sentence.end):
        if first == born + at and version.after.text[at : at + size].strip():
            return True
        at += size
    return False


def _has_left(paste: Version, run: list[Sentence], found: Found, cut: Version) -> bool:
    """Whether what was pasted has left its source, and is no copy of which the source has lost a bit."""
    moved = set(found.new).intersection(run)
    if not moved or len(moved) == len(run):
        return bool(moved)
    remaining = Counter(_key(cut.after.text, each) for each in cut.after.layout.sentences())
    keys = [_key(paste.after.text, each) for each in run if each not in moved]
    # In one draft, the pasted sentences are themselves among those that remain.
    staying = [key for key in keys if remaining[key] > (paste.entry.record == cut.entry.record)]
    return 4 * sum(map(len, staying)) <= sum(each.end - each.start for each in moved)


def _is_mostly(run: list[Sentence], found: list[Sentence]) -> bool:
    size = sum(each.end - each.start for each in set(run).intersection(found))
    return 2 * size >= run[-1].end - run[0].start


def _with_link(version: Version, way: str, other: Version) -> list[list[Any]]:
    known = [[*key, record] for key, record in version.linked(way)]
    return [*known, [*key_of(other.entry), other.entry.record]]
