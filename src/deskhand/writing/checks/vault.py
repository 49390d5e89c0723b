"""Looking for the files that a draft shows or links to."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from deskhand.toolkit import Session, Transaction
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.file_records import current_folder
from deskhand.writing.link_names import is_local, link_key
from deskhand.writing.links.backlinks import backlinks, links_by_key
from deskhand.writing.links.resolving import Located
from deskhand.writing.links.vaults import draft_at, open_vault
from deskhand.writing.lookup import draft_named
from deskhand.writing.paths import is_markdown
from deskhand.writing.working_copy import refresh_named
from deskhand.writing.working_copy.disk.files import BadFile
from deskhand.writing.working_copy.reconciling import WorkingCopy

if TYPE_CHECKING:
    from deskhand.writing.checks.reading import Reading


class Looked(NamedTuple):
    file: Located
    places: dict[str, int] | None = None
    """Those of the draft that it is, if some link names one. Only their names can be relied on."""


Files = Mapping[tuple[str, bool], Looked]
"""By a reference's target, and whether it is a wikilink."""


class Surroundings(NamedTuple):
    reading: "Reading"
    """Of the text whose files were looked for."""
    files: Files


def look_at_files(session: Session, draft: str) -> Surroundings | None:
    """For a refresh: bring the draft up to date, and look for each local file that it refers to."""
    from deskhand.writing.checks.reading import Reading  # Slow to load, and few commands check a draft.

    copy = refresh_named(session, [draft])
    with session.read() as tx:
        found = draft_named(tx, draft)
        if found.folder != current_folder(tx):
            session.warn("This draft's folder is not in use, so its images and links were not looked for.")
            return None
    reading = Reading(found.text, (tx.owner, found.id))
    links = dict.fromkeys((each.target, each.is_wiki) for each in reading.references)
    if not (local := [(target, is_wiki) for target, is_wiki in links if is_local(target, is_wiki=is_wiki)]):
        return Surroundings(reading, {})
    vault = open_vault(session)
    located = {
        (target, is_wiki): vault.find(target, found.path, is_wiki=is_wiki) for target, is_wiki in local
    }
    entered = {file.path for (target, _), file in located.items() if "#" in target and file.path}
    texts = {path: _text_at(session, copy, path) for path in filter(is_markdown, entered)}
    places = {
        path: Reading(text, (tx.owner, path)).places() for path, text in texts.items() if text is not None
    }
    files = {key: Looked(file, places.get(file.path or "")) for key, file in located.items()}
    return Surroundings(reading, files)


def _text_at(session: Session, copy: WorkingCopy | None, path: str) -> str | None:
    """`None` for a file that cannot be read, so that no link into it is called broken."""
    if copy:
        with suppress(BadFile):
            file = copy.disk.read(path)
            return file.text if file else None
        return None
    with session.read() as tx:
        return tx.require(DRAFTS, found).text if (found := draft_at(tx, path)) else None


def links_into(tx: Transaction, draft: Draft) -> list[str]:
    """The targets of the links, in any draft, that name this one and a place in it."""
    own = (link.target for link in links_by_key(draft.text, {link_key(draft.path)}))
    others = (link.target for _, links in backlinks(tx, draft) for link in links)
    return [target for target in (*own, *others) if "#" in target]
