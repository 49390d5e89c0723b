"""A private folder that is renamed or moved on disk stays private."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from deskhand.settings.private_folders import is_private, key_of, private_keys
from deskhand.settings.values import SETTINGS, settings_of
from deskhand.toolkit import Origin, Transaction
from deskhand.writing.files import FILES
from deskhand.writing.working_copy.copy import WorkingCopy

_RENAMED = Origin("person", "disk", "rename_private_folder", undo="never")


def keep_private(copy: WorkingCopy, moves: Mapping[str, str]) -> None:
    """`moves` has each moved file's new path by its old one. Call this before they are journaled."""
    if not any(is_private(path, copy.private) for path in moves):
        return
    with copy.session.write(_RENAMED) as tx:
        settings, keys = settings_of(tx), private_keys(tx)
        renamed = dict.fromkeys(
            new
            for move in moves.items()
            if not is_private(move[1], keys)
            for new in _new_names(tx, copy, *move)
        )
        if renamed:
            tx.save(SETTINGS, replace(settings, private_folders=(*settings.private_folders, *renamed)))
    copy.private = (*keys, *map(key_of, renamed))
    for folder in renamed:
        copy.warn(f"A private folder is now named {folder}, so that was added to private_folders.", folder)


def _new_names(tx: Transaction, copy: WorkingCopy, old: str, new: str) -> Iterator[str]:
    for folder in settings_of(tx).private_folders:
        depth = folder.count("/") + 1
        was, inside = old.split("/")[:depth], old.split("/")[depth:]
        now = "/".join(new.split("/")[: -len(inside) or None])
        if now and is_private(old, [key_of(folder)]) and not copy.files.is_taken("/".join(was)):
            # Moving the last file out, into a folder that has others, is no renaming.
            within = FILES.c.path.startswith(f"{now}/", autoescape=True)
            if not tx.count(FILES, within, folder=copy.folder.id, missing=False):
                yield now
