"""Listing all the files of a folder. No link is followed."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path

from deskhand.text.folding import name_key
from deskhand.writing.paths import PACKAGES_FOLDER
from deskhand.writing.working_copy.disk.placeholders import real_name

BACKUP_MARKER = ".deskhand-backup"
"""Its folder holds copies, of private drafts too, which must not be taken for new ones."""
_JUNCTION = getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", None)


@dataclass
class Listing:
    files: dict[str, os.DirEntry[str]] = field(default_factory=dict)
    """Links and placeholders too, the latter under the names that they stand for."""
    folders: dict[str, os.DirEntry[str]] = field(default_factory=dict)
    closed: list[str] = field(default_factory=list)
    """Folders that could not be read, are links, or are in the cloud alone. Each ends with a slash."""
    problems: dict[str, str] = field(default_factory=dict)
    """Sentences, each with the path that it is about."""
    linked_folders: list[str] = field(default_factory=list)
    evicted: list[str] = field(default_factory=list)
    """Those of `files` and `closed` that placeholders stand for."""
    has_passed_over_packages: bool = False

    @property
    def warnings(self) -> dict[str, str]:
        """`problems`, and the links."""
        said = "The folder {} is a symbolic link, which is not followed, so its files are no drafts."
        return self.problems | {said.format(path): path for path in self.linked_folders}

    def is_linked(self, path: str) -> bool:
        if entry := self.files.get(path):
            return entry.is_symlink()
        return any(path.startswith(f"{each}/") for each in self.linked_folders)


def list_folder(
    root: Path,
    suffixes: tuple[str, ...],
    left_out: Path | None = None,
    at: str = "",
    *,
    with_packages: bool = True,
) -> Listing:
    """The files with these endings, outside hidden folders and backups.

    With `at`, it looks only along that path and within it, in any letter case.
    """
    listing, folders, steps = Listing(), [""], [*map(name_key, at.split("/"))] if at else []
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(root / folder) as found:
                entries = list(found)
        except OSError as error:
            listing.closed.append(folder)
            problem = f"The folder {folder or root} cannot be read ({error.strerror})."
            listing.problems[problem] = folder
            continue
        if folder and any(entry.name == BACKUP_MARKER for entry in entries):
            continue
        if (depth := folder.count("/")) < len(steps):
            entries = [each for each in entries if name_key(real_name(each.name)) == steps[depth]]
        for entry in entries:
            if entry.name == PACKAGES_FOLDER and not with_packages:
                listing.has_passed_over_packages = True
                continue
            folders += _list(listing, folder, entry, suffixes, left_out)
    return listing


def _list(
    listing: Listing, folder: str, entry: os.DirEntry[str], suffixes: tuple[str, ...], left_out: Path | None
) -> list[str]:
    """Gives the entry's path, if it is a folder to go into."""
    is_folder = _is_folder(entry)
    name = entry.name if is_folder else real_name(entry.name)
    path = folder + name
    if name.startswith("."):
        return []
    if not (is_folder or path.lower().endswith(suffixes)):
        if name != entry.name:
            listing.closed.append(f"{path}/")
            if "." not in name:  # Or else it is some other kind of file.
                listing.evicted.append(f"{path}/")
    elif not path.isascii() and (shown := path.encode(errors="replace").decode()) != path:
        listing.problems[f"The name of {shown} is not UTF-8. Rename it."] = path
    elif not is_folder:
        if name == entry.name or path not in listing.files:
            listing.files[path] = entry
        if name != entry.name:
            listing.evicted.append(path)
    elif is_link(entry.path):
        listing.closed.append(f"{path}/")
        listing.linked_folders.append(path)
    elif Path(entry.path) != left_out:
        listing.folders[path] = entry
        return [f"{path}/"]
    return []


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link that leads in a circle.
        return False


def is_link(place: str) -> bool:
    """A symbolic link, or a Windows junction."""
    try:
        status = os.lstat(place)
    except OSError:
        return False
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION
