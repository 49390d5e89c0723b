"""A replacement in many drafts is made in parts, so that no other writer waits for them all.

The call's own change has the first part, and notes the others as owed. A crash leaves them for next time.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from deskhand.text.passages import Passage, apply_passages
from deskhand.toolkit import PERSON, Context, Record, Refusal, Session, Sync, Table, Transaction
from deskhand.writing.drafts import DRAFTS, Draft, check_size, live
from deskhand.writing.earlier_versions import text_at
from deskhand.writing.suggestions.making import set_to_suggestions
from deskhand.writing.working_copy.turns import let_others_in

AT_ONCE = 50


class OwedReplacement(Record):
    change: int
    position: int
    wording: dict[str, Any]
    """The arguments of its `Replacement`."""
    drafts: tuple[str, ...]


OWED_REPLACEMENTS = Table(OwedReplacement, name="owed_replacements", history="operational")


def owe(ctx: Context, wording: dict[str, Any], ids: Sequence[str]) -> None:
    """These drafts follow once the call is committed, and before it returns."""
    for at in range(0, len(ids), AT_ONCE):
        drafts = tuple(ids[at : at + AT_ONCE])
        owed = OwedReplacement(change=ctx.tx.change_number, position=at, wording=wording, drafts=drafts)
        ctx.tx.insert(OWED_REPLACEMENTS, owed)
    if ids:
        ctx.afterwards(finish_replacing)


def finish_replacing(session: Session) -> None:
    """Two processes may share the work."""
    with session.read() as tx:
        owed = sorted(tx.find(OWED_REPLACEMENTS), key=lambda each: (each.change, each.position))
    if not owed:
        return
    everything = session.unrestricted()
    with session.working("Replacing", sum(len(each.drafts) for each in owed)) as job:
        for part in owed:
            let_others_in()
            with everything.continuing(part.change) as tx:
                changed = _replace(session, tx, part) if tx.get(OWED_REPLACEMENTS, part.id) else []
            session.pass_on(DRAFTS, changed)
            job.done += len(part.drafts)


def _replace(session: Session, tx: Transaction, part: OwedReplacement) -> list[str]:
    """Gives the drafts that changed."""
    tx.delete(OWED_REPLACEMENTS, part.id)
    conditions, closed = [live()], set[str]()
    if tx.past.change(part.change).actor != PERSON:
        assert DRAFTS.agents_see
        conditions, closed = [live(), DRAFTS.agents_see(tx, DRAFTS.c)], set_to_suggestions(tx)
    changed, done = [], 0
    for draft in tx.find(DRAFTS, DRAFTS.c.id.in_(set(part.drafts) - closed), *conditions):
        try:
            passages, are_all = _passages(tx, part, draft)
            check_size(apply_passages(draft.text, passages), "replace")
        except Refusal:
            continue
        done += are_all
        if passages:
            tx.splice(DRAFTS, draft.id, "text", passages)
            tx.set_exact_lineage(DRAFTS, draft.id, "text")
            changed.append(draft.id)
    if done < len(part.drafts):
        session.warn("Some drafts keep their words, since they were changed or closed before their turn.")
    return changed


def _passages(tx: Transaction, part: OwedReplacement, draft: Draft) -> tuple[list[Passage], bool]:
    """For the words that the draft had when the call was made, and whether none of those had to be left.

    After a crash that may be days ago, and the writer may have made the same change by hand.
    """
    # Slow to load.
    from deskhand.text.lineage.merging import merge
    from deskhand.writing.replacing.survey import found_in
    from deskhand.writing.replacing.wording import Replacement

    then = text_at(tx, draft.id, part.change) if draft.revision > part.change else draft.text
    if then is None:  # Its past has been erased.
        return [], False
    passages = found_in(replace(draft, text=then), Replacement(**part.wording)).passages
    if then == draft.text:
        return passages, True
    merged = merge(then, draft.text, apply_passages(then, passages))
    return merged.passages, not merged.conflicts


def _before_undoing(session: Session, ids: Collection[str] | None) -> None:
    if session.is_undoing:
        finish_replacing(session)


UNFINISHED_REPLACEMENTS = Sync(DRAFTS, _before_undoing, resume=finish_replacing)
