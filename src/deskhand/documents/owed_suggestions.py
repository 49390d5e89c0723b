"""A large import's suggestions are stored in parts, so that no other writer waits for them all.

The import's own change has the first part, and notes the others as owed. A crash leaves them for next time.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import Any

from deskhand.text.passages import Passage
from deskhand.toolkit import Record, Session, Sync, Table, Transaction
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.suggestions.making import Offer, suggest_all
from deskhand.writing.suggestions.tables import SUGGESTIONS
from deskhand.writing.working_copy.turns import let_others_in

AT_ONCE = 2_000


class OwedPart(Record):
    change: int
    position: int
    offers: dict[str, Any]
    """For each draft, the other fields of each `Offer`."""


OWED_PARTS = Table(OwedPart, name="owed_suggestions", history="operational")


def suggest_in_parts(tx: Transaction, offers: Sequence[Offer]) -> int:
    """Gives the number of those that follow once the transaction is committed."""
    first, *later = _parts(offers) or [[]]
    suggest_all(tx, first)
    for position, part in enumerate(later):
        by_draft = defaultdict[str, list[Any]](list)
        for draft, version, passage, *rest in part:
            by_draft[draft].append([version, list(passage), *rest])
        tx.insert(OWED_PARTS, OwedPart(change=tx.change_number, position=position, offers=dict(by_draft)))
    return len(offers) - len(first)


def _parts(offers: Sequence[Offer]) -> list[list[Offer]]:
    """A group stays together, and so do the offers at one place, whose order counts."""
    of_group: dict[Hashable, int] = {}
    of_place: dict[tuple[str, int], int] = {}
    for at, each in enumerate(offers):
        own, place = at // AT_ONCE, (each.draft, each.passage.start)
        number = own if each.group is None else of_group.setdefault(each.group, of_place.get(place, own))
        of_place[place] = min(number, of_place.get(place, own))
    parts = defaultdict(list)
    for each in offers:
        parts[of_group.get(each.group, of_place[each.draft, each.passage.start])].append(each)
    return [parts[number] for number in sorted(parts)]


def store_owed(session: Session, ids: Collection[str] | None = None) -> None:
    """All of it, whichever suggestions are asked about. Two processes may share the work."""
    session = session.unrestricted()
    with session.read() as tx:
        owed = sorted(tx.values(OWED_PARTS, ["change", "position", "id"]))
    for change, _, part_id in owed:
        let_others_in()
        with session.continuing(change) as tx:
            if part := tx.get(OWED_PARTS, part_id):
                tx.delete(OWED_PARTS, part_id)
                suggest_all(tx, _offers_in(tx, part))


def _offers_in(tx: Transaction, part: OwedPart) -> Iterator[Offer]:
    for draft, offers in part.offers.items():
        if tx.count(DRAFTS, id=draft):  # Its creation may have been undone meanwhile.
            yield from (Offer(draft, version, Passage(*passage), *rest) for version, passage, *rest in offers)


def erase_owed(tx: Transaction, draft_ids: Collection[str]) -> None:
    for part in tx.find(OWED_PARTS):
        kept = {draft: offers for draft, offers in part.offers.items() if draft not in draft_ids}
        tx.update(OWED_PARTS, part.id, offers=kept)


OWED_SUGGESTIONS = Sync(SUGGESTIONS, store_owed, store_owed, store_owed)
