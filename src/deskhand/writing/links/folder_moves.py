"""The record of a folder's move, which stands for all that its change leaves to be carried out."""

from collections.abc import Collection, Iterator
from typing import Any

from deskhand.settings.private_folders import is_private, key_of, private_keys
from deskhand.text.short_forms import counted
from deskhand.toolkit import Context, Record, Table, Transaction, Verb
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.file_records import folder_in_reach
from deskhand.writing.suggestions.making import must_suggest_in_any


class FolderMove(Record):
    folder: str
    """The drafts folder in which it happened."""
    old_path: str
    new_path: str
    others: tuple[str, ...]
    """What it held besides drafts, by their paths within it."""
    drafts: tuple[str, ...] = ()
    """The ids of its drafts, if they were too many to move in the change itself."""
    linking: tuple[str, ...] = ()
    """Likewise, those of the drafts whose links are to be rewritten."""
    made_parents: tuple[str, ...] = ()
    """The folders around its new path that did not exist before, the outermost first."""

    @property
    def touched(self) -> tuple[str, ...]:
        return *self.drafts, *self.linking


class MadeMove(FolderMove):
    """A move that has been carried out, with the same id. Once its `FolderMove` is gone, it is reversed."""

    change: int


def _agents_see(tx: Transaction, move: Any) -> Any:
    """Not one that took a private folder along, since `others` may name its files."""
    from sqlalchemy import and_

    private = private_keys(tx)
    with tx.unrestricted():
        closed = [
            each.id
            for each in ((*tx.find(FOLDER_MOVES), *tx.past.removed(FOLDER_MOVES)) if private else ())
            if any(_private_things(tx, each, private))
        ]
    return and_(move.folder == folder_in_reach(tx), move.id.not_in(closed))


def _private_things(tx: Transaction, move: FolderMove, private: tuple[str, ...]) -> Iterator[bool]:
    keys = key_of(move.old_path), key_of(move.new_path)
    for key in keys:
        yield key.startswith(private) or any(key_of(key + name).startswith(private) for name in move.others)
    if move.drafts:
        # An undo or redo would also take a draft into a private place.
        mirrored = (
            b + each.removeprefix(a) for each in private for a, b in (keys, keys[::-1]) if each.startswith(a)
        )
        ids = set(move.touched)
        for key in {*private, *mirrored}:
            within = (DRAFTS.c.path_key + "/").startswith(key, autoescape=True)
            yield any(row.id in ids for row in tx.values(DRAFTS, ["id"], within))


def newly_private(tx: Transaction, old: str, new: str, private: Collection[str]) -> list[str]:
    """What must become private for these folders to stay so. Their old names stay on the list too."""
    depth = old.count("/") + 1
    inner = (each for each in private if key_of(each).startswith(key_of(old)))
    is_within = is_private(old, [*map(key_of, private)])
    moved = [new] if is_within else ["/".join([new, *each.split("/")[depth:]]) for each in inner]
    return [each for each in moved if not is_private(each, private_keys(tx))]


def ask_before_moving_drafts(ctx: Context) -> None:
    """As `ask_before_other_changes` does for the drafts that a change moves itself."""
    for effect in ctx.tx.effects:
        if effect.table is FOLDER_MOVES and must_suggest_in_any(ctx, effect.record.touched):
            ctx.require_approval(
                f"{ctx.grant.actor} may only suggest changes to drafts that this move touches."
            )


def _phrase(tx: Transaction, before: FolderMove | None, after: FolderMove | None) -> tuple[Verb, str]:
    if after:
        along = f", with {counted(len(after.drafts), 'draft')}" if after.drafts else ""
        return Verb("move the folder", "moved the folder"), f" to “{after.new_path}”{along}"
    return Verb("put back the folder", "put back the folder"), ""


FOLDER_MOVES = Table(
    FolderMove,
    name="folder_moves",
    history="undoable",
    read_scope="drafts:read",
    write_scope="drafts:write",
    noun="move",
    label="old_path",
    quiet=["folder", "others", "drafts", "linking", "made_parents"],
    phrase=_phrase,
    agents_see=_agents_see,
)
MADE_MOVES = Table(MadeMove, name="made_folder_moves", history="operational")
