"""What a replacement would do in each of the drafts that it is given."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from deskhand.text.passages import Passage
from deskhand.toolkit import Context, Message, Refusal, Transaction, invalid
from deskhand.writing.books.tree import chapters_of
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.lookup import open_draft
from deskhand.writing.replacing.heading_links import heading_links
from deskhand.writing.replacing.matches import Match, Matches
from deskhand.writing.replacing.wording import Replacement
from deskhand.writing.suggestions.making import must_suggest

MAX_MATCHES = 10_000
_READ_AT_ONCE = 200


class Found(NamedTuple):
    draft: Draft
    matches: list[Match]
    passages: list[Passage]
    left: list[Match]


class Survey(NamedTuple):
    found: list[Found]
    """The drafts that have the phrase at all, in chapter order or as they were named."""
    relinks: dict[str, list[Passage]]
    """By draft, the edits to links whose headings are reworded."""


def survey(
    ctx: Context, replacement: Replacement, drafts: Sequence[str] | None, folder: str | None
) -> Survey:
    if bool(drafts) == bool(folder):
        next_step = Message("Choose drafts or a folder.", agent='The folder "." has every draft.')
        raise invalid("drafts", "give either this or a folder.", next_step)
    found, room = [], MAX_MATCHES
    for draft in _likely(ctx.tx, replacement, drafts, folder):
        reading, matches, left = Matches(draft.text, replacement), list[Match](), list[Match]()
        for match in reading.in_prose():
            (left if match.left else matches).append(match)
            if len(matches) > room:
                raise too_many(MAX_MATCHES, "replace")
        room -= len(matches)
        left += islice(reading.outside_prose(), MAX_MATCHES)
        if matches or left:
            found.append(Found(draft, matches, reading.passages(matches), left))
    relinks = defaultdict(list)
    for each in (each for each in found if each.passages and not must_suggest(ctx, each.draft.id)):
        for draft_id, passage in heading_links(ctx.tx, each.draft, each.passages):
            relinks[draft_id].append(passage)
    for each in (each for each in found if each.draft.id in relinks):
        changed = {at for passage in relinks[each.draft.id] for at in range(passage.start, passage.end)}
        each.left[:] = [match for match in each.left if match.start not in changed]
    return Survey(found, {draft_id: sorted(passages) for draft_id, passages in relinks.items()})


def too_many(limit: int, verb: str) -> Refusal:
    problem = f"find: this matches more than {limit:,} times, which is the most to {verb} at once."
    next_step = "Nothing was changed. Look for a longer phrase, or in fewer drafts."
    return Refusal("too_large", problem, next_step, field="find", limit=limit)


def _likely(
    tx: Transaction, replacement: Replacement, names: Sequence[str] | None, folder: str | None
) -> Iterator[Draft]:
    if names:
        named = (open_draft(tx, name, f"drafts[{at}]") for at, name in enumerate(names))
        yield from {each.id: each for each in named if replacement.may_be_in(each.text)}.values()
        return
    ids = [each.id for each in chapters_of(tx, folder or "")]
    for start in range(0, len(ids), _READ_AT_ONCE):
        some = ids[start : start + _READ_AT_ONCE]
        rows = tx.values(DRAFTS, ["id", "text"], DRAFTS.c.id.in_(some))
        likely = [row.id for row in rows if replacement.may_be_in(row.text)]
        drafts = {each.id: each for each in tx.find(DRAFTS, DRAFTS.c.id.in_(likely))} if likely else {}
        yield from (drafts[each] for each in some if each in drafts)
