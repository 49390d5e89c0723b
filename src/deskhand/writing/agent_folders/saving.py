"""The tool by which a file in an agent's folder enters the desk."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from deskhand.text.passages import Passage, apply_passages, changed_passages
from deskhand.toolkit import Context, KeepBlank, Model, Session, tool
from deskhand.writing.agent_folders.cut_short import looks_cut_short
from deskhand.writing.drafts import DRAFTS, Draft, DraftName, Prose, check_size
from deskhand.writing.file_records import current_folder
from deskhand.writing.filing_tools import Surroundings, add_draft, free_path, look_before_moving, move_draft
from deskhand.writing.lookup import open_draft
from deskhand.writing.paths import new_path, stem_of
from deskhand.writing.suggestions.making import must_suggest, suggest
from deskhand.writing.suggestions.placing import Placer
from deskhand.writing.suggestions.tables import SUGGESTIONS
from deskhand.writing.working_copy import catch_up, open_copy
from deskhand.writing.working_copy.reconciling import moved_to

if TYPE_CHECKING:
    from deskhand.text.lineage.merging import Merged

_SAVED = "It saved this in its folder."
_CLASH = "This was written while the same passage was being changed."
_OUTDATED = "This takes back a later edit. It may have saved a copy that it read before that."


class SavedFile(Model):
    id: str


def _look_first(session: Session, arguments: Any) -> Surroundings:
    catch_up(session, open_copy(session))
    return look_before_moving(session, [arguments.draft] if arguments.draft else [], arguments.path)


@tool(
    effect="write", idempotent=False, scope="drafts:write", audience={"person", "agent"}, refresh=_look_first
)
def save_file(
    ctx: Context,
    draft: DraftName | None = None,
    path: str | None = None,
    base: Annotated[Prose, KeepBlank] = "",
    text: Annotated[Prose, KeepBlank] = "",
    proposed: Annotated[Prose | None, Field(description="Its further changes are only suggested")] = None,
) -> SavedFile:
    """For programs that sync files: merge the change from base to text into a draft, or add one at path.
    Otherwise use edit_draft."""
    check_size(text, "text")
    check_size(proposed or "", "proposed")
    if draft is None:
        wanted = new_path(path or "", "path")
        new = Draft(
            title=stem_of(wanted), folder=current_folder(ctx.tx), path=free_path(ctx, wanted), text=text
        )
        return SavedFile(id=add_draft(ctx, new).id)
    found = open_draft(ctx.tx, draft)
    if path:
        move_draft(ctx, found, path)
        found = ctx.tx.update(DRAFTS, found.id, **moved_to(found, new_path(path, "path")))
    if text != base or proposed:
        _merge(ctx, found, base, text, proposed)
    return SavedFile(id=found.id)


def _merge(ctx: Context, draft: Draft, base: str, text: str, proposed: str | None) -> None:
    from deskhand.text.lineage.merging import merge  # Slow to load.
    from deskhand.writing.agent_folders.rewritten_links import agreeing_on_links

    if looks_cut_short(base, text):
        ctx.require_approval("The file stops short, as if its writing had been interrupted.")

    def merging(theirs: str) -> "Merged":
        agreed_base, agreed = agreeing_on_links(base, draft.text, theirs)
        return merge(agreed_base, draft.text, agreed)

    merged = merging(text)
    wanted = _as_wanted(merging(proposed) if proposed else merged)
    if must_suggest(ctx, draft.id):
        for passage in _not_yet_suggested(ctx, draft, _by_line(draft.text, wanted)):
            suggest(ctx, draft, passage, _SAVED)
        return
    saved = ctx.tx.update(DRAFTS, draft.id, text=merged.text)
    rest = _not_yet_suggested(ctx, saved, _by_line(saved.text, wanted)) if proposed else merged.conflicts
    for passage in rest:
        suggest(ctx, saved, passage, _OUTDATED if proposed else _CLASH)


def _as_wanted(merged: "Merged") -> str:
    """With the agent's words where both sides changed the same."""
    apart: list[Passage] = []
    for passage in sorted(merged.conflicts):
        if not apart or apart[-1].end <= passage.start:
            apart.append(passage)
    return apply_passages(merged.text, apart)


def _by_line(before: str, after: str) -> Iterator[Passage]:
    """The changes to one paragraph make sense only together."""
    runs: list[list[Passage]] = []
    for passage in changed_passages(before, after):
        if not runs or "\n" in before[runs[-1][-1].end : passage.start]:
            runs.append([])
        runs[-1].append(passage)
    for run in runs:
        start, end = run[0].start, run[-1].end
        yield Passage(start, before[start:end], apply_passages(before, run, start, end))


def _not_yet_suggested(ctx: Context, draft: Draft, passages: Iterator[Passage]) -> Sequence[Passage]:
    """An agent that finds its edit gone from the file may well make it again."""
    placer = Placer(ctx.tx, draft)
    waiting = ctx.tx.find(SUGGESTIONS, draft=draft.id, author=ctx.grant.actor, waiting="yes")
    placed = filter(None, (placer.passage_for(each, each.new) for each in waiting))
    outcomes = {apply_passages(draft.text, [each]) for each in placed}
    return [each for each in passages if apply_passages(draft.text, [each]) not in outcomes]
