"""The files among which links are resolved: as they lie on disk, as the store has them, or after a move."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from deskhand.settings.private_folders import private_keys
from deskhand.text.folding import name_key
from deskhand.toolkit import Session, Transaction
from deskhand.writing.assets import open_assets
from deskhand.writing.drafts import DRAFTS, live
from deskhand.writing.file_records import current_folder
from deskhand.writing.link_names import file_key
from deskhand.writing.links.resolving import Files, Vault
from deskhand.writing.paths import is_markdown, stem_of
from deskhand.writing.vault_settings import vault_settings


def open_vault(session: Session) -> Vault:
    """For use outside any transaction."""
    files = _AsTheyLie(session)
    with session.read() as tx:
        return Vault(files, vault_settings(tx), private_keys(tx))


def vault_in(tx: Transaction, attachments: Iterable[str] = ()) -> Vault:
    """The live drafts, and the other files that a refresh got from `attachments_of`."""
    return Vault(_Stored(tx, attachments), vault_settings(tx), private_keys(tx))


def vault_after(vault: Vault, moves: Mapping[str, str], added: Iterable[str] = ()) -> Vault:
    """As it would be with these files moved, from their old paths to their new ones, and those added."""
    return Vault(_Moved(vault.files, moves, added), vault.settings, vault.private)


def attachments_of(session: Session) -> list[str]:
    """The paths of the files that are not Markdown."""
    return [path for path in open_assets(session).paths() if not is_markdown(path)]


def is_name_in_use(tx: Transaction, path: str) -> bool:
    """Whether a live draft, in any folder, has this one's file name."""
    return bool(_Stored(tx, ()).named(file_key(path)))


def draft_at(tx: Transaction, path: str) -> str | None:
    rows = tx.values(DRAFTS, ["id", "live_path"], path_key=name_key(path), folder=current_folder(tx))
    # Some systems let two files differ in letter case alone.
    fitting = sorted((row for row in rows if row.live_path), key=lambda row: row.live_path != path)
    return fitting[0].id if fitting else None


class _AsTheyLie:
    """Lists the whole folder at most once, and only for a file that is not where it is said to be."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._assets = open_assets(session)
        self._listed: Collection[str] = ()

    def has(self, path: str) -> bool:
        return path in self._listed or self._assets.has(path)

    def named(self, key: str) -> Sequence[str]:
        return self._listing.get(key, ())

    def aliased(self, name: str) -> Sequence[str]:
        with self._session.read() as tx:
            return _aliased(tx, name)

    @cached_property
    def _listing(self) -> Mapping[str, list[str]]:
        self._listed = dict.fromkeys(self._assets.paths())
        return _by_key(self._listed)


class _Stored:
    def __init__(self, tx: Transaction, attachments: Iterable[str]) -> None:
        self._tx = tx
        self._folder = current_folder(tx)
        self._known = _by_key(attachments)

    def has(self, path: str) -> bool:
        return path in self.named(file_key(path))

    def named(self, key: str) -> Sequence[str]:
        if key not in self._known and is_markdown(key):
            stem = name_key(stem_of(key))
            rows = self._tx.values(DRAFTS, ["live_path"], stem_key=stem, folder=self._folder)
            self._known[key] = [path for (path,) in rows if path and file_key(path) == key]
        return self._known.get(key, ())

    def aliased(self, name: str) -> Sequence[str]:
        return _aliased(self._tx, name)


class _Moved:
    def __init__(self, before: Files, moves: Mapping[str, str], added: Iterable[str]) -> None:
        self._before = before
        self._moves = moves
        self._added = added

    @cached_property
    def _arrived(self) -> Mapping[str, list[str]]:
        return _by_key([*self._moves.values(), *self._added])

    def has(self, path: str) -> bool:
        return path in self.named(file_key(path))

    def named(self, key: str) -> Sequence[str]:
        stayed = (path for path in self._before.named(key) if path not in self._moves)
        return [*stayed, *self._arrived.get(key, ())]

    def aliased(self, name: str) -> Sequence[str]:
        return [self._moves.get(path, path) for path in self._before.aliased(name)]


def _aliased(tx: Transaction, name: str) -> list[str]:
    has_alias = tx.has_key(DRAFTS, "alias", [name_key(name)])
    return [row.path for row in tx.values(DRAFTS, ["path"], has_alias, live(), folder=current_folder(tx))]


def _by_key(paths: Iterable[str]) -> dict[str, list[str]]:
    by_key = defaultdict(list)
    for path in paths:
        by_key[file_key(path)].append(path)
    return by_key
