"""The journal's tools: list, undo and redo."""

from typing import Annotated, Any

from pydantic import Field

from deskhand.store import Refusal
from deskhand.store.change import ChangeFilter
from deskhand.toolkit.auth.agents import actor_named
from deskhand.toolkit.context import Context, Session
from deskhand.toolkit.history.undo_report import ChangeView, KeptView, change_view
from deskhand.toolkit.schemas.models import Model, Synonyms
from deskhand.toolkit.schemas.paging import PAGE_SIZE, Limit, Page, read_cursor
from deskhand.toolkit.summaries import Summarizer
from deskhand.toolkit.tool import EVERYONE, tool

HISTORY_SCOPE = "history"
_RUN = "A run of saves, ending with: "

Actor = Annotated[
    str | None, Field(description="person, assistant, or an agent's name"), Synonyms("agent", "by")
]
ChangeIds = Annotated[list[str] | None, Synonyms("ids", "changes")]
PassageIds = Annotated[
    list[str] | None, Field(description="Each a passage_id under kept, to reverse all the same")
]


class Changes(Page):
    changes: list[ChangeView]
    group_sizes: dict[str, int] | None = None
    """For the person: how many changes each of these groups has, on this page and on others."""


class Undone(Model):
    undone: list[ChangeView]
    kept: list[KeptView]
    summary: str
    in_context: list[dict[str, Any]] | None


class Redone(Model):
    redone: list[ChangeView]
    kept: list[KeptView]
    summary: str
    in_context: list[dict[str, Any]] | None


def _pull_readable(session: Session, arguments: Any) -> None:
    for sync in session.runtime.syncs:
        if session.grant.holds(sync.table.read_scope):
            try:
                if arguments.record:
                    sync.pull(session, [arguments.record])
                else:
                    sync.pull_all(session, for_reading=True)
            except Refusal as refusal:
                session.warn(refusal.message)


@tool(effect="read", idempotent=True, scope=HISTORY_SCOPE, audience=EVERYONE, refresh=_pull_readable)
def list_changes(
    ctx: Context,
    actor: Actor = None,
    since: str | None = None,
    record: Annotated[str | None, Field(description="A record's id")] = None,
    limit: Limit = PAGE_SIZE,
    cursor: str | None = None,
) -> Changes:
    """See who changed what and when, newest first. Use it to find the ids for undo_changes."""
    wanted = ChangeFilter(
        actor=actor and actor_named(ctx.tx, actor),
        since=ctx.time.read_past(ctx.tx, since, "since") if since else None,
        record=record,
        hidden_tables=[
            name for name, table in ctx.tx.tables.items() if not ctx.grant.holds(table.read_scope)
        ],
    )
    found, total = ctx.tx.history.page(wanted, below=read_cursor(cursor) or None, limit=limit + 1)
    groups = {change.group for change in found[:limit] if change.group and ctx.caller.role == "person"}
    sizes = {each: ctx.tx.history.page(ChangeFilter(group=each), below=None, limit=1)[1] for each in groups}
    return Changes(
        group_sizes=sizes or None,
        changes=[
            change_view(ctx, change, _RUN * bool(change.run and not change.is_part) + change.summary)
            for change in found[:limit]
        ],
        total=total,
        next_cursor=str(found[limit - 1].number) if len(found) > limit else None,
    )


def _in_context(ctx: Context) -> list[dict[str, Any]] | None:
    """The person's dry run also shows its result in the text, as `read_change` shows a change."""
    if not (ctx.dry_run and ctx.caller.role == "person"):
        return None
    from deskhand.toolkit.history.previews import previews_in_context

    return previews_in_context(Summarizer(ctx.tx, ctx.time), ctx.tx.effects)


def _prepare_undo(session: Session, arguments: Any) -> Any:
    from deskhand.toolkit.history.undo_selection import UndoRequest, prepare

    request = UndoRequest(
        "undo", arguments.change_ids, arguments.actor, arguments.since, arguments.anyway or ()
    )
    return prepare(session, request)


def _prepare_redo(session: Session, arguments: Any) -> Any:
    from deskhand.toolkit.history.undo_selection import UndoRequest, prepare

    return prepare(session, UndoRequest("redo", arguments.change_ids, anyway=arguments.anyway or ()))


@tool(effect="write", idempotent=False, scope=HISTORY_SCOPE, audience=EVERYONE, refresh=_prepare_undo)
def undo_changes(
    ctx: Context,
    change_ids: ChangeIds = None,
    actor: Actor = None,
    since: str | None = None,
    anyway: PassageIds = None,
) -> Undone:
    """Take back your last change, or those in change_ids, or all of one actor's since a time. Use this
    rather than editing back by hand. What others have changed since stays, and is listed under kept: tell
    the person. Undoing someone else's change waits for approval."""
    from deskhand.toolkit.history.undo_selection import UndoRequest, revert

    report = revert(ctx, UndoRequest("undo", change_ids, actor, since, anyway or ()))
    return Undone(
        undone=report.reversed, kept=report.kept, summary=report.remark, in_context=_in_context(ctx)
    )


@tool(effect="write", idempotent=False, scope=HISTORY_SCOPE, audience=EVERYONE, refresh=_prepare_redo)
def redo_changes(ctx: Context, change_ids: ChangeIds = None, anyway: PassageIds = None) -> Redone:
    """Bring back what your last undo took back, or what the undos in change_ids did. Later work is kept."""
    from deskhand.toolkit.history.undo_selection import UndoRequest, revert

    report = revert(ctx, UndoRequest("redo", change_ids, anyway=anyway or ()))
    return Redone(
        redone=report.reversed, kept=report.kept, summary=report.remark, in_context=_in_context(ctx)
    )
