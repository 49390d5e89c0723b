"""Following files to their new places. A folder's move changes no text, so that is not read or compared."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from os import DirEntry

from deskhand.toolkit import Transaction
from deskhand.writing.file_records import FILES, DraftFile
from deskhand.writing.working_copy.disk.files import File, signature_at
from deskhand.writing.working_copy.reconciling import WorkingCopy, as_last_seen
from deskhand.writing.working_copy.turns import LIGHT_WORK, fit_one_turn, in_turns

_DOING = "Following moved notes"


def moved_with_folders(lost: Sequence[DraftFile], new: Mapping[str, DirEntry[str]]) -> dict[DraftFile, File]:
    """Of many files, those that have kept their names and signatures. Their texts are left out."""
    if fit_one_turn(lost) or fit_one_turn(new):
        return {}
    places = defaultdict(list)
    for path, entry in new.items():
        places[entry.name, signature_at(entry)].append(path)
    claims = defaultdict(list)
    for known in (each for each in lost if each.signature):
        claims[posixpath.basename(known.path), known.signature].append(known)
    moved = {
        known: File(paths[0], "", known.digest, known.signature, known.inode, known.read_only)
        for key, (known, *rivals) in claims.items()
        if not rivals and len(paths := places[key]) == 1
    }
    return {} if fit_one_turn(moved) else moved


def take_in_moves(copy: WorkingCopy, moved: Mapping[DraftFile, File]) -> None:
    """Each is a change of its own, unless many have kept their texts."""

    def due(tx: Transaction, some: Sequence[DraftFile]) -> list[DraftFile]:
        claimed = copy.recorded_among(tx, [moved[each].path for each in some])
        return [each for each in not_written_since(tx, some) if moved[each].path not in claimed]

    def together(some: Sequence[DraftFile]) -> None:
        with copy.in_one_change([each.id for each in some]) as tx:
            for known in due(tx, some):
                file = replace(moved[known], text=as_last_seen(tx, tx.require(FILES, known.id)).text)
                copy.take_in_within(tx, known.id, file)

    def one_by_one(some: Sequence[DraftFile]) -> None:
        with copy.session.in_one_commit():
            with copy.session.read() as tx:
                some = due(tx, some)
            for known in some:
                copy.take_in(known.id, moved[known])

    # By path, as they were taken up, which is the quickest order for the indexes.
    others = sorted(moved, key=attrgetter("path"))
    if not fit_one_turn(unchanged := [each for each in others if moved[each].digest == each.digest]):
        in_turns(copy, _DOING, unchanged, together, times=LIGHT_WORK)
        others = [each for each in others if moved[each].digest != each.digest]
    in_turns(copy, _DOING, others, one_by_one)


def not_written_since(tx: Transaction, seen: Sequence[DraftFile]) -> list[DraftFile]:
    """The others' files came back, and a call has dealt with them."""
    tx.preload(FILES, (each.id for each in seen))
    return [each for each in seen if (now := tx.get(FILES, each.id)) and now.digest == each.digest]
