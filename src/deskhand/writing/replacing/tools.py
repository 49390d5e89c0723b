"""Replacing a phrase in many drafts, and showing the person its matches first."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from pydantic import Field

from deskhand.text.passages import apply_passages
from deskhand.text.short_forms import clip, counted
from deskhand.toolkit import (
    EVERYONE,
    PERSON_ONLY,
    PERSON_SCOPE,
    Context,
    KeepBlank,
    Model,
    Session,
    Synonyms,
    invalid,
    tool,
)
from deskhand.writing.books.tree import read_folders
from deskhand.writing.drafts import DRAFTS, check_size
from deskhand.writing.editing.matching import line_end, line_number, line_start
from deskhand.writing.filing_tools import DraftNames
from deskhand.writing.replacing import owed
from deskhand.writing.suggestions.making import must_suggest, suggest
from deskhand.writing.working_copy import catch_up, refresh_all, refresh_named

if TYPE_CHECKING:
    from deskhand.writing.replacing.matches import Match
    from deskhand.writing.replacing.survey import Found, Survey
    from deskhand.writing.replacing.wording import Replacement

MAX_SUGGESTED = 1_000
_MAX_PLACES = 5
_MAX_SHOWN = 300
_CONTEXT = 50

Phrase = Annotated[str, Field(max_length=500), KeepBlank]
FolderName = Annotated[str, Field(max_length=1_000)]


class DraftReplaced(Model):
    id: str
    path: str
    count: int
    state: Literal["applied", "suggested"]


class Left(Model):
    why: str
    count: int
    places: list[str]
    """The first few, each as a path and a line."""


class Replaced(Model):
    total: int
    drafts: list[DraftReplaced]
    left: list[Left]
    summary: str


class ShownMatch(Model):
    before: str
    old: str
    new: str
    after: str


class DraftMatches(Model):
    id: str
    title: str
    path: str
    count: int
    matches: list[ShownMatch]


class MatchesFound(Model):
    total: int
    drafts: list[DraftMatches]
    left: list[Left]


class Folders(Model):
    folders: list[str]


class _Beforehand(NamedTuple):
    wording: dict[str, Any]
    replacement: Replacement
    found: list[Found]


def _before_replacing(session: Session, arguments: Any) -> _Beforehand:
    session.grant.require(DRAFTS.read_scope, "replace_in_drafts")  # Its counts tell what the drafts say.
    if arguments.find == arguments.replace and arguments.match_case:
        raise invalid("replace", "this is what is there already.", "Give other words.")
    owed.finish_replacing(session)  # This one may be meant for the words that an earlier one brings.
    return _survey(session, arguments)


def _survey(session: Session, arguments: Any) -> _Beforehand:
    """The drafts are read here, where that keeps no writer waiting."""
    # Slow to load, and few commands read Markdown.
    from deskhand.writing.replacing.survey import survey
    from deskhand.writing.replacing.wording import Replacement

    find = re.sub(r"[ \t]*[\r\n]\s*", " ", arguments.find)  # It may be quoted as it is wrapped.
    if find in ("", " ") or "\1" in find:
        raise invalid("find", "this holds nothing to look for.", "Give a word or a phrase.")
    if re.search("[\r\n]", arguments.replace):
        raise invalid("replace", "this holds a line break.", "Give a word or a phrase on one line.")
    wording: dict[str, Any] = {
        name: getattr(arguments, name) for name in ("replace", "whole_words", "match_case")
    } | {"find": find}
    replacement = Replacement(**wording)
    if arguments.drafts:
        catch_up(session, refresh_named(session, arguments.drafts))
    else:
        refresh_all(session, about=arguments.folder)
    with session.read() as tx, session.working("Reading drafts"):
        return _Beforehand(wording, replacement, survey(tx, replacement, arguments.drafts, arguments.folder))


@tool(effect="write", idempotent=False, scope="drafts:write", audience=EVERYONE, refresh=_before_replacing)
def replace_in_drafts(
    ctx: Context,
    find: Annotated[Phrase, Synonyms("old", "search")],
    replace: Annotated[Phrase, Synonyms("new", "replacement")],
    drafts: DraftNames | None = None,
    folder: FolderName | None = None,
    whole_words: bool = True,
    match_case: bool = True,
) -> Replaced:
    """Replace a word or phrase throughout drafts, or a folder ("." is all). No need to read them first.
    Prose only: code, link targets and front matter are left, and counted. Links to headings follow."""
    from deskhand.writing.links.relinking import apply_relinks  # Slow to load.
    from deskhand.writing.replacing.survey import too_many

    found, relinks = _as_it_stands(ctx)
    changing = [each for each in found if each.matches]
    suggesting = {each.draft.id for each in changing if must_suggest(ctx, each.draft.id)}
    if sum(len(each.matches) for each in changing if each.draft.id in suggesting) > MAX_SUGGESTED:
        raise too_many(MAX_SUGGESTED, "suggest")
    has_relinks = bool(relinks)
    change = f"“{clip(find, 80)}” with “{clip(replace, 80)}”"
    # A heading and the links to it change together.
    plain = (each.draft.id for each in changing if not each.headings)
    later = dict.fromkeys(
        [each for each in plain if each not in suggesting and each not in relinks][owed.AT_ONCE :]
    )
    for draft, _, passages, *_ in changing:
        check_size(apply_passages(draft.text, passages), "replace")
        if draft.id in suggesting:
            for passage in passages:
                suggest(ctx, draft, passage, f"Replaces {change} throughout.")
        elif draft.id not in later:
            ctx.tx.splice(DRAFTS, draft.id, "text", sorted([*passages, *relinks.pop(draft.id, ())]))
            ctx.tx.set_exact_lineage(DRAFTS, draft.id, "text")
    if has_relinks:
        apply_relinks(ctx, relinks)
    owed.owe(ctx, ctx.refreshed.wording, list(later))
    total = sum(len(each.matches) for each in changing)
    following = (
        f" With the {len(later):,} that follow, that makes {counted(len(changing), 'draft')}."
        if later
        else ""
    )
    return Replaced(
        total=total,
        drafts=[
            DraftReplaced(
                id=draft.id,
                path=draft.path,
                count=len(matches),
                state="suggested" if draft.id in suggesting else "applied",
            )
            for draft, matches, *_ in changing
        ],
        left=_left(found),
        summary=f"It replaces {change} in {counted(total, 'place')}.{following}" if total else "",
    )


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_survey)
def find_matches(
    ctx: Context,
    find: Phrase,
    replace: Phrase = "",
    drafts: DraftNames | None = None,
    folder: FolderName | None = None,
    whole_words: bool = True,
    match_case: bool = True,
) -> MatchesFound:
    """Show what replace_in_drafts would change: a count for each draft, and the first 300 matches with the
    words around them."""
    found = _as_it_stands(ctx).found
    listed, room = [], _MAX_SHOWN
    for draft, matches, *_ in (each for each in found if each.matches):
        shown = [_shown(draft.text, each) for each in matches[:room]]
        room -= len(shown)
        listed.append(
            DraftMatches(id=draft.id, title=draft.title, path=draft.path, count=len(matches), matches=shown)
        )
    return MatchesFound(total=sum(each.count for each in listed), drafts=listed, left=_left(found))


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY)
def list_folders(ctx: Context) -> Folders:
    """Give the paths of the folders that hold drafts, for a choice among them."""
    return Folders(folders=sorted(filter(None, read_folders(ctx.tx)), key=str.casefold))


def _as_it_stands(ctx: Context) -> Survey:
    from deskhand.writing.replacing.survey import as_it_stands  # Slow to load.

    return as_it_stands(ctx, ctx.refreshed.replacement, ctx.refreshed.found)


def _left(found: Sequence[Found]) -> list[Left]:
    counts, places = Counter[str](), defaultdict[str, list[str]](list)
    for each in found:
        for match in each.left:
            counts[why := str(match.left)] += 1
            if counts[why] <= _MAX_PLACES:
                places[why].append(f"{each.draft.path}:{line_number(each.draft.text, match.start)}")
    return [Left(why=why, count=count, places=[*dict.fromkeys(places[why])]) for why, count in counts.items()]


def _shown(text: str, match: Match) -> ShownMatch:
    start, end = min(match.start, match.passages[0].start), match.end
    first = line_start(text, start, max(start - _CONTEXT, 0))
    last = line_end(text, end, min(end + _CONTEXT, len(text)))
    before, after = text[first:start], text[end:last]
    return ShownMatch(
        before=before if len(before) < _CONTEXT else "…" + re.sub(r"^[A-Za-z]*", "", before).lstrip(),
        old=text[start:end],
        new=apply_passages(text, match.passages, start, end),
        after=after if len(after) < _CONTEXT else re.sub(r"[A-Za-z]*$", "", after).rstrip() + "…",
    )
