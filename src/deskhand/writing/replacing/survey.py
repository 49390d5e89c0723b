"""What a replacement would do in each of the drafts that it is given."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from deskhand.text.passages import Passage
from deskhand.toolkit import Context, Message, Refusal, Transaction, invalid
from deskhand.writing.books.tree import chapters_of
from deskhand.writing.drafts import DRAFTS, Draft, live
from deskhand.writing.lookup import open_draft
from deskhand.writing.replacing.heading_links import Reworded, heading_links, reworded_headings
from deskhand.writing.replacing.matches import Match, Matches
from deskhand.writing.replacing.wording import Replacement
from deskhand.writing.suggestions.making import must_suggest

MAX_MATCHES = 10_000
_READ_AT_ONCE, _CHECKED_AT_ONCE = 200, 5_000


class Found(NamedTuple):
    draft: Draft
    matches: list[Match]
    passages: list[Passage]
    left: list[Match]
    headings: list[Reworded]


class Survey(NamedTuple):
    found: list[Found]
    """The drafts that have the phrase at all, in chapter order or as they were named."""
    relinks: dict[str, list[Passage]]
    """By draft, the edits to links whose headings are reworded."""


def survey(
    tx: Transaction, replacement: Replacement, drafts: Sequence[str] | None, folder: str | None
) -> list[Found]:
    if bool(drafts) == bool(folder):
        next_step = Message("Choose drafts or a folder.", agent='The folder "." has every draft.')
        raise invalid("drafts", "give either this or a folder.", next_step)
    found, room = [], MAX_MATCHES
    for draft in _likely(tx, replacement, drafts, folder):
        each = found_in(draft, replacement, room)
        room -= len(each.matches)
        if each.matches or each.left:
            found.append(each)
    return found


def found_in(draft: Draft, replacement: Replacement, room: int = MAX_MATCHES) -> Found:
    reading, matches, left = Matches(draft.text, replacement), list[Match](), list[Match]()
    for match in reading.in_prose():
        (left if match.left else matches).append(match)
        if len(matches) > room:
            raise too_many(MAX_MATCHES, "replace")
    left += islice(reading.outside_prose(), MAX_MATCHES)
    passages = reading.passages(matches)
    return Found(draft, matches, passages, left, reworded_headings(draft, passages) if passages else [])


def as_it_stands(ctx: Context, replacement: Replacement, earlier: Sequence[Found]) -> Survey:
    """From what was found before the transaction. Only a draft that has changed since is read again."""
    tx, found = ctx.tx, []
    for start in range(0, len(earlier), _CHECKED_AT_ONCE):
        some = earlier[start : start + _CHECKED_AT_ONCE]
        rows = tx.values(
            DRAFTS, ["id", "revision"], DRAFTS.c.id.in_([each.draft.id for each in some]), live()
        )
        versions = {row.id: row.revision for row in rows}
        for each in (each for each in some if each.draft.id in versions):
            is_same = versions[each.draft.id] == each.draft.revision
            found.append(each if is_same else found_in(tx.require(DRAFTS, each.draft.id), replacement))
    relinks = defaultdict(list)
    for each in (each for each in found if each.headings and not must_suggest(ctx, each.draft.id)):
        for draft_id, passage in heading_links(tx, each.draft, each.headings):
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
