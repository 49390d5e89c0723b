"""Following whole blocks through a change, while sentences go in and out of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from deskhand.text.lineage.document import TrackedText
from deskhand.text.lineage.ids import Ids, made_in
from deskhand.text.lineage.recognising import unclaimed

_Block = tuple[int, int]


def followed(own: Ids, since: int, before: TrackedText, after: TrackedText) -> Ids:
    """The characters that make up these blocks once the change is made. What it cut stays among them.

    They have been followed from the change `since`, but not through those that are being reversed. Whatever
    those put into the company of other text is on its way back, and makes no block another's.
    """
    found = _blocks_with(before, own)
    foreign = Ids(run for run in _ids_of(before, found).without(own).runs() if made_in(run[0]) <= since)
    hosts = [block for block, size in _blocks_with(before, foreign).items() if size > found[block]]
    away = own.without(own.without(_ids_of(before, hosts)))
    ours = found.keys() - hosts
    own = Ids.joined([own.without(away), _ids_of(before, ours).without(own)])
    # Text that is pasted back in was in no block just before.
    sources = [before.ids.cut(*each) for each in ours] + [own.without(before.ids)]
    shares: defaultdict[_Block, float] = defaultdict(float)
    for source in sources:
        for block, share in _shares(after, source, 0 if source.overlaps(before.ids) else len(source)).items():
            shares[block] = max(shares[block], share)
    heirs = [each for each in shares if _is_heir(each, shares[each], own, since, before, after)]
    # A block that was joined whole to a larger one is still there, though that is not its heir.
    lost = _ids_of(after, shares.keys() - {*heirs, *_holding_whole(ours, before, after)})
    given = _ids_of(after, (each for host in hosts for each in _given_to(host, away, before, after)))
    kept = Ids.joined([own.without(lost), away.without(given)])
    return Ids.joined([kept, _ids_of(after, heirs).without(kept)]).without(foreign)


def _given_to(host: _Block, guests: Ids, before: TrackedText, after: TrackedText) -> Iterator[_Block]:
    """The other text's blocks to which a lesser part of a host's guests has gone."""
    ids = before.ids.cut(*host)
    for block, _ in _blocks_with(after, ids.without(ids.without(guests))).most_common()[1:]:
        if _blocks_with(before, after.ids.cut(*block).without(ids)):
            yield block


def _holding_whole(blocks: Iterable[_Block], before: TrackedText, after: TrackedText) -> Iterator[_Block]:
    for ids in (before.ids.cut(*each) for each in blocks):
        found = _blocks_with(after, ids)
        if len(found) == 1 and not unclaimed(before, before.weights(ids), _ids_of(after, found)):
            yield from found


def _is_heir(
    block: _Block, share: float, own: Ids, since: int, before: TrackedText, after: TrackedText
) -> bool:
    """A block with the text of two is the one that has put the greater part of itself into it."""
    held = after.ids.cut(*block)
    others = _blocks_with(before, held.without(own))
    theirs = max((_shares(after, before.ids.cut(*each)).get(block, 0) for each in others), default=0)
    # Older text that is pasted in with it was in no block just before, but has come as one.
    pasted = sum(
        size for first, size in held.without(own).without(before.ids).runs() if made_in(first) <= since
    )
    if 2 * pasted > len(held):
        theirs = max(theirs, 0.5)
    return share > theirs or (share == theirs and sum(others.values()) < _blocks_with(after, own)[block])


def _shares(document: TrackedText, ids: Ids, whole: int = 0) -> dict[_Block, float]:
    """Which part of these characters each block has: of `whole`, or else of those that are left."""
    found = _blocks_with(document, ids)
    return {block: size / (whole or found.total()) for block, size in found.items()}


def _blocks_with(document: TrackedText, ids: Ids) -> Counter[_Block]:
    found: Counter[_Block] = Counter()
    for sentence, size in document.weights(ids, by_words=True).items():
        found[document.block_span(sentence.start, sentence.end)] += size
    return found


def _ids_of(document: TrackedText, blocks: Iterable[_Block]) -> Ids:
    return Ids(chain.from_iterable(document.ids.runs(*each) for each in sorted(blocks)))
