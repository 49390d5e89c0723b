"""A folder's order, target and deadline go where its drafts go."""

from collections import Counter
from collections.abc import Collection, Mapping

from deskhand.toolkit import Transaction
from deskhand.writing.books.tables import BOOKS, books_by_folder
from deskhand.writing.drafts import DRAFTS, live
from deskhand.writing.file_records import current_folder


def follow_moves(tx: Transaction, moves: Mapping[str, str], new_paths: Collection[str] = ()) -> None:
    """Call it once drafts have moved, with their old and new paths. `new_paths` are files found with them.

    A folder has moved when its last draft has left for one that holds nothing else. So it makes no difference
    whether they went together or one by one.
    """
    with tx.unrestricted():  # With its drafts gone, a folder is out of an agent's sight until it follows.
        books = books_by_folder(tx) if moves else {}
    for book in (each for path, each in books.items() if path):
        went = Counter(_place_of(book.path, *move) for move in moves.items() if move[0].startswith(book.path))
        place = max(went, key=went.__getitem__, default="")
        if place in ("", book.path):
            continue
        # Folders may swap names, so what has just arrived under the old one does not count.
        arrived = {new for old, new in moves.items() if not old.startswith(book.path)}
        left = (path for path in drafts_in(tx, book.path).values() if path not in arrived)
        if any(not (place.startswith(book.path) and path.startswith(place)) for path in left):
            continue
        brought = {new for old, new in moves.items() if old.startswith(book.path)}.union(new_paths)
        there = drafts_in(tx, place).items()
        if all(path in brought or _was_in(tx, draft_id, book.path) for draft_id, path in there):
            with tx.unrestricted():
                tx.update(BOOKS, book.id, path=place)


def paths_in_books(tx: Transaction) -> dict[str, str]:
    """By id, for `moves_since`. A draft whose file is away counts, since it may return somewhere else."""
    if not (books := tuple(book.path for path, book in books_by_folder(tx).items() if path)):
        return {}
    rows = tx.values(DRAFTS, ["id", "path"], folder=current_folder(tx))
    return {row.id: row.path for row in rows if row.path.startswith(books)}


def moves_since(tx: Transaction, paths: Mapping[str, str]) -> dict[str, str]:
    rows = tx.values(DRAFTS, ["id", "path"], live(), folder=current_folder(tx))
    return {paths[row.id]: row.path for row in rows if paths.get(row.id, row.path) != row.path}


def _place_of(folder: str, old: str, new: str) -> str:
    """The folder that lies as far above `new` as this one did above `old`."""
    depth = old.removeprefix(folder).count("/") + 1
    return "".join(f"{name}/" for name in new.split("/")[:-depth])


def drafts_in(tx: Transaction, folder: str) -> dict[str, str]:
    """The live ones' paths, by id. `folder` ends with a slash."""
    within = DRAFTS.c.live_path.startswith(folder, autoescape=True)
    rows = tx.values(DRAFTS, ["id", "live_path"], within, folder=current_folder(tx))
    # SQLite's test ignores case.
    return {draft_id: path for draft_id, path in rows if path.startswith(folder)}


def _was_in(tx: Transaction, draft_id: str, folder: str) -> bool:
    numbers = tx.past.numbers(DRAFTS, draft_id, "path")
    if len(numbers) < 2:
        return False
    return str(tx.past.value_at(DRAFTS, draft_id, "path", numbers[-2])).startswith(folder)
