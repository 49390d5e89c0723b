"""Filling an empty desk from an archive: all of it, or nothing."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from deskhand.archive import layout, trust
from deskhand.archive.reading import Archive, escapes, open_archive, refusing_bad_rows, unusable
from deskhand.archive.rows import add_rows, rows_for
from deskhand.assistant.tables import CONVERSATIONS
from deskhand.dates.zones import named_zone, system_zone
from deskhand.settings.desk_like import DeskLike
from deskhand.settings.values import SETTINGS
from deskhand.store.transfer import Row, Transfer, transferring
from deskhand.text.folding import name_key
from deskhand.text.image_names import is_image
from deskhand.text.short_forms import clip
from deskhand.toolkit import AGENTS, Message, Refusal, Store, Table, Transaction
from deskhand.writing.assets import Assets, assets_in, open_assets
from deskhand.writing.drafts import AWAY, DRAFTS
from deskhand.writing.file_records import add_private_folders, current_folder, relocate
from deskhand.writing.links.carrying_out import finish_folder_moves
from deskhand.writing.paths import is_markdown
from deskhand.writing.suggestions.tables import SUGGESTING_AGENTS
from deskhand.writing.working_copy import scan_all
from deskhand.writing.working_copy.missing_files import note_old_deletions

_OF_AGENTS: tuple[Table[Any], ...] = (AGENTS, SUGGESTING_AGENTS)
_FITTED = "Fitted the restored desk to its new place."
_CONFIRMED = "Confirmed what the archive permits."


@dataclass(frozen=True)
class RestoredDesk:
    summary: str
    withheld: list[str]
    """What the archive would permit, and waits for a yes."""
    warnings: list[str]


def restore(
    desk: DeskLike, file: Path, max_bytes: int, is_trusted: Callable[[list[str]], bool] = lambda lines: False
) -> RestoredDesk:
    """`is_trusted` is asked about what the archive would permit, if anything, given a line for each.

    After a no, the same archive can be given again for a yes, which then adds just that.
    """
    store, session = desk.executor.store, desk.executor.session(desk.owner, "restore")
    with open_archive(file, store, max_bytes) as archive:
        scan_all(session)  # So that Markdown in the drafts folder counts against its being empty.
        with transferring(store, desk.owner, writable=False) as transfer:
            permissions = _permissions(transfer, archive)
            is_again = trust.is_waiting(transfer.tx, archive)
        lines = permissions.in_words()
        is_granted = not lines or is_trusted(lines)
        if is_again and not (lines and is_granted):
            next_step = (
                Message(terminal="To confirm what it permits, add --trust.")
                if lines
                else "There is no more to add."
            )
            raise Refusal("conflict", "This desk is in use: it was restored from this archive.", next_step)
        on_disk = None if desk.hosting else open_assets(session)
        total = sum(archive.manifest.rows.values())
        with (
            session.working("Restoring the archive", total) as job,
            transferring(store, desk.owner, writable=True) as transfer,
        ):
            if _permissions(transfer, archive) != permissions:
                problem = "The desk or the archive changed while the question was open. Nothing was restored."
                raise Refusal("stale", problem, "Try again.")
            if is_again:
                trust.grant(transfer, archive, permissions)
            else:
                _fill(store, transfer, archive, None if is_granted else permissions, job.counting)
                for path in _add_images(on_disk or assets_in(transfer.tx), archive):
                    session.warn(f"{path} was in the drafts folder already, and is left as it is.")
            transfer.tx.commit(session.origin, _CONFIRMED if is_again else _FITTED)
    scan_all(session)
    finish_folder_moves(session)  # One may have been under way at the export.
    for warning in () if is_again else archive.manifest.warnings:
        session.warn(f"When it was exported: {clip(warning, 2000)}")
    with session.read() as tx:
        away = sorted(
            row.path for row in tx.values(DRAFTS, ["path"], absence=AWAY, folder=current_folder(tx))
        )
    if away and not is_again:
        named = clip(", ".join(away), 2000)
        problem = f"These drafts' files were away at the export, so they have none here: {named}."
        session.warn(f"{problem} Bringing them back writes them from the history.")
    for name in sorted(
        () if is_again else archive.manifest.plugins.keys() - {each.name for each in store.plugins.loaded}
    ):
        session.warn(f"The plugin {clip(name, 80)} is not loaded. Its data is restored, and waits for it.")
    if keyed := sorted(each.name for each in permissions.connections if each.key_in or each.address_in):
        session.warn(
            f"An archive holds no keys or private addresses. Connect these again: {', '.join(keyed)}."
        )
    return RestoredDesk(
        _CONFIRMED if is_again else "Restored the desk.", [] if is_granted else lines, session.warnings
    )


def _permissions(transfer: Transfer, archive: Archive) -> trust.Permissions:
    if not trust.is_waiting(transfer.tx, archive):
        _require_empty(transfer)
    for agent in archive.records(AGENTS):
        # Its name is what the person is shown and the journal records, and its id is who gets its waivers.
        if agent.id != name_key(str(agent.name)) or agent.id == "person":
            raise unusable(f"The archive has an agent under a false name, {clip(str(agent.name), 80)}.")
    with refusing_bad_rows("The archive"):
        permissions = trust.permissions_in(archive, transfer.tx)
        permissions.in_words()  # A value of the wrong kind fails here.
    return permissions


def _fill(
    store: Store,
    transfer: Transfer,
    archive: Archive,
    withheld: trust.Permissions | None,
    counting: Callable[[Iterable[Row]], Iterable[Row]],
) -> None:
    own_settings = trust.stored_settings(transfer.tx)
    own_agents = [(table, each) for table in _OF_AGENTS for each in transfer.tx.find(table)]
    with rows_for(store, archive) as source:
        add_rows(transfer, replace(source, rows=lambda name: counting(source.rows(name))))
    _check(transfer, archive)
    tx = transfer.tx
    note_old_deletions(tx)
    for table, agent in own_agents:  # One that the person has held back must not gain by a restore.
        tx.save(table, agent)
    relocate(tx, own_settings.drafts_folder or "")
    _keep_zone(tx, archive.manifest.timezone)
    # What the person has closed to agents at the new desk must not open by a restore.
    add_private_folders(tx, own_settings.private_folders)
    if withheld:
        trust.withhold(tx, archive, withheld, own_settings)


def _require_empty(transfer: Transfer) -> None:
    """Settings do not count: a first run makes them before anyone can restore."""
    if transfer.has_history_beyond(SETTINGS) or transfer.tx.count(CONVERSATIONS):
        problem = "This desk is in use, and a restore overwrites nothing."
        raise Refusal("conflict", problem, "Restore into a new desk, or a new account.")


def _check(transfer: Transfer, archive: Archive) -> None:
    with refusing_bad_rows("The journal"):
        if damage := next(transfer.damage(), None):
            raise unusable(f"The archive's records and journal disagree. {damage}")
    drafts = [row.path for row in transfer.tx.values(DRAFTS, ["path"])]
    for paths, is_of_its_kind in ((drafts, is_markdown), (archive.manifest.images, is_image)):
        for path in paths:
            if escapes(path) or "/." in f"/{path}" or not is_of_its_kind(path):
                raise unusable(f"{clip(path, 200)} is no place for a draft or an image in the drafts folder.")


def _add_images(assets: Assets, archive: Archive) -> Iterator[str]:
    """Gives the paths that were taken."""
    # Files cannot be rolled back, so each is read to its checksum before the first is written.
    for path in archive.manifest.images:
        with archive.open(layout.DRAFTS_FOLDER + path) as source:
            while source.read(2**20):
                pass
    for path in archive.manifest.images:
        with archive.open(layout.DRAFTS_FOLDER + path) as source:
            if not assets.add(path, source):
                yield path


def _keep_zone(tx: Transaction, zone: str) -> None:
    """A desk that followed its old machine's zone must not shift with the move."""
    settings = trust.stored_settings(tx)
    if settings.timezone is None and zone != system_zone().key and named_zone(zone):
        tx.save(SETTINGS, replace(settings, timezone=zone))
