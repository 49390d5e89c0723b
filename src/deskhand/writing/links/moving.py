"""Moving drafts and files, so that every link leads where it did."""

import posixpath
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

from deskhand.settings.private_folders import private_keys
from deskhand.text.collecting import without_collecting
from deskhand.text.markdown.link_targets import link_targets
from deskhand.text.passages import Passage, apply_passages
from deskhand.text.short_forms import clip, counted
from deskhand.toolkit import Context, Session, Transaction, invalid
from deskhand.writing.books.moves import follow_moves
from deskhand.writing.drafts import DRAFTS, Draft, live
from deskhand.writing.file_records import current_folder
from deskhand.writing.link_names import link_key
from deskhand.writing.links.backlinks import links_by_key, may_link
from deskhand.writing.links.relinking import apply_relinks
from deskhand.writing.links.resolving import Vault
from deskhand.writing.links.spelling import aimed_at, kept_in_place
from deskhand.writing.links.vaults import vault_after, vault_in
from deskhand.writing.suggestions.making import must_suggest
from deskhand.writing.vault_settings import vault_settings

_MARKUP = frozenset("#[]|%`$<")


class Survey(NamedTuple):
    """The drafts whose links some moves leave alone. Made beforehand, it keeps no writer waiting."""

    grounds: object
    """All that decides where a link leads."""
    unaffected: set[tuple[str, int]]
    """Each by its id and version."""


def survey(
    session: Session, ids: Mapping[str, str], moves: Mapping[str, str], attachments: Sequence[str], field: str
) -> Survey:
    """For `move_drafts`, with what that will be given."""
    with session.read() as tx, session.working("Reading links", len(ids)) as job:
        relinks = _Relinks(tx, vault_in(tx, attachments), moves, field=field)
        edits = relinks.edits(job.counting(ids.values()))
        grounds, versions = _grounds(tx, moves, attachments)
    return Survey(grounds, {each for each in versions if each[0] not in edits})


def move_drafts(
    ctx: Context,
    ids: Mapping[str, str],
    moves: Mapping[str, str],
    attachments: Sequence[str],
    *,
    field: str = "path",
    surveyed: Survey | None = None,
) -> str:
    """Give drafts their new paths. Gives a sentence on the links that were rewritten.

    `ids` has the drafts by their old paths, and `moves` the old and new paths of those and of any other files
    that go along. `attachments` are all the files that are no drafts.
    """
    tx, unaffected = ctx.tx, set()
    if surveyed:
        grounds, versions = _grounds(tx, moves, attachments)
        if grounds == surveyed.grounds:
            unaffected = {draft_id for draft_id, _ in versions & surveyed.unaffected}
    relinks = _Relinks(tx, vault_in(tx, attachments), moves, field=field)
    with ctx.working("Moving drafts", len(ids)) as job, without_collecting():
        edits = relinks.edits(ids.values(), but=unaffected)
        is_asked = any(must_suggest(ctx, draft_id) for draft_id in ids.values())
        for path, draft_id in job.counting(ids.items()):
            tx.update(DRAFTS, draft_id, path=moves[path])
    changed = apply_relinks(ctx, edits, is_asked=is_asked)
    follow_moves(tx, {path: moves[path] for path in ids})
    return f"The links in {counted(changed, 'draft')} follow." if changed else ""


def _grounds(
    tx: Transaction, moves: Mapping[str, str], attachments: Sequence[str]
) -> tuple[object, set[tuple[str, int]]]:
    """Those of a `Survey`, and the live drafts' ids and versions."""
    rows = tx.values(DRAFTS, ["id", "revision", "live_path"], live(), folder=current_folder(tx))
    paths = {draft_id: path for draft_id, _, path in rows}
    aliases = set(map(tuple, tx.keys(DRAFTS, "alias")))
    grounds = moves, attachments, paths, aliases, vault_settings(tx), private_keys(tx)
    return grounds, {(draft_id, version) for draft_id, version, _ in rows}


@contextmanager
def making_way_for(ctx: Context, path: str) -> Iterator[None]:
    """Around a draft's coming to be at this path. Short links to others of its name are then spelt out."""
    edits = _Relinks(ctx.tx, vault_in(ctx.tx), {}, added=[path], field="title").edits(())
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
        *,
        added: Iterable[str] = (),
        field: str,
    ) -> None:
        self._tx, self._moves, self._field = tx, moves, field
        self._before, self._after = vault, vault_after(vault, moves, added)
        self._keys = set(map(link_key, (*moves, *moves.values(), *added)))

    def edits(self, moving: Iterable[str], *, but: Container[str] = ()) -> dict[str, list[Passage]]:
        """By draft: those that are `moving`, and any other that may be concerned."""
        edits, read = {}, set()
        for draft_id in chain(moving, may_link(self._tx, self._keys)):
            if draft_id in but or draft_id in read:
                continue
            read.add(draft_id)
            draft = self._tx.require(DRAFTS, draft_id)
            if passages := list(self._of(draft)):
                self._require_readable(draft, passages)
                edits[draft_id] = passages
        return edits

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
