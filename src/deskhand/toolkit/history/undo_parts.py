"""What an undo or redo must itself take back of the changes that were made in parts."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping

from deskhand.store import Transaction
from deskhand.store.change import Change
from deskhand.store.journal_schema import EXISTENCE, Entry
from deskhand.text.folding import name_key


def entries_of_parts(tx: Transaction, targets: Mapping[int, Change], own: Collection[Entry]) -> list[Entry]:
    """An edit's parts in no group go back with it. The others are left to a `Sync`, which takes turns with
    other writers, apart from what may stand in the way of the targets' `own` entries."""
    found = tx.history.parts_of(min(targets), max(targets)) if targets else ()
    taken, left = list[Entry](), list[Change]()
    for part in found:
        if whole := targets.get(part.run or 0):
            if whole.kind == "edit" and not part.group:
                taken += tx.history.entries_of(part.number)
            else:
                left.append(part)
    tables = {name for part in left for name in part.tables.split()}
    earlier = [each for each in (*own, *taken) if each.table in tables and each.change < left[0].number]
    if not earlier:
        return taken
    return taken + _in_the_way(
        (each for part in left for each in tx.history.entries_of(part.number)), earlier
    )


def _in_the_way(entries: Iterable[Entry], earlier: Iterable[Entry]) -> list[Entry]:
    """Those that concern the same record or name as an earlier one, or as another that is in the way."""
    concerning = defaultdict[Hashable, list[Entry]](list)
    for entry in entries:
        for each in _concerns(entry):
            concerning[each].append(entry)
    due: list[Hashable] = []
    for entry in earlier:
        for each in _concerns(entry):
            later = (other for other in concerning.get(each, ()) if other.change > entry.change)
            if any(entry.delta is None or other.field == entry.field for other in later):
                due.append(each)
    found = {}
    while due:
        for entry in concerning.pop(due.pop(), ()):
            found[entry.change, entry.position] = entry
            due += _concerns(entry)
    return list(found.values())


def _concerns(entry: Entry) -> Iterator[Hashable]:
    """Its record, and each value that may be a name which only one record can have."""
    yield entry.table, entry.record
    for side in (entry.before, entry.after) if entry.delta is None else ():
        values = (side or {}) if entry.field == EXISTENCE else {entry.field: side}
        yield from (
            (entry.table, name, name_key(each)) for name, each in values.items() if isinstance(each, str)
        )
