"""Links that a move or its undo could not know of follow in a change of their own.

An undo takes back only what its change did, and others go on writing while a move is stored in parts.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, partial
from operator import attrgetter
from typing import TYPE_CHECKING

from deskhand.text.passages import Passage
from deskhand.text.short_forms import first_names
from deskhand.toolkit import Session, Sync, Transaction
from deskhand.writing.drafts import DRAFTS, Draft, live
from deskhand.writing.link_names import RELINKING_TOOL, file_key, link_key
from deskhand.writing.links.backlinks import links_by_key, may_link
from deskhand.writing.links.folder_moves import FOLDER_MOVES
from deskhand.writing.links.vaults import attachments_of, draft_at, vault_after, vault_in
from deskhand.writing.working_copy import DRAFT_FILES

if TYPE_CHECKING:
    from deskhand.text.lineage.document import TrackedText
    from deskhand.text.lineage.ids import Ids
    from deskhand.text.markdown.link_targets import LinkTarget

_IDS_AT_ONCE = 5_000


def _follow_drafts(session: Session, ids: Collection[str]) -> None:
    if session.is_undoing:
        with session.read() as tx:
            drafts = tx.values(DRAFTS, ["revision"], DRAFTS.c.id.in_(ids), live())
            changes = map(tx.past.change, {each.revision for each in drafts})
            undos = [each for each in changes if each.kind != "edit" and not each.is_part]
        # One of a folder is followed once its files have moved.
        if undos and FOLDER_MOVES.name not in (last := max(undos, key=attrgetter("number"))).tables.split():
            _follow(session, last.number)


def _follow_folders(session: Session, ids: Collection[str]) -> None:
    if session.is_undoing:
        with session.unrestricted().read() as tx:
            number = min(tx.past.numbers(FOLDER_MOVES, each)[-1] for each in ids)
        _follow(session, number)


def follow_late_links(session: Session, number: int) -> None:
    """Those that were written between the parts of a move. An undo's or redo's follow with the rest."""
    with session.read() as tx:
        change = tx.past.change(number)
        late = tx.past.changed_ids(DRAFTS, since=change.at, not_tool=RELINKING_TOOL, field="text")
        ids = [each for each in sorted(late) if change.kind == "edit" and tx.count(DRAFTS, live(), id=each)]
    if ids:
        _follow(session, number, ids)


def _follow(session: Session, number: int, only: Collection[str] = ()) -> None:
    with session.read() as tx:
        undone = _Undone(tx, number)
    if not undone.former:
        return
    from deskhand.writing.links.relinking import apply_relinks  # Slow to load.

    attachments = attachments_of(session)
    with session.read() as tx, session.working("Reading links"):
        followers = _Followers(tx, undone, attachments)
        edits = followers.edits(only or [*undone.ids, *may_link(tx, followers.keys)])
        versions = {each: tx.require(DRAFTS, each).revision for each in edits}
    if not edits:
        return
    # It is not for undoing by itself: a redo is followed in the same way.
    with session.aside(RELINKING_TOOL, can_undo=False) as ctx:
        if changed := [each for each in edits if not ctx.tx.count(DRAFTS, id=each, revision=versions[each])]:
            edits = {each: passages for each, passages in edits.items() if each not in changed}
            still_there = [each for each in changed if ctx.tx.count(DRAFTS, live(), id=each)]
            edits |= _Followers(ctx.tx, undone, attachments).edits(still_there)
        if edits:
            apply_relinks(ctx, edits)
            paths = [ctx.tx.require(DRAFTS, each).path for each in edits]
            ctx.warn(f"Links that were written in the meantime follow, in: {first_names(paths)}.")
    if edits and DRAFT_FILES.push:
        DRAFT_FILES.push(session, list(edits))


class _Undone:
    """The moves that an undo or redo took back, or that an edit made, with those of its parts."""

    def __init__(self, tx: Transaction, number: int) -> None:
        self.ids: list[str] = []
        self.former: dict[str, str] = {}
        """By the path that a file has now, the one that it had until the undo."""
        self.number = number
        # Where a draft moved twice, the older step is the one to have the last word.
        were: dict[str, str] = {}
        for each in (*(part.number for part in tx.past.parts_of(number)), number):
            were |= tx.past.values_replaced(DRAFTS, "path", each)
        ids = list(were)
        for at in range(0, len(ids), _IDS_AT_ONCE):
            is_one = DRAFTS.c.id.in_(ids[at : at + _IDS_AT_ONCE])
            for draft_id, path in sorted(tx.values(DRAFTS, ["id", "path"], is_one, live())):
                self.ids.append(draft_id)
                self.former[path] = were[draft_id]
        self.since = min(tx.past.edits_in(number)) if self.former else number
        """The first of the edits that it took back or made again."""
        if self.former:
            self._add_other_files(tx, number)

    def _add_other_files(self, tx: Transaction, number: int) -> None:
        for moves, is_back in ((tx.past.removed(FOLDER_MOVES), True), (tx.find(FOLDER_MOVES), False)):
            for move in (each for each in moves if tx.past.numbers(FOLDER_MOVES, each.id)[-1] == number):
                now, was = (move.old_path, move.new_path) if is_back else (move.new_path, move.old_path)
                self.former |= {f"{now}/{name}": f"{was}/{name}" for name in move.others}


class _Followers:
    def __init__(self, tx: Transaction, undone: _Undone, attachments: list[str]) -> None:
        self._tx, self._undone = tx, undone
        self._back = {was: now for now, was in undone.former.items()}
        self.keys = set(map(link_key, (*undone.former, *self._back)))
        self._now = vault_in(tx, attachments)
        self._until_undo = vault_after(self._now, undone.former)
        twins = {} if tx.past.change(undone.number).kind == "edit" else dict(self._twins())
        self._twins_now = {was: now for now, was in twins.items()}
        self._before_move = vault_after(self._now, twins)

    def edits(self, ids: Iterable[str]) -> dict[str, list[Passage]]:
        drafts = (self._tx.require(DRAFTS, each) for each in dict.fromkeys(ids))
        edits = {draft.id: list(filter(None, self._of(draft))) for draft in drafts}
        return {draft_id: passages for draft_id, passages in edits.items() if passages}

    def _twins(self) -> Iterator[tuple[str, str]]:
        """The drafts that have a returning one's name, each with its path before the move, if it had one."""
        named = {path for each in self._undone.former for path in self._now.files.named(file_key(each))}
        for path in named - self._undone.former.keys():
            if draft_id := draft_at(self._tx, path):
                yield path, self._tx.past.value_at(DRAFTS, draft_id, "path", self._undone.since) or ""

    def _of(self, draft: Draft) -> Iterator[Passage | None]:
        from deskhand.writing.links.spelling import aimed_at

        former_path = self._undone.former.get(draft.path)
        documents = cache(partial(self._tx.past.document_at, DRAFTS, draft.id, "text"))
        for link in links_by_key(draft.text, None if former_path else self.keys):
            now = self._now.find(link.target, draft.path, is_wiki=link.is_wiki)
            lately = self._until_undo.find(link.target, former_path or draft.path, is_wiki=link.is_wiki)
            at_first = self._before_move.find(link.target, draft.path, is_wiki=link.is_wiki)
            document = documents(draft.revision)
            is_late = not now.path and _is_newer(_ids_of(link, document), self._undone.number)
            if is_late or self._is_since(link, document, documents(self._undone.number - 1)):
                was, path = lately, self._back.get(lately.path or "", lately.path)
            elif (path := self._twins_now.get(at_first.path or "", at_first.path)) != now.path:
                was = at_first
            else:
                continue
            yield aimed_at(draft.text, link, was, self._now, draft.path, path) if path else None

    def _is_since(self, link: "LinkTarget", now: "TrackedText", until_undo: "TrackedText") -> bool:
        """Whether it was written after the move, and the undo left it alone."""
        ids = _ids_of(link, now)
        start = until_undo.ids.find(ids.at(0))
        if start is None or until_undo.ids.cut(start, min(start + len(ids), len(until_undo.text))) != ids:
            return False
        return _is_newer(ids, self._undone.since)


def _ids_of(link: "LinkTarget", document: "TrackedText") -> "Ids":
    return document.ids.cut(link.start - 1, min(link.end + 1, len(document.text)))


def _is_newer(ids: "Ids", number: int) -> bool:
    from deskhand.text.lineage.ids import is_real, origin_of

    return any(is_real(first) and origin_of(first)[0] > number for first, _ in ids.runs())


LINKS_AFTER_UNDO = (
    Sync(DRAFTS, lambda session, ids: None, _follow_drafts),
    Sync(FOLDER_MOVES, lambda session, ids: None, _follow_folders),
)
