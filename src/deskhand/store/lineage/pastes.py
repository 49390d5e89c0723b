"""Text that one entry cut and another pasted, in either order, is the same text and keeps its ids."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice, pairwise

from deskhand.store.change import PERSON
from deskhand.store.journal_schema import Entry
from deskhand.store.lineage.late import could_have_taken, note_doubts, was_saved_before
from deskhand.store.lineage.reading import Key, Version, flat, key_of
from deskhand.store.lineage.rows import Rows
from deskhand.text.lineage.document import Name, TrackedText
from deskhand.text.lineage.ids import (
    IdRun,
    Ids,
    birth,
    copy_of,
    is_copy,
    made_in,
    original_of,
    originals_of,
)
from deskhand.text.lineage.recognising import (
    Recognised,
    ids_by_links,
    recognise,
    runs_of,
    unclaimed,
    with_ids,
)
from deskhand.text.lineage.sentences import BLANK, Sentence, key_in

_MIN_REWORDED = 0.5
_SHORT_MOVE_WITHIN = 5
"""How many of its author's changes may lie between the two, if the text is so short that it may be chance."""


def link_paste(
    rows: Rows, now: Entry, own: Name, cut_key: Key, paste_key: Key, known: Collection[Sentence] = ()
) -> None:
    """`now` is the later of the two, and wrote `own`.

    `known` are pasted sentences that were written before, word for word.
    """
    if (cut := rows.version(cut_key, rows.name(cut_key, own))) is None:
        return
    gone, is_pasted_first = _gone(rows, now, cut), paste_key < cut_key
    cut_runs = list(runs_of(cut.before.text, gone))

    def predates_paste(identity: int) -> bool:
        return not is_pasted_first or made_in(identity) < paste_key[0]

    gone = [each for each in gone if predates_paste(cut.before.ids.at(each.start))]
    strays = _strays(rows, cut, set(gone), paste_key)
    strays = {each: by for each, by in strays.items() if predates_paste(cut.before.ids.at(each.start))}
    if not (gone or strays) or (paste := rows.version(paste_key, rows.name(paste_key, own))) is None:
        return
    if rows.actor(cut_key) != PERSON and was_saved_before(rows.history, paste, cut_key[0]):
        return  # The person's copy came first, and an agent's cut makes no move of that.
    olds, news = sorted([*gone, *strays]), _fresh(paste)
    originals = originals_of(Ids.joined(cut.before.ids.cut(each.start, each.end) for each in olds))
    verbatim = {each for each in news if each in known or _copies_another(paste.after, each, originals)}
    found = recognise(cut.before.text, olds, paste.after.text, news, verbatim)
    if is_pasted_first and found.new:
        # What was cut must have been pasted, and most of what was pasted cut. Else it is a copy.
        news = [
            each
            for run in runs_of(paste.after.text, news)
            if _has_left(run, paste, cut, found)
            for each in run
        ]
        older = ([*filter(set(gone).__contains__, run)] for run in cut_runs)
        olds = sorted([*strays, *(each for run in older if _has_arrived(run, found.old) for each in run)])
        found = recognise(cut.before.text, olds, paste.after.text, news, verbatim)
    elif not found.has_equal:
        # A sentence or two that resemble some of a cut paragraph's are no move of it.
        runs = (run for run in _paragraphs(cut.before, olds) if _has_arrived(run, found.old, _MIN_REWORDED))
        found = recognise(
            cut.before.text, [each for run in runs for each in run], paste.after.text, news, verbatim
        )
    is_one_actor = rows.actor(cut_key) == rows.actor(paste_key)
    is_sure = found.is_telling and (found.has_equal or is_one_actor)
    # A stray is taken from where it stands only by a paste that has its neighbour too.
    arrived = set(found.old)
    is_moved = any(
        arrived.intersection(_in_block_beside(cut.before, each)) for each in arrived
    ) or not arrived.isdisjoint(gone)
    if is_moved and (is_sure or (is_one_actor and _are_close(rows, cut_key, paste_key))):
        given = (
            (at, run)
            for at, run in ids_by_links(cut.before.ids, found.links)
            if predates_paste(run.first) and could_have_taken(rows.history, paste, run.first)
        )
        pieces = with_ids(paste.pieces, given, only_new=False)
        rows.update(paste, {"pieces": flat(pieces), "from": paste.with_link("from", cut)})
        rows.update(cut, {"to": cut.with_link("to", paste)})
        note_doubts(rows, paste)
        for key, holder in {key_of(each.entry): each for each in strays.values()}.items():
            own_strays = (each for each in arrived if each in strays and key_of(strays[each].entry) == key)
            _make_copies(rows, holder, Ids.joined(cut.before.ids.cut(*each[:2]) for each in own_strays))


def _paragraphs(document: TrackedText, sentences: list[Sentence]) -> Iterator[list[Sentence]]:
    for run in runs_of(document.text, sentences):
        starts = [at for at, each in enumerate(run) if each.parted >= BLANK or not at]
        yield from (run[start:stop] for start, stop in pairwise([*starts, len(run)]))


def _copies_another(document: TrackedText, sentence: Sentence, originals: Ids) -> bool:
    """Whether it is a copy, but not of these. If it is of these, either may have been touched up."""
    first = document.ids.at(sentence.start)
    return is_copy(first) and originals.find(original_of(first)) is None


def _are_close(rows: Rows, one: Key, other: Key) -> bool:
    """What others did between the two does not count."""
    first, last = sorted((one[0], other[0]))
    own = (number for number in range(first, last) if rows.actor((number, 0)) == rows.actor(one))
    return next(islice(own, _SHORT_MOVE_WITHIN, None), None) is None


def _gone(rows: Rows, now: Entry, cut: Version) -> list[Sentence]:
    """What an entry cut, and is nowhere now."""
    found = unclaimed(cut.before, (each for region in cut.regions() for each in region.old), cut.after.ids)
    pastes = (rows.version(*each) for each in cut.linked("to"))
    names = {cut.name, *(name for _, name in cut.linked("to"))}
    taken = (each.taken for each in pastes if each)
    for ids in (*taken, *(rows.text_as_of(now, each).ids for each in names)):
        found = unclaimed(cut.before, found, ids)
    return found


def _strays(rows: Rows, cut: Version, gone: set[Sentence], paste: Key) -> dict[Sentence, Version]:
    """Sentences that seem to have left a block one by one as it was cut, and the entry that placed each.

    If the block is pasted with them, they are copies.
    """
    pastes = (rows.version(*each) for each in cut.linked("to") if _are_close(rows, each[0], paste))
    holders = [cut, *filter(None, pastes)]
    olds = [each for region in cut.regions() for each in region.old]
    waiting, seen, found = unclaimed(cut.before, olds, cut.after.ids), set[Sentence](), {}
    while waiting:
        if (sentence := waiting.pop()) not in seen:
            seen.add(sentence)
            if holder := sentence not in gone and next(
                (each for each in holders if _is_stray(cut, sentence, each)), None
            ):
                found[sentence] = holder
            if holder or sentence in gone:
                waiting += _in_block_beside(cut.before, sentence)
    return {each: holder for each, holder in found.items() if _in_block_beside(cut.before, each)}


def _is_stray(cut: Version, sentence: Sentence, holder: Version) -> bool:
    """Whether an entry left it in a block with others, but beside none that it stood beside."""
    if (at := holder.after.ids.find(cut.before.ids.at(sentence.start))) is None:
        return False
    was = _in_block_beside(cut.before, sentence)
    now = [
        each for own in holder.after.sentences_in(at, at + 1) for each in _in_block_beside(holder.after, own)
    ]
    ids = Ids.joined(holder.after.ids.cut(each.start, each.end) for each in now)
    return bool(now) and unclaimed(cut.before, was, ids) == was


def _in_block_beside(document: TrackedText, sentence: Sentence) -> list[Sentence]:
    sides = document.before(sentence), document.after(sentence)
    return [each.sentence for each in sides if each.sentence and not each.parted]


def _make_copies(rows: Rows, holder: Version, ids: Ids) -> None:
    born, places = birth(*key_of(holder.entry)), holder.after.ids.places(ids.runs())
    if copies := [(at, IdRun(copy_of(first, born + at), size)) for at, first, size in places]:
        rows.update(holder, {"pieces": flat(with_ids(holder.pieces, copies, only_new=False))})


def _fresh(paste: Version) -> list[Sentence]:
    """The sentences that an entry wrote or copied whole."""
    older = Ids(run for run in paste.after.ids.runs() if made_in(run[0]) != paste.entry.change)
    return unclaimed(paste.after, (each for region in paste.regions() for each in region.new), older)


def _has_left(run: list[Sentence], paste: Version, cut: Version, found: Recognised) -> bool:
    """Whether what was pasted has left its source, and is no copy of which the source has lost a bit."""
    moved = set(found.new).intersection(run)
    if not moved or len(moved) == len(run):
        return bool(moved)
    if paste.name == cut.name and not found.has_equal:
        return False  # Among new sentences, one that resembles a sentence that is cut later is still new.
    remaining = Counter(key_in(cut.after.text, each) for each in cut.after.layout.sentences())
    keys = [key_in(paste.after.text, each) for each in run if each not in moved]
    # In one draft, the pasted sentences are themselves among those that remain.
    staying = [key for key in keys if remaining[key] > (paste.name == cut.name)]
    return 4 * sum(map(len, staying)) <= sum(each.end - each.start for each in moved)


def _has_arrived(run: list[Sentence], found: list[Sentence], share: float = 0.9) -> bool:
    size = sum(each.end - each.start for each in set(run).intersection(found))
    return size >= share * sum(each.end - each.start for each in run)
