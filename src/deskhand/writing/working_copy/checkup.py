"""What `deskhand doctor` says about the drafts folder."""

import os
from pathlib import Path

from deskhand.settings.private_folders import unknown_folders
from deskhand.settings.values import settings_of
from deskhand.toolkit import LOCAL_OWNER, Refusal, Store
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.file_records import (
    BACKUPS_FOLDER,
    FILES,
    FOLDERS,
    current_folder,
    folder_setting,
    root_of,
)
from deskhand.writing.paths import MARKDOWN_SUFFIXES
from deskhand.writing.working_copy.disk.drives import drive_warnings
from deskhand.writing.working_copy.disk.files import BadFile, Disk
from deskhand.writing.working_copy.drafts_folder import check_folder
from deskhand.writing.working_copy.reconciling import owed


def folder_problems(store: Store, desk: Path) -> list[str]:
    """What the person should know about the desk's folders. None of it is damage, and nothing is changed."""
    return [*drive_warnings(desk), *_file_problems(store, desk)]


def _file_problems(store: Store, desk: Path) -> list[str]:
    with store.transaction(LOCAL_OWNER, writable=False) as tx:
        setting, folder = folder_setting(tx), tx.get(FOLDERS, current_folder(tx))
        root = root_of(desk, setting)
        if not (setting or os.path.lexists(root) or (folder and tx.count(FILES, folder=folder.id))):
            return []
        try:
            check_folder(tx, folder, root)
        except Refusal as refusal:
            return [str(refusal)]
        unwritten = [tx.get(DRAFTS, each) or tx.require(FILES, each) for each in owed(tx, current_folder(tx))]
        private = settings_of(tx).private_folders
    disk = Disk(root, left_out=desk / BACKUPS_FOLDER)
    listing = disk.walk(MARKDOWN_SUFFIXES, with_packages=False)
    problems = list(listing.warnings)
    for path in sorted(listing.files):
        try:
            disk.read(path)
        except BadFile as bad:
            problems.append(str(bad))
    behind = [f"The file {each.path} has yet to get its draft's last change." for each in unwritten]
    return [*problems, *behind, *unknown_folders(root, private)]
