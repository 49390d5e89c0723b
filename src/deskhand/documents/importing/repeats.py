"""Leaving out the changes that an earlier import brought, when a file comes a second time."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from rapidfuzz import fuzz

from deskhand.documents.importing.origin import Origin
from deskhand.documents.importing.trimming import trimmed
from deskhand.text.passages import Passage, changed_passages
from deskhand.toolkit import Transaction
from deskhand.writing.earlier_versions import text_at
from deskhand.writing.suggestions.making import Offer
from deskhand.writing.suggestions.tables import SUGGESTIONS, Suggestion

_MIN_LIKENESS = 70
"""Out of 100, between two forms of one insertion."""


def not_yet_made(tx: Transaction, offers: list[Offer], origin: Origin) -> Iterator[Offer]:
    """One that was accepted or rejected has been made too."""
    texts = {(part.draft, part.version): part.text for part in origin.book.parts}

    @cache
    def core(draft: str, version: int, passage: Passage) -> tuple[str, Passage]:
        return draft, _core(texts.get((draft, version), ""), passage)

    made: dict[tuple[str, Passage], list[Suggestion]] = defaultdict(list)
    for each in tx.find(SUGGESTIONS, SUGGESTIONS.c.draft.in_({each.draft for each in offers})):
        made[core(each.draft, each.base_version, Passage(each.start, each.old, each.new))].append(each)
    if not made:
        yield from offers
        return
    offered = [core(each.draft, each.base_version, each.passage) for each in offers]
    withdrawn: dict[tuple[str, int], list[Suggestion]] = defaultdict(list)
    for each in (each for key in made.keys() - offered for each in made[key]):
        withdrawn[each.draft, each.start].append(each)

    def of_this_round(found: list[Suggestion], offer: Offer) -> list[Suggestion]:
        return [each for each in found if not _is_of_earlier_round(each, offer, origin)]

    def is_made(offer: Offer) -> bool:
        alike = made.get(core(offer.draft, offer.base_version, offer.passage), [])
        return any(_is_same(each, offer) for each in of_this_round(alike, offer))

    for offer in (each for each in offers if not is_made(each)):
        begun = [] if offer.passage.old else withdrawn.pop((offer.draft, offer.passage.start), [])
        if not is_made(rest := _going_on(tx, offer, of_this_round(begun, offer))):
            yield rest


def _core(text: str, passage: Passage) -> Passage:
    """The same for all ways to mark one change, as with the space before a new word or the one after it."""
    start, old, new = trimmed(passage)
    words = old or new
    while not (old and new) and words and text[start - 1 : start] == words[-1] and start:
        start, words = start - 1, words[-1] + words[:-1]
    return Passage(start, old, new) if old and new else Passage(start, old and words, new and words)


def _is_of_earlier_round(made: Suggestion, offer: Offer, origin: Origin) -> bool:
    """An editor may ask again, in the next copy, for what the writer turned down."""
    if not (made.outcome and origin.is_marked and origin.copy):
        return False
    return made.base_version != offer.base_version or made.created_at < origin.copy.created_at


def _is_same(made: Suggestion, offer: Offer) -> bool:
    """Whoever made it: two editors may add one comma, and an editor may accept their own change."""
    is_own = made.author == offer.author or made.untracked or offer.untracked
    is_alone = made.group is None and offer.group is None and made.base_version == offer.base_version
    return is_own or is_alone


def _going_on(tx: Transaction, offer: Offer, begun: list[Suggestion]) -> Offer:
    """An editor who works on in the file may reword an insertion. Its two forms must not both go in."""
    new = offer.passage.new
    for each in sorted(begun, key=lambda each: -each.revision):
        is_earlier_form = (each.author, each.base_version) == (offer.author, offer.base_version)
        if each.old or each.group or not is_earlier_form or each.outcome == "rejected":
            continue
        if fuzz.partial_ratio(new, each.new) < _MIN_LIKENESS:
            continue
        if each.outcome is None:
            tx.delete(SUGGESTIONS, each.id)
        elif (start := _place_once_accepted(tx, each)) is not None:
            words = each.amended_to or each.new
            return offer._replace(base_version=each.revision, passage=Passage(start, words, new))
    return offer


def _place_once_accepted(tx: Transaction, made: Suggestion) -> int | None:
    before, after = (text_at(tx, made.draft, each) or "" for each in (made.base_version, made.revision))
    words = made.amended_to or made.new
    above = (each for each in changed_passages(before, after) if each.end < made.start)
    near = made.start + sum(len(each.new) - len(each.old) for each in above)
    places = after.find(words, near), after.rfind(words, 0, near + len(words))
    return min((each for each in places if each >= 0), key=lambda each: abs(each - near), default=None)
