"""Paths within the drafts folder, and names that every system accepts. Nothing here touches a disk."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate, count
from pathlib import PureWindowsPath

from deskhand.toolkit import Refusal, invalid

MARKDOWN_SUFFIXES = (".md", ".markdown")
PACKAGES_FOLDER = "node_modules"
"""A site's tools bring thousands of Markdown files, which are not the writer's."""

# File systems allow 255 bytes, and Windows 260 characters for a whole path.
_MAX_STEM_BYTES = 120
_MAX_NAME_BYTES = 200
_MAX_PATH_LENGTH = 400
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.I)


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def place_in_packages(path: str) -> str:
    """Blank for a path that lies in no folder of packages."""
    return f"/{path}".partition(f"/{PACKAGES_FOLDER}/")[2]


def stem_of(path: str) -> str:
    """As `PurePosixPath` gives it, which is slow."""
    name = path.rstrip("/").rpartition("/")[2]
    stem, _, suffix = name.rpartition(".")
    return stem if stem and suffix else name


def folders_around(path: str) -> Iterator[str]:
    """The outermost first."""
    return accumulate(path.split("/")[:-1], "{}/{}".format)


def file_name_for(title: str) -> str:
    stem = " ".join(_FORBIDDEN.sub(" ", unicodedata.normalize("NFC", title)).split()).lstrip(". ")
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore").rstrip(". ") or "Untitled"
    if device := _WINDOWS_DEVICE.match(stem):
        stem = f"{device[0]}_{stem[device.end() :]}"
    return stem if is_markdown(stem) else f"{stem}.md"


def numbered(path: str) -> Iterator[str]:
    """`Notes.md`, then `Notes 2.md`, `Notes 3.md` and so on."""
    yield path
    stem, suffix = posixpath.splitext(path)
    yield from (f"{stem} {number}{suffix}" for number in count(2))


def plain_path(given: str) -> str | None:
    """The path with forward slashes and no detours, or `None` if it leaves the folder."""
    path = posixpath.normpath(given.strip().replace("\\", "/"))
    is_absolute = path.startswith(("/", "~/")) or (":" in path and PureWindowsPath(path).is_absolute())
    return None if is_absolute or path.split("/")[0] == ".." else path


def leaves_folder(given: str, field: str) -> Refusal:
    problem = f"“{given[:200]}” leads out of the drafts folder."
    return invalid(field, problem, "Give a path within it, such as essays/winter.md.")


def new_path(given: str, field: str) -> str:
    """A path that a caller has chosen for a draft."""
    if plain_path(given) and given.rstrip().endswith(("/", "\\")):
        raise invalid(field, "this names a folder.", "Add the file's name, as in essays/winter.md.")
    path = _accepted(given, field)
    _require_folder_names(path.split("/")[:-1], field)
    if not is_markdown(path) and re.search(r"\.[A-Za-z]{1,5}$", path):
        raise invalid(field, "a draft is a Markdown file.", "End its name with .md.")
    return path if is_markdown(path) else f"{path}.md"


def new_folder_path(given: str, field: str) -> str:
    """A path that a caller has chosen for a folder."""
    if plain_path(given.strip().strip("/")) == ".":
        raise invalid(field, "this is the drafts folder itself.", "Give the folder's whole new path.")
    path = _accepted(given, field)
    _require_folder_names(path.split("/"), field)
    return path


def _accepted(given: str, field: str) -> str:
    path = plain_path(unicodedata.normalize("NFC", given))
    if path is None:
        raise leaves_folder(given, field)
    if len(path) > _MAX_PATH_LENGTH:
        raise invalid(field, f"this is longer than {_MAX_PATH_LENGTH} characters.", "Shorten it.")
    for name in path.split("/"):
        if fault := _fault_in(name):
            raise invalid(field, f"“{name[:80]}” {fault}.", "Choose another name.")
    return path


def _require_folder_names(names: list[str], field: str) -> None:
    if folder := next(filter(is_markdown, names), None):
        raise invalid(field, f"“{folder[:80]}” is a name for a draft, not for a folder.", "Choose another.")


def _fault_in(name: str) -> str | None:
    if name.startswith("."):
        return "begins with a dot, and hidden files and folders hold no drafts"
    if len(name.encode()) > _MAX_NAME_BYTES:
        return f"is longer than {_MAX_NAME_BYTES} bytes"
    if _FORBIDDEN.search(name) or _WINDOWS_DEVICE.match(name) or name.endswith((".", " ")):
        return "is not a name that every system accepts"
    return None
