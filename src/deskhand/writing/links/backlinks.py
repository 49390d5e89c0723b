"""The drafts that link to one."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any

from deskhand.toolkit import Transaction
from deskhand.writing.drafts import DRAFTS, Draft, live
from deskhand.writing.file_records import current_folder
from deskhand.writing.link_names import ANY_KEY, is_local, link_key, link_keys, names_in
from deskhand.writing.links.vaults import vault_in
from deskhand.writing.paths import is_markdown, stem_of

if TYPE_CHECKING:
    from deskhand.text.markdown.link_targets import LinkTarget

_KEYS_AT_ONCE = 5_000


def backlinks(tx: Transaction, draft: Draft) -> Iterator[tuple[Draft, list["LinkTarget"]]]:
    """The other drafts that link to this one, by path, each with those links. Each is read when it is due."""
    if not draft.is_live or draft.folder != current_folder(tx):
        return
    aliases = (row.key for row in tx.keys(DRAFTS, "alias", DRAFTS.c.id == draft.id))
    keys = {link_key(draft.path), *map(link_key, aliases)}
    if not (ids := [each for each in may_link(tx, keys) if each != draft.id]):
        return
    vault = vault_in(tx)
    for draft_id in ids:
        other = tx.require(DRAFTS, draft_id)
        links = [
            link
            for link in links_by_key(other.text, keys)
            if vault.find(link.target, other.path, is_wiki=link.is_wiki).path == draft.path
        ]
        if links:
            yield other, links


def links_to(tx: Transaction, draft: Draft) -> Any:
    """A condition on `DRAFTS`."""
    return DRAFTS.c.id.in_([other.id for other, _ in backlinks(tx, draft)])


def may_link(tx: Transaction, keys: Collection[str]) -> list[str]:
    """The ids, by path, of the live drafts that seem to link to a file with one of these `link_key`s."""
    wanted, folder, rows = [ANY_KEY, *keys], current_folder(tx), set[tuple[str, ...]]()
    for at in range(0, len(wanted), _KEYS_AT_ONCE):
        has_one = tx.has_key(DRAFTS, "link", wanted[at : at + _KEYS_AT_ONCE])
        rows.update(map(tuple, tx.values(DRAFTS, ["live_path", "id"], has_one, live(), folder=folder)))
    return [draft_id for _, draft_id in sorted(rows)]


def may_concern_files(draft: Draft, path: str) -> bool:
    """Whether a link that moving this draft to that path touches may lead to a file that is no note."""
    names = [
        (names_in(each.target, is_wiki=each.is_wiki)[0], each.is_wiki) for each in links_by_key(draft.text)
    ]
    names += [(stem_of(each), True) for each in (draft.path, path)]
    return not all(is_markdown(name) or (is_wiki and "." not in name) for name, is_wiki in names)


def links_by_key(text: str, keys: set[str] | None = None) -> list["LinkTarget"]:
    """A text's links to files: all of them, or those that have one of these keys."""
    from deskhand.text.markdown.link_targets import link_targets, possible_targets  # Slow to load.

    if next(possible_targets(text), None) is None:
        return []
    return [
        link
        for link in link_targets(text)
        if is_local(link.target, is_wiki=link.is_wiki) and (keys is None or keys & link_keys(link.target))
    ]
