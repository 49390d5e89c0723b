"""A private folder that is renamed, moved or copied on disk stays private."""

import posixpath
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress

from deskhand.settings.private_folders import is_private, key_of
from deskhand.text.folding import name_key
from deskhand.toolkit import Origin, Transaction
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.file_records import FILES, FOLDERS, DraftFile, add_private_folders
from deskhand.writing.paths import folders_around
from deskhand.writing.working_copy.disk.files import BadFile, File
from deskhand.writing.working_copy.disk.folder_identity import Folders, find_again, identity_of
from deskhand.writing.working_copy.reconciling import WorkingCopy, as_last_seen
from deskhand.writing.working_copy.same_file import pair_off, resemble

PRIVATE_FOLDER_MOVED = Origin("person", "disk", "rename_private_folder", undo="never")


def keep_private(
    copy: WorkingCopy, unsettled: Collection[DraftFile], new_paths: Sequence[str], folders: Folders
) -> None:
    """Make private each folder that was a private one, or that has got a private file and no open draft.

    `unsettled` are the files that were just lost or changed. Call this before any new path is journaled.
    """
    if not copy.private:
        return
    with copy.session.read() as tx:
        before = tx.require(FOLDERS, copy.folder.id).private_identities or {}
    identities = {path: each for path, each in before.items() if is_private(path, copy.private)}
    moved = {old: new for old, new in find_again(identities, folders) if old != new}
    renamed = _exposed(copy, unsettled, new_paths, moved.values())
    private = (*copy.private, *map(key_of, renamed))
    # One that is nowhere to be seen may come back.
    identities = {path: each for path, each in identities.items() if path not in moved}
    identities |= {path: identity_of(each) for path, each in folders.items() if is_private(path, private)}
    if renamed or identities != before:
        with copy.session.write(PRIVATE_FOLDER_MOVED) as tx:
            add_private_folders(tx, renamed)
            _take_trash_along(tx, copy.folder.id, moved)
            tx.update(FOLDERS, copy.folder.id, private_identities=identities)
        copy.private = private
    for folder in renamed:
        copy.warn(f"A private folder or its files are now in “{folder}”, so that is private too.", folder)


def _take_trash_along(tx: Transaction, folder: str, moved: Mapping[str, str]) -> None:
    """Or taking the old name off the list would open what was trashed there."""
    for draft in tx.values(DRAFTS, ["id", "path"], folder=folder, trashed=True) if moved else ():
        if old := max((each for each in folders_around(draft.path) if each in moved), default=None):
            tx.update(DRAFTS, draft.id, path=moved[old] + draft.path.removeprefix(old))


def _exposed(
    copy: WorkingCopy, unsettled: Collection[DraftFile], new_paths: Sequence[str], moved: Iterable[str]
) -> list[str]:
    """The folders that must become private. `moved` has the new paths of private ones."""
    paths = [path for path in new_paths if "/" in path and not is_private(path, copy.private)]
    folders = [path for path in moved if not is_private(path, copy.private)]
    if not (paths or folders):
        return []
    with copy.session.read() as tx:
        known = tx.find(FILES, folder=copy.folder.id)
    ids = {each.id for each in unsettled}
    private = [each for each in known if is_private(each.path, copy.private)]
    gone = [each for each in private if each.missing or each.id in ids]
    in_the_open = {
        folder
        for each in known
        if not (each.missing or is_private(each.path, copy.private))
        and (each.id not in ids or copy.files.is_taken(each.path))
        for folder in folders_around(each.path)
    }
    keys = [key_of(each) for each in folders]
    paths = [
        path
        for path in paths
        if private and posixpath.dirname(path) not in in_the_open and not is_private(path, keys)
    ]
    origins = _origins(copy, private, gone, paths) if paths else {}
    found = {*folders, *(_new_name(old, new, copy.private, in_the_open) for new, old in origins.items())}
    return sorted(each for each in found if found.isdisjoint(folders_around(each)))


def _origins(
    copy: WorkingCopy, private: Sequence[DraftFile], gone: Sequence[DraftFile], paths: Sequence[str]
) -> Mapping[str, str]:
    """For each of these paths that holds a private file, where that was."""
    files: dict[str, File] = {}
    for path in paths:
        with suppress(BadFile):
            if file := copy.files.read(path):
                files[path] = file
    namesakes = {posixpath.basename(each.path): each for each in private}
    with copy.session.read() as tx:
        last_seen = [as_last_seen(tx, each) for each in gone]
        # Such as a cloud drive's conflicted copy of the folder.
        edited = {
            path: known.path
            for path, file in files.items()
            if (known := namesakes.get(posixpath.basename(path)))
            and resemble(as_last_seen(tx, known).text, file.text)
        }
    by_digest = {each.digest: each.path for each in private}
    by_name = {posixpath.basename(each.path): each.path for each in gone}
    # Of a placeholder, or a file that cannot be read, there is only the name to go by.
    named = {path: by_name.get(posixpath.basename(path)) for path in paths if path not in files}
    copied = edited | {
        path: by_digest[file.digest]
        for path, file in files.items()
        if file.digest in by_digest and file.text.strip()
    }
    moved = {new.path: old.path for old, new in pair_off(last_seen, list(files.values()), lambda *_: False)}
    return {new: old for new, old in (named | copied | moved).items() if old}


def _new_name(old: str, new: str, keys: Collection[str], in_the_open: Collection[str]) -> str:
    """The folder around `new` that has the private folder's name, or else the widest with no open draft."""
    names = {_name_of(folder) for folder in folders_around(old) if key_of(folder) in keys}
    free = [folder for folder in folders_around(new) if folder not in in_the_open]
    return next((folder for folder in free if _name_of(folder) in names), free[0])


def _name_of(folder: str) -> str:
    return name_key(posixpath.basename(folder))
