"""The person's tools for authorship and the edit share."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import Field

from deskhand.dates.zones import day_end, day_start
from deskhand.settings.values import settings_of
from deskhand.text.folding import name_key
from deskhand.toolkit import PERSON_ONLY, PERSON_SCOPE, Context, Model, Session, Synonyms, tool
from deskhand.writing.authorship.figures import Author, EditShare
from deskhand.writing.authorship.selection import drafts_among, ids_of_genre, touched_by_agents
from deskhand.writing.drafts import DraftName
from deskhand.writing.lookup import draft_named
from deskhand.writing.working_copy import refresh_all, refresh_draft


class AuthoredPassage(Model):
    actor: str
    start: int
    end: int


class DraftAuthorship(Model):
    id: str
    title: str
    version: int
    authors: list[Author]
    passages: list[AuthoredPassage]
    edit_share: EditShare | None


class DraftShare(EditShare):
    id: str
    title: str
    day: str
    """When an agent last wrote in it."""


class GenreTrend(Model):
    genre: str | None
    share: float
    drafts: list[DraftShare]


class WordsWritten(Model):
    day: str
    actor: str
    words: int


class WritingReport(Model):
    genres: list[GenreTrend]
    days: list[str]
    """All that were counted, those without words too."""
    words_per_day: list[WordsWritten]


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=refresh_draft)
def get_authorship(ctx: Context, draft: DraftName) -> DraftAuthorship:
    """Show who wrote each passage of a draft, and its edit share. The passages cover the whole text in order,
    and `start` and `end` count its code points."""
    from deskhand.writing.authorship.keeping import trace_of
    from deskhand.writing.authorship.measuring import authors, edit_share

    found = draft_named(ctx.tx, draft)
    with trace_of(ctx.tx, found) as trace:
        return DraftAuthorship(
            id=found.id,
            title=found.title,
            version=found.revision,
            authors=authors(trace),
            passages=[
                AuthoredPassage(actor=actor, **span._asdict())
                for span, actor in trace.authors.by_actor(trace.document)
            ],
            edit_share=edit_share(trace),
        )


def _before_reporting(session: Session, arguments: Any) -> None:
    refresh_all(session, names_links=False)


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_before_reporting)
def get_writing_report(
    ctx: Context,
    genre: Annotated[str | None, Field(max_length=100)] = None,
    days: Annotated[
        int, Field(ge=0, le=3_660, description="How many days of words, ending today"), Synonyms("since")
    ] = 30,
) -> WritingReport:
    """Show the trend of the edit share in each genre, oldest draft first, and the words that each actor wrote
    on each day. For one draft, use get_authorship."""
    from deskhand.writing.authorship.measuring import DATED_SHARE
    from deskhand.writing.authorship.written import tally, words_written

    tx, zone = ctx.tx, settings_of(ctx.tx).zone
    today = tx.now.astimezone(zone).date()
    first_day = today - timedelta(days=days - 1)
    among = None if genre is None else ids_of_genre(tx, genre)
    written = tally(words_written(tx, day_start(first_day, zone), day_end(today, zone), among).values())
    shares: list[tuple[datetime, Any, EditShare]] = []
    for draft in drafts_among(tx, touched_by_agents(tx), genre):
        if dated := DATED_SHARE.of(tx, draft):
            shares.append((dated[0].astimezone(zone), draft, dated[1]))
    return WritingReport(
        genres=_trends(shares),
        days=[str(first_day + timedelta(days=number)) for number in range(days)],
        words_per_day=[
            WordsWritten(day=str(day), actor=actor, words=words) for (actor, day), words in written.items()
        ],
    )


def _trends(shares: list[tuple[datetime, Any, EditShare]]) -> list[GenreTrend]:
    by_genre: defaultdict[str, list[DraftShare]] = defaultdict(list)
    for at, draft, share in sorted(shares, key=lambda each: (each[0], each[1].path)):
        point = DraftShare(id=draft.id, title=draft.title, day=str(at.date()), **vars(share))
        by_genre[name_key(draft.genre or "")].append(point)
    return [
        GenreTrend(genre=genre or None, share=_overall(drafts), drafts=drafts)
        for genre, drafts in sorted(by_genre.items(), key=lambda each: (not each[0], each[0]))
    ]


def _overall(drafts: list[DraftShare]) -> float:
    """Each draft weighs as much as the agents wrote in it."""
    changed = sum(min(each.changed_characters, each.agent_characters) for each in drafts)
    return changed / sum(each.agent_characters for each in drafts)
