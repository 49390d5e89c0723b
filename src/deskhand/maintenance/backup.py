"""Copying a desk."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from deskhand.desk import Desk
from deskhand.desk.folder import STORE_FILE, make_private
from deskhand.erasure.discarded import finish_erasing
from deskhand.settings.desk_folder import with_home
from deskhand.toolkit import Refusal
from deskhand.writing.assets import holding_assets
from deskhand.writing.file_records import BACKUPS_FOLDER
from deskhand.writing.working_copy.backup import copy_store_and_drafts


def back_up(desk: Desk, folder: Path | None = None) -> tuple[Path, list[str]]:
    """Make a desk of its own that is this one as it is now. Gives its folder, and warnings."""
    store = desk.executor.store
    store.open()
    session = desk.executor.session(desk.owner, "backup")
    with suppress(Refusal):  # A desk that cannot be written needs its backup all the more.
        finish_erasing(session)
    folder = with_home(folder or _unused_folder(desk)).resolve()
    try:
        if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
            problem = f"{folder} exists already, and a backup overwrites nothing."
            raise Refusal("conflict", problem, "Name a new or empty folder.", field="folder")
        folder.mkdir(0o700, parents=True, exist_ok=True)
        for private in (folder, desk.path / BACKUPS_FOLDER):
            make_private(private)
        with holding_assets(session):
            return folder, copy_store_and_drafts(store, desk.path, folder / STORE_FILE)
    except OSError as error:
        problem = f"The backup could not be written to {folder} ({error.strerror})."
        raise Refusal(
            "unavailable", problem, "Choose a place that has room and can be written to."
        ) from error


def _unused_folder(desk: Desk) -> Path:
    name = f"{desk.executor.store.clock().astimezone():%Y-%m-%d-%H%M%S}"
    folders = (
        desk.path / BACKUPS_FOLDER / (f"{name}-{number}" if number > 1 else name) for number in count(1)
    )
    return next(folder for folder in folders if not folder.exists())
