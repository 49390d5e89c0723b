"""Moving drafts and files, so that every link leads where it did."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

from deskhand.settings.private_folders import private_keys
from deskhand.text.collecting import without_collecting
from deskhand.text.markdown.link_targets import link_targets
from deskhand.text.passages import Passage, apply_passages
from deskhand.text.short_forms import clip, counted
from deskhand.toolkit import Context, Refusal, Session, Transaction, invalid
from deskhand.writing.books.moves import follow_moves
from deskhand.writing.drafts import DRAFTS, Draft, check_size, live
from deskhand.writing.file_records import current_folder
from deskhand.writing.link_names import link_key
from deskhand.writing.links.backlinks import links_by_key, may_link
from deskhand.writing.links.relinking import apply_relinks
from deskhand.writing.links.resolving import Vault
from deskhand.writing.links.spelling import aimed_at, kept_in_place
from deskhand.writing.links.vaults import vault_after, vault_in
from deskhand.writing.suggestions.making import must_suggest_in_any
from deskhand.writing.vault_settings import vault_settings

_MARKUP = frozenset("#[]|%`$<")


class _Grounds(NamedTuple):
    """All that decides where a link leads."""

    settings: object
    drafts: set[tuple[str, int, str]]
    """The live ones' ids, versions and paths."""
    aliases: set[tuple[str, str]]


class Survey(NamedTuple):
    """The edits that some moves call for. Made beforehand, it keeps no writer waiting."""

    grounds: _Grounds
    keys: set[str]
    edits: dict[str, list[Passage]]


def survey(
    session: Session, ids: Mapping[str, str], moves: Mapping[str, str], attachments: Sequence[str], field: str
) -> Survey:
    """For `edits_for`, with what that will be given."""
    keys = _keys_of(moves)
    with session.read() as tx, session.working("Reading links", len(ids)) as job:
        relinks = _Relinks(tx, vault_in(tx, attachments), moves, keys, field=field)
        return Survey(
            _grounds(tx), keys, relinks.edits(chain(job.counting(ids.values()), may_link(tx, keys)))
        )


def edits_for(
    tx: Transaction,
    ids: Iterable[str],
    moves: Mapping[str, str],
    attachments: Sequence[str],
    *,
    field: str = "path",
    surveyed: Survey | None = None,
) -> dict[str, list[Passage]]:
    """By draft, the edits that moving those with these `ids` calls for. Nothing may have moved yet.

    `moves` has the old and new paths of those and of any other files that go along. `attachments` are all the
    files that are no drafts.
    """
    with without_collecting():
        if surveyed and (grounds := _grounds(tx)).settings == surveyed.grounds.settings:
            keys, edits, unread = _since(tx, surveyed, grounds)
        else:
            keys, edits = _keys_of(moves), {}
            unread = [*ids, *may_link(tx, keys)]
        edits |= _Relinks(tx, vault_in(tx, attachments), moves, keys, field=field).edits(unread)
    # In one order however they were found, or an approval would go stale.
    return dict(sorted(edits.items())) if surveyed else edits


def edits_in(
    tx: Transaction, ids: Iterable[str], moves: Mapping[str, str], attachments: Sequence[str]
) -> Iterator[tuple[Draft, list[Passage] | None]]:
    """Like `edits_for`, in these drafts alone. `None` for one whose links cannot be written."""
    relinks = _Relinks(tx, vault_in(tx, attachments), moves, _keys_of(moves), field="path")
    for draft in filter(None, (tx.get(DRAFTS, each) for each in ids)):
        try:
            passages = relinks.checked(draft) if draft.is_live else []
            check_size(apply_passages(draft.text, passages), "path")
        except Refusal:
            yield draft, None
        else:
            yield draft, passages


def move_drafts(
    ctx: Context, ids: Mapping[str, str], moves: Mapping[str, str], edits: Mapping[str, Sequence[Passage]]
) -> str:
    """Give drafts their new paths, and make the `edits_for` that. `ids` has them by their old paths."""
    is_asked = must_suggest_in_any(ctx, ids.values())
    for path, draft_id in ids.items():
        ctx.tx.update(DRAFTS, draft_id, path=moves[path])
    changed = apply_relinks(ctx, edits, is_asked=is_asked)
    follow_moves(ctx.tx, {path: moves[path] for path in ids})
    return links_follow(changed)


def links_follow(drafts: int) -> str:
    return f"The links in {counted(drafts, 'draft')} follow." if drafts else ""


def _keys_of(moves: Mapping[str, str]) -> set[str]:
    return set(map(link_key, (*moves, *moves.values())))


def _grounds(tx: Transaction) -> _Grounds:
    rows = tx.values(DRAFTS, ["id", "revision", "live_path"], live(), folder=current_folder(tx))
    aliases = set(map(tuple, tx.keys(DRAFTS, "alias")))
    return _Grounds((vault_settings(tx), private_keys(tx)), set(map(tuple, rows)), aliases)


def _since(
    tx: Transaction, surveyed: Survey, now: _Grounds
) -> tuple[set[str], dict[str, list[Passage]], list[str]]:
    """The keys of the moves as they are now, the edits that still hold, and the drafts to read again."""
    gone, new = surveyed.grounds.drafts - now.drafts, now.drafts - surveyed.grounds.drafts
    places = {(each[0], each[2]) for each in gone} ^ {(each[0], each[2]) for each in new}
    keys = {link_key(name) for _, name in places | (surveyed.grounds.aliases ^ now.aliases)}
    unread = [*(each[0] for each in new), *(may_link(tx, keys) if keys else ())]
    outdated = {*unread, *(each[0] for each in gone)}
    edits = {draft_id: each for draft_id, each in surveyed.edits.items() if draft_id not in outdated}
    return surveyed.keys | keys, edits, unread


@contextmanager
def making_way_for(ctx: Context, path: str) -> Iterator[None]:
    """Around a draft's coming to be at this path. Short links to others of its name are then spelt out."""
    tx, keys = ctx.tx, {link_key(path)}
    edits = _Relinks(tx, vault_in(tx), {}, keys, added=[path], field="title").edits(may_link(tx, keys))
    yield
    if edits:
        apply_relinks(ctx, edits)


class _Relinks:
    """The edits that some moves call for. They are worked out before anything is written."""

    def __init__(
        self,
        tx: Transaction,
        vault: Vault,
        moves: Mapping[str, str],
        keys: set[str],
        *,
        added: Iterable[str] = (),
        field: str,
    ) -> None:
        """`keys` are those of the paths that are left, reached or added."""
        self._tx, self._moves, self._keys, self._field = tx, moves, keys, field
        self._before, self._after = vault, vault_after(vault, moves, added)

    def edits(self, ids: Iterable[str]) -> dict[str, list[Passage]]:
        """By draft, for those of these that need any."""
        edits, read = {}, set()
        for draft_id in ids:
            if draft_id not in read and (passages := self.checked(self._tx.require(DRAFTS, draft_id))):
                edits[draft_id] = passages
            read.add(draft_id)
        return edits

    def checked(self, draft: Draft) -> list[Passage]:
        passages = list(self._of(draft))
        self._require_readable(draft, passages)
        return passages

    def _of(self, draft: Draft) -> Iterator[Passage]:
        path = self._moves.get(draft.path)
        has_moved = posixpath.dirname(path or draft.path) != posixpath.dirname(draft.path)
        for link in links_by_key(draft.text, None if path else self._keys):
            was = self._before.find(link.target, draft.path, is_wiki=link.is_wiki)
            if was.path:
                target = self._moves.get(was.path, was.path)
                passage = aimed_at(
                    draft.text, link, was, self._after, path or draft.path, target, has_moved=has_moved
                )
            else:
                passage = kept_in_place(
                    draft.text, link, self._after, draft.path, path or draft.path, self._moves
                )
            yield from [passage] if passage else ()

    def _require_readable(self, draft: Draft, passages: list[Passage]) -> None:
        """Some signs cannot stand between double brackets, and there is no way to escape them."""
        odd = (each for each in passages if not _MARKUP.isdisjoint(each.new))
        if not any(draft.text[: each.start].rstrip().endswith("[[") for each in odd):
            return
        old = {link.start for link in link_targets(draft.text) if link.is_wiki}
        text = apply_passages(draft.text, passages)
        written = {text[link.start : link.end].partition("#")[0].rstrip() for link in link_targets(text)}
        for passage in passages:
            if passage.start in old and passage.new not in written:
                problem = f"a link in “{draft.title}” could not be written as [[{clip(passage.new, 80)}]]."
                raise invalid(self._field, problem, "Choose a name without signs such as # and ].")
