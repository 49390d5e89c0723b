"""The person's tools for suggestions."""

from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field

from deskhand.text.folding import name_key
from deskhand.toolkit import (
    PAGE_SIZE,
    PERSON_ONLY,
    PERSON_SCOPE,
    Caller,
    Context,
    KeepBlank,
    Limit,
    Model,
    Page,
    Record,
    Session,
    Synonyms,
    Table,
    invalid,
    next_cursor,
    query_agent_name,
    read_cursor,
    tool,
)
from deskhand.writing.books.tree import in_chapter_order
from deskhand.writing.drafts import DRAFTS, MAX_BYTES, DraftName, live
from deskhand.writing.editing.matching import line_number
from deskhand.writing.file_records import current_folder
from deskhand.writing.lookup import draft_named
from deskhand.writing.suggestions.placing import Placer
from deskhand.writing.suggestions.resolving import Decision, resolve, waiting_with
from deskhand.writing.suggestions.tables import (
    SUGGESTING_AGENTS,
    SUGGESTING_DRAFTS,
    SUGGESTIONS,
    SuggestingAgent,
    SuggestingDraft,
    Suggestion,
    as_made,
)
from deskhand.writing.working_copy import DRAFT_FILES, refresh_named

MAX_DECISIONS = 20_000
"""All of an editor's changes to a book are accepted as one."""

SuggestionState = Literal["pending", "stale", "accepted", "amended", "rejected"]


class SuggestionView(Model):
    id: str
    draft: str
    title: str
    author: str
    reason: str
    state: SuggestionState
    line: int | None
    before: str
    after: str
    at: str
    untracked: bool | None
    """An editor made it with tracking off."""
    group: str | None


class Suggestions(Page):
    suggestions: list[SuggestionView]
    suggesting_agents: list[str]
    suggesting_drafts: list[str]


class SuggestionDecision(Model):
    id: str
    action: Annotated[Literal["accept", "amend", "reject"], Synonyms("decision", "outcome", "state")]
    text: Annotated[
        str | None,
        Field(max_length=MAX_BYTES, description="To amend: your own wording of `after`"),
        KeepBlank,
        Synonyms("replace", "after"),
    ] = None


class Resolution(Model):
    id: str
    state: SuggestionState
    draft: str
    version: int


class SuggestionsResolved(Model):
    suggestions: list[Resolution]


class ModeSet(Model):
    summary: str


def _before_finding(session: Session, arguments: Any) -> None:
    if arguments.draft:
        refresh_named(session, [arguments.draft])
        return
    with session.read() as tx:
        ids = {row.draft for row in tx.values(SUGGESTIONS, ["draft"], waiting="yes")}
    DRAFT_FILES.pull(session, ids)


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_before_finding)
def find_suggestions(
    ctx: Context,
    draft: DraftName | None = None,
    status: Literal["waiting", "accepted", "amended", "rejected"] = "waiting",
    limit: Limit = PAGE_SIZE,
    cursor: str | None = None,
) -> Suggestions:
    """List suggestions by draft, in chapter order and then oldest first, and the agents and drafts that are
    set to suggest. One that waits is `pending`, or `stale` if its passage has changed since."""
    tx, offset = ctx.tx, read_cursor(cursor)
    wanted: dict[str, Any] = {"waiting": "yes"} if status == "waiting" else {"outcome": status}
    if draft:
        wanted["draft"] = draft_named(tx, draft).id
    of_live = SUGGESTIONS.c.draft.in_(
        tx.subquery(DRAFTS, "id", live(), DRAFTS.c.folder == current_folder(tx))
    )
    counts: dict[str, int] = dict(map(tuple, tx.values(SUGGESTIONS, ["draft", "count()"], of_live, **wanted)))
    found, total = list[Suggestion](), 0
    for draft_id in in_chapter_order(tx, counts):
        if len(found) < limit and total + counts[draft_id] > offset:
            page: dict[str, Any] = {
                "limit": limit - len(found),
                "offset": max(offset - total, 0),
                "draft": draft_id,
            }
            found += tx.find(SUGGESTIONS, order_by=as_made(), **wanted | page)
        total += counts[draft_id]
    placer = cache(lambda draft_id: Placer(tx, tx.require(DRAFTS, draft_id)))
    return Suggestions(
        suggestions=[_view(ctx, each, placer(each.draft)) for each in found],
        suggesting_agents=sorted(agent.name for agent in tx.find(SUGGESTING_AGENTS)),
        suggesting_drafts=sorted(tx.require(DRAFTS, each.id).path for each in tx.find(SUGGESTING_DRAFTS)),
        total=total,
        next_cursor=next_cursor(offset, limit, total),
    )


def _before_resolving(session: Session, arguments: Any) -> None:
    with session.read() as tx:
        found = (tx.get(SUGGESTIONS, each.id) for each in arguments.suggestions if each.action != "reject")
        ids = {member.draft for each in found if each for member in (each, *waiting_with(tx, each))}
    if ids:
        refresh_named(session, ids)


@tool(effect="write", idempotent=False, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_before_resolving)
def resolve_suggestions(
    ctx: Context,
    suggestions: Annotated[
        list[SuggestionDecision], Field(max_length=MAX_DECISIONS), Synonyms("items", "decisions", "ids")
    ],
) -> SuggestionsResolved:
    """Accept, amend or reject suggestions. Whatever was written since they were made stays. One that is
    stale, or overlaps one before it, is left waiting and named in a warning; the others are resolved.
    Those of one `group` are resolved together."""
    decisions = [
        Decision(each.id, each.action, each.text, f"suggestions[{at}]") for at, each in enumerate(suggestions)
    ]
    version = cache(lambda draft_id: ctx.tx.require(DRAFTS, draft_id).revision)
    return SuggestionsResolved(
        suggestions=[
            Resolution(
                id=each.id, state=each.outcome or "stale", draft=each.draft, version=version(each.draft)
            )
            for each in resolve(ctx, decisions)
        ]
    )


def _before_setting(session: Session, arguments: Any) -> None:
    if arguments.draft:
        refresh_named(session, [arguments.draft])


@tool(effect="write", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_before_setting)
def set_edit_mode(
    ctx: Context,
    mode: Literal["suggest", "apply"],
    agent: str | None = None,
    draft: DraftName | None = None,
    new: Annotated[bool, Field(description="The name is meant, though none has called by it yet")] = False,
) -> ModeSet:
    """Have one agent, or every agent in one draft, suggest its edits instead of applying them. An edit is
    applied only if neither its agent nor its draft is set to suggest."""
    if bool(agent) == bool(draft):
        raise invalid("agent", "give either this or draft.", "Call once for each.")
    if draft:
        found = draft_named(ctx.tx, draft)
        _keep(ctx, SUGGESTING_DRAFTS, SuggestingDraft(id=found.id, draft=found.id), mode == "suggest")
        whose = f"Agents' edits to “{found.title}”"
    else:
        key = name_key(agent or "")
        name = (Caller.assistant() if key == "assistant" else Caller.agent(agent or "")).name
        if key != "assistant":
            query_agent_name(ctx, name, is_meant=new or ctx.tx.get(SUGGESTING_AGENTS, key) is not None)
        _keep(ctx, SUGGESTING_AGENTS, SuggestingAgent(id=key, name=name), mode == "suggest")
        whose = f"Edits by {name}"
    return ModeSet(summary=f"{whose} are {'suggested' if mode == 'suggest' else 'applied'}.")


def _keep(ctx: Context, table: Table[Any], record: Record, is_wanted: bool) -> None:
    if is_wanted:
        ctx.tx.save(table, record)
    elif ctx.tx.get(table, record.id):
        ctx.tx.delete(table, record.id)


def _view(ctx: Context, suggestion: Suggestion, placer: Placer) -> SuggestionView:
    passage = None if suggestion.outcome else placer.passage_for(suggestion, suggestion.new)
    return SuggestionView(
        id=suggestion.id,
        draft=suggestion.draft,
        title=placer.draft.title,
        author=suggestion.author,
        reason=suggestion.reason,
        state=suggestion.outcome or ("pending" if passage else "stale"),
        line=line_number(placer.draft.text, passage.start) if passage else None,
        before=suggestion.old,
        after=suggestion.new if suggestion.amended_to is None else suggestion.amended_to,
        at=ctx.time.iso(ctx.tx, suggestion.created_at),
        untracked=suggestion.untracked or None,
        group=suggestion.group,
    )
