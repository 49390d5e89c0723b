"""The stubs that cloud drives leave in the place of a file, or a folder, that they have evicted."""

import os
from pathlib import Path

# What iCloud, Nextcloud, ownCloud, Resilio Sync and odrive put before and after the name.
_FORMS = (
    (".", ".icloud"),
    ("", ".nextcloud"),
    ("", ".owncloud"),
    ("", ".rsls"),
    ("", ".cloud"),
    ("", ".cloudf"),
)
_ENDINGS = tuple(after for _, after in _FORMS)


def real_name(name: str) -> str:
    """The name that a placeholder stands for. Any other comes back as it is."""
    for before, after in _FORMS if name.endswith(_ENDINGS) else ():
        if name.startswith(before) and name.endswith(after):
            return name[len(before) : -len(after)] or name
    return name


def holds_placeholders(folder: str) -> bool:
    names = "/".join([*os.listdir(folder), ""]).lower()  # noqa: PTH208 - `Path` is slow.
    return any(f"{ending}/" in names for ending in _ENDINGS)


def is_evicted(root: Path, path: str) -> bool:
    """Whether a placeholder stands for this path, or for a folder around it."""
    folder = str(root)  # `Path` is slow.
    for name in path.split("/"):
        if not os.path.lexists(f"{folder}/{name}"):
            return any(os.path.lexists(f"{folder}/{before}{name}{after}") for before, after in _FORMS)
        folder = f"{folder}/{name}"
    return False
