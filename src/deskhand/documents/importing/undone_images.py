"""The images of an import that is undone leave the drafts folder, and return when a draft shows them again.

Meanwhile they are in the store, as a hosted desk's always are, so emptying the trash erases them.
"""

import io
import posixpath
import re
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from deskhand.toolkit import Session, Sync, Table, Transaction
from deskhand.writing.assets import holding_assets
from deskhand.writing.assets.in_folder import FolderAssets
from deskhand.writing.assets.in_store import IMAGES, StoredAssets, erase_image
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.images import content_of, is_stored_as
from deskhand.writing.links.vaults import open_vault
from deskhand.writing.paths import file_name_for
from deskhand.writing.suggestions.tables import SUGGESTIONS
from deskhand.writing.working_copy import open_copy, refresh_all

_STORED_LINK = re.compile(r"\]\(([^\s()]+-[0-9a-f]{8}\.[a-z]{3,4})\)")


def _follow_undo(table: Table[Any], session: Session, ids: Collection[str]) -> None:
    if not session.is_undoing or not (copy := open_copy(session)):
        return
    session = session.unrestricted()
    _bring_back(session)
    with session.read() as tx:
        links = list(_links_of_undone_import(tx, table, set(ids)))
    if not links:
        return
    refresh_all(session, about=None)  # Another program may have linked to one.
    vault, folder = open_vault(session), FolderAssets(copy.disk)
    for draft, link in links:
        path = vault.find(link, draft.path, is_wiki=False).path
        if not path or not (content := content_of(folder, path)):
            continue
        is_imported = any(
            is_stored_as(path, each, content) for each in (draft.path, file_name_for(draft.title))
        )
        with session.read() as tx:
            is_unused = is_imported and not _is_shown(tx, path)
        if is_unused:
            StoredAssets(session.read, session.write).add(path, io.BytesIO(content))
            with holding_assets(session):
                copy.disk.locate(path).unlink(missing_ok=True)


def _links_of_undone_import(tx: Transaction, table: Table[Any], ids: set[str]) -> Iterator[tuple[Draft, str]]:
    last = tx.past.numbers(table, next(iter(ids)))[-1]
    if any(tx.past.change(each).tool == "import_document" for each in tx.past.edits_in(last)):
        for record in (each for each in tx.past.removed(table) if each.id in ids):
            for link in _STORED_LINK.findall(record.text if table is DRAFTS else record.new):
                if draft := record if table is DRAFTS else tx.get(DRAFTS, record.draft):
                    yield draft, link


def _is_shown(tx: Transaction, path: str) -> bool:
    """By the digest that ends its name, which every form of a link spells alike."""
    ending = posixpath.basename(path).rpartition("-")[2]
    in_drafts, in_suggestions = (each.contains(ending) for each in (DRAFTS.c.text, SUGGESTIONS.c.new))
    return bool(tx.count(DRAFTS, in_drafts) or tx.count(SUGGESTIONS, in_suggestions))


def _bring_back(session: Session) -> None:
    with session.read() as tx:
        has_any = tx.count(IMAGES)
    # This runs at every start, which must not make or need the drafts folder.
    if not has_any or not (copy := open_copy(session)):
        return
    with session.read() as tx:
        shown = [each for each in tx.find(IMAGES) if _is_shown(tx, each.path)]
    for image in shown:
        with StoredAssets(session.read, session.write).open(image.path) as content:
            FolderAssets(copy.disk).add(image.path, content)
        with session.write() as tx:
            erase_image(tx, image)


UNDONE_IMAGES = [
    Sync(DRAFTS, lambda session, ids: None, partial(_follow_undo, DRAFTS), _bring_back),
    Sync(SUGGESTIONS, lambda session, ids: None, partial(_follow_undo, SUGGESTIONS)),
]
