"""The live drafts as a tree of folders, each in chapter order."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice, repeat
from typing import Any, NamedTuple

from deskhand.text.collecting import without_collecting
from deskhand.text.folding import name_key
from deskhand.toolkit import Message, Refusal, Transaction, near_names, reusable
from deskhand.writing.books.tables import CHAPTER_ORDERS, Book, books_by_folder
from deskhand.writing.drafts import DRAFTS, live
from deskhand.writing.file_records import current_folder
from deskhand.writing.paths import leaves_folder, plain_path

_DRAFTS_FOR_A_FOLDER = 25
"""So many keep a subfolder's place, though some are trashed or moved out."""


class Chapter(NamedTuple):
    id: str
    path: str
    words: int


@dataclass
class Folder:
    path: str
    """Blank for the drafts folder itself."""
    book: Book | None = None
    chosen_order: tuple[str, ...] = ()
    drafts: list[Chapter] = field(default_factory=list)
    folders: list["Folder"] = field(default_factory=list)

    @property
    def has_goal(self) -> bool:
        return bool(self.book and (self.book.target_words or self.book.deadline))

    def entries(self) -> list["Chapter | Folder"]:
        """In chapter order. What came after the person last chose goes last, but before an epilogue."""
        from statistics import median_low  # These two are slow to load.

        from deskhand.writing.books.natural_order import natural_keys

        entries: list[Chapter | Folder] = [*self.folders, *self.drafts]
        keyed = sorted(
            zip(natural_keys(list(map(name_of, entries))), entries, strict=True), key=lambda e: e[0]
        )
        if not self.chosen_order:
            return [entry for _, entry in keyed]
        known = {draft_id: at for at, draft_id in enumerate(self.chosen_order)}
        places = {e.path: [known[d.id] for d in _drafts_of(e) if d.id in known] for e in entries}
        placed = [each for each in keyed if places[each[1].path]]
        placed.sort(key=lambda each: median_low(places[each[1].path]))
        for key, entry in (each for each in keyed if not places[each[1].path]):
            band, at = key[0], len(placed)
            while at and placed[at - 1][0][0] > band:
                at -= 1
            placed.insert(at, (key, entry))
        return [entry for _, entry in placed]

    def chapters(self) -> Iterator[Chapter]:
        """Its subfolders' too, each in its place."""
        for entry in self.entries():
            yield from entry.chapters() if isinstance(entry, Folder) else [entry]

    def all_drafts(self) -> Iterator[Chapter]:
        """Like `chapters`, in no order."""
        yield from self.drafts
        for folder in self.folders:
            yield from folder.all_drafts()


def order_of(entries: list[Chapter | Folder]) -> tuple[str, ...]:
    """The `chosen_order` that gives these entries as they stand."""
    return tuple(draft.id for entry in entries for draft in islice(_drafts_of(entry), _DRAFTS_FOR_A_FOLDER))


def _drafts_of(entry: Chapter | Folder) -> Iterator[Chapter]:
    return entry.all_drafts() if isinstance(entry, Folder) else iter([entry])


def name_of(entry: Chapter | Folder) -> str:
    name = entry.path.rpartition("/")[2]
    return name if isinstance(entry, Folder) else name.rpartition(".")[0]


def chapters_of(tx: Transaction, folder: str, field: str = "folder") -> list[Chapter]:
    """The live drafts in the folder that a caller names, and in its subfolders, in chapter order."""
    return list(read_folder(tx, folder, field).chapters())


def in_chapter_order(tx: Transaction, ids: Collection[str]) -> list[str]:
    """Of live drafts. Only the folder that holds them all is read."""
    if len(ids) < 2:
        return list(ids)
    paths = (tx.values(DRAFTS, ["path"], id=each)[0].path for each in ids)
    common = posixpath.commonpath([posixpath.dirname(each) for each in paths])
    return [each.id for each in read_folders(tx, within=common)[common].chapters() if each.id in ids]


def read_folder(tx: Transaction, name: str, field: str) -> Folder:
    """The one that a caller names. No draft outside it is read, if the name is its path."""
    path = path_named(tx, name, field)
    return read_folders(tx, within=path)[path]


def path_named(tx: Transaction, name: str, field: str) -> str:
    return name if is_folder(tx, name) else folder_named(read_folders(tx), name, field).path


def is_folder(tx: Transaction, path: str) -> bool:
    return not path or bool(tx.values(DRAFTS, ["id"], _within(path), folder=current_folder(tx), limit=1))


def _within(path: str) -> Any:
    return _starts_with(f"{path}/") if path else _is_live()


_is_live = reusable(live)


@reusable
def _starts_with(prefix: str) -> Any:
    from sqlalchemy import Text, cast, func

    # Neither LIKE, which ignores case in SQLite, nor a range, which follows PostgreSQL's collation.
    return func.substr(DRAFTS.c.live_path, 1, func.length(cast(prefix, Text))) == cast(prefix, Text)


@without_collecting()
def read_folders(tx: Transaction, within: str = "") -> dict[str, Folder]:
    """By path, those that hold a draft which the caller can see."""
    folders = {"": Folder("")}

    def folder_at(path: str) -> Folder:
        if path not in folders:
            folders[path] = Folder(path)
            folder_at(path.rpartition("/")[0]).folders.append(folders[path])
        return folders[path]

    rows = tx.values(DRAFTS, ["id", "live_path", "words"], _within(within), folder=current_folder(tx))
    by_folder = defaultdict(list)
    for chapter in map(tuple.__new__, repeat(Chapter), rows):
        by_folder[chapter[1].rpartition("/")[0]].append(chapter)
    for path, chapters in by_folder.items():
        folder_at(path).drafts = chapters
    orders = {each.book: each.entries for each in tx.find(CHAPTER_ORDERS)}
    for path, book in books_by_folder(tx).items():
        if folder := folders.get(path):
            folder.book, folder.chosen_order = book, orders.get(book.id, ())
    return folders


def folder_named(folders: dict[str, Folder], name: str, field: str) -> Folder:
    """By its path in any letter case, or by its own name if no other has that. `.` and `/` are the top."""
    if name in folders:
        return folders[name]
    if (path := plain_path(name.strip().strip("/"))) is None:
        raise leaves_folder(name, field)
    path = "" if path == "." else path
    key = name_key(path)
    found = (
        [each for each in folders if each == path]
        or [each for each in folders if name_key(each) == key]
        or [each for each in folders if name_key(each).endswith(f"/{key}")]
    )
    if len(found) == 1:
        return folders[found[0]]
    if found:
        problem = f"{field}: {len(found)} folders are named “{name[:80]}”."
        raise Refusal(
            "ambiguous", problem, "Give its whole path.", field=field, candidates=sorted(found)[:10]
        )
    near = near_names(path, filter(None, folders))
    hint = f"Did you mean {' or '.join(near)}?" if near else Message(agent="See the paths with find_drafts.")
    problem = f"{field}: there is no folder “{name[:80]}” with drafts in it."
    raise Refusal("not_found", problem, hint, field=field, candidates=near)
