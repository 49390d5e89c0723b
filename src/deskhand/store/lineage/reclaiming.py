"""What an agent wrote after a late entry's text was saved, it copied. So the words change hands."""

from collections.abc import Iterable, Sequence

from deskhand.store.change import PERSON
from deskhand.store.lineage.late import was_saved_before
from deskhand.store.lineage.reading import Key, Version, flat, key_of, link_to
from deskhand.store.lineage.rows import Rows
from deskhand.text.lineage.document import Name
from deskhand.text.lineage.ids import IdRun, Ids, birth, copy_of, made_in, origin_of
from deskhand.text.lineage.recognising import ids_by_links, recognise, with_ids
from deskhand.text.lineage.sentences import Sentence
from deskhand.text.lineage.tracing import Link


def reclaim(rows: Rows, key: Key, name: Name, written: Sequence[Sentence], writers: Iterable[Key]) -> None:
    """`written` are the late entry's sentences, and `writers` the entries that wrote any of them too."""
    agents = sorted({each for each in writers if rows.actor(each) != PERSON})
    if not agents or not (late := rows.version(key, name)):
        return
    changed: list[tuple[Key, Name]] = []
    for each in (each for each in agents if was_saved_before(rows.history, late, each[0])):
        copy = rows.version(each, rows.name(each, name))
        if copy and (given := _as_copies(late, written, copy)):
            changed += ((each, found) for found in _rename(rows, copy, given))
    if changed:
        rows.update(late, {"lent": [link_to(name, *each) for each in changed]})


def _as_copies(late: Version, written: Sequence[Sentence], copy: Version) -> list[tuple[int, IdRun]]:
    """Other ids for what one entry wrote of the late one's own words."""
    news = [each for region in copy.regions() for each in region.new]
    found = recognise(late.after.text, written, copy.after.text, news)
    born, given = birth(*key_of(copy.entry)), []
    for at, (first, size) in ids_by_links(late.after.ids, found.links) if found.is_telling else ():
        offset = 0
        for had, length in copy.after.ids.runs(at, at + size):
            is_ones_own = origin_of(first)[:2] == key_of(late.entry)
            if is_ones_own and made_in(had) == copy.entry.change:
                given.append((at + offset, IdRun(copy_of(first + offset, born + at + offset), length)))
            offset += length
    return given


def _rename(rows: Rows, copy: Version, given: Sequence[tuple[int, IdRun]]) -> list[Name]:
    """In the entry, and in those that have since pasted its words or put them back. Gives their texts."""
    old = Ids.joined(copy.after.ids.cut(at, at + run.size) for at, run in given)
    new = Ids(run for _, run in given)
    rows.update(copy, {"pieces": flat(with_ids(copy.pieces, given, only_new=False))})
    names = [copy.name]
    for name in names:
        for version in list(rows.lineage(*name).since(key_of(copy.entry))):
            names += dict.fromkeys(other for _, other in version.linked("to") if other not in names)
            renamed = [
                each
                for place in Ids(version.pieces).places(old.runs())
                for at, first, size in old.places([place[1:]])
                for each in ids_by_links(new, [Link(place.start + first - place.first, at, size)])
            ]
            if renamed:
                rows.update(version, {"pieces": flat(with_ids(version.pieces, renamed, only_new=False))})
    return names
