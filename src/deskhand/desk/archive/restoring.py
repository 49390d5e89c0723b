"""Filling an empty desk from an archive: all of it, or nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from deskhand.assistant.tables import CONVERSATIONS
from deskhand.desk.archive import layout
from deskhand.desk.archive.reading import Archive, escapes, opened, unusable
from deskhand.desk.desk import Desk
from deskhand.integrations.tables import CONNECTIONS
from deskhand.settings.values import SETTINGS, SETTINGS_ID, Settings
from deskhand.settings.zones import named_zone, system_zone
from deskhand.store.transfer import JOURNAL, Transfer, transferring
from deskhand.text.short_forms import clip
from deskhand.toolkit import Refusal, Table, Transaction
from deskhand.toolkit.agents import AGENTS
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.files import relocate
from deskhand.writing.paths import is_image, is_markdown
from deskhand.writing.shelf import Shelf, open_shelf, shelf_in
from deskhand.writing.suggestions.tables import SUGGESTING_AGENTS
from deskhand.writing.working_copy import refresh_all

_OF_AGENTS: tuple[Table[Any], ...] = (AGENTS, SUGGESTING_AGENTS)


def restore(desk: Desk, file: Path, most_bytes: int) -> list[str]:
    """Gives warnings."""
    store, session = desk.executor.store, desk.executor.session(desk.owner, "restore")
    with opened(file, store, most_bytes) as archive:
        refresh_all(session)  # So that Markdown in the drafts folder counts against its being empty.
        on_disk = None if desk.hosting else open_shelf(session)
        with transferring(store, desk.owner, writable=True) as transfer:
            tx = transfer.tx
            _require_empty(transfer)
            own_settings = tx.get(SETTINGS, SETTINGS_ID)
            own_agents = [(table, each) for table in _OF_AGENTS for each in tx.find(table)]
            transfer.clear(layout.carried(tx))
            _add_rows(transfer, archive)
            _check(transfer, archive)
            for table, agent in own_agents:  # One that the person has held back must not gain by a restore.
                tx.save(table, agent)
            relocate(tx, (own_settings and own_settings.drafts_folder) or "")
            _keep_zone(tx, archive.manifest.timezone)
            for path in _add_images(on_disk or shelf_in(tx), archive):
                session.warn(f"{path} was in the drafts folder already, and is left as it is.")
            keyed = sorted(each.name for each in tx.find(CONNECTIONS) if each.key_in or each.address_in)
            tx.commit(session.origin, "Fitted the restored desk to its new place.")
    refresh_all(session)
    if keyed:
        session.warn(
            f"An archive holds no keys or private addresses. Connect these again: {', '.join(keyed)}."
        )
    return session.warnings


def _require_empty(transfer: Transfer) -> None:
    """Settings do not count: a first run makes them before anyone can restore."""
    if transfer.has_history_beyond(SETTINGS) or transfer.tx.count(CONVERSATIONS):
        problem = "This desk is in use, and a restore overwrites nothing."
        raise Refusal("conflict", problem, "Restore into a new desk, or a new account.")


def _add_rows(transfer: Transfer, archive: Archive) -> None:
    tables = {layout.records_file(table): table for table in layout.carried(transfer.tx)}
    parts = {layout.journal_file(part): part for part in JOURNAL}
    if unknown := sorted(archive.manifest.rows.keys() - tables.keys() - parts.keys()):
        raise unusable(f"The archive has rows of an unknown kind, in {clip(unknown[0], 200)}.")
    for name, table in tables.items():
        with _reading(name):
            transfer.add_records(table, archive.rows(name))
    for name, part in parts.items():
        with _reading(name):
            transfer.add_journal(part, archive.rows(name))


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        raise unusable(f"{name} has a row that cannot be read ({clip(str(error), 200)}).") from None
    except MemoryError:
        raise unusable(f"{name} has a row that does not fit in memory.") from None


def _check(transfer: Transfer, archive: Archive) -> None:
    with _reading("The journal"):
        if damage := next(transfer.damage(), None):
            raise unusable(f"The archive's records and journal disagree. {damage}")
    drafts = [row.path for row in transfer.tx.values(DRAFTS, ["path"])]
    for paths, is_of_its_kind in ((drafts, is_markdown), (archive.manifest.images, is_image)):
        for path in paths:
            if escapes(path) or "/." in f"/{path}" or not is_of_its_kind(path):
                raise unusable(f"{clip(path, 200)} is no place for a draft or an image in the drafts folder.")


def _add_images(shelf: Shelf, archive: Archive) -> Iterator[str]:
    """Gives the paths that were taken."""
    # Files cannot be rolled back, so each is read to its checksum before the first is written.
    for path in archive.manifest.images:
        with archive.open(layout.DRAFTS_FOLDER + path) as source:
            while source.read(2**20):
                pass
    for path in archive.manifest.images:
        with archive.open(layout.DRAFTS_FOLDER + path) as source:
            if not shelf.add(path, source):
                yield path


def _keep_zone(tx: Transaction, zone: str) -> None:
    """A desk that followed its old machine's zone must not shift with the move."""
    settings = tx.get(SETTINGS, SETTINGS_ID) or Settings(id=SETTINGS_ID)
    if settings.timezone is None and zone != system_zone().key and named_zone(zone):
        tx.save(SETTINGS, replace(settings, timezone=zone))
