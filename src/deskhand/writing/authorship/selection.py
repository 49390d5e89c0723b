"""Which drafts' histories are worth reading."""

from collections.abc import Collection
from typing import Any

from deskhand.text.folding import name_key
from deskhand.toolkit import PERSON, Transaction
from deskhand.writing.drafts import DRAFTS, live
from deskhand.writing.file_records import current_folder
from deskhand.writing.suggestions.tables import SUGGESTIONS

_IDS_AT_ONCE = 5_000


def touched_by_agents(tx: Transaction) -> set[str]:
    """Hidden ones too, which `drafts_among` leaves out in one query."""
    taken = tx.values(SUGGESTIONS, ["draft"], SUGGESTIONS.c.outcome.in_(["accepted", "amended"]))
    with tx.unrestricted():
        return tx.past.changed_ids(DRAFTS, not_by=PERSON) | {row.draft for row in taken}


def drafts_among(tx: Transaction, ids: Collection[str], genre: str | None = None) -> list[Any]:
    """Those in the folder in use and not in the trash, oldest first, as rows without their texts."""
    names = ["id", "title", "path", "genre", "revision", "created_at", "updated_at", "live_path", "folder"]
    wanted, folder = list(ids), current_folder(tx)
    batches = (DRAFTS.c.id.in_(wanted[at : at + _IDS_AT_ONCE]) for at in range(0, len(wanted), _IDS_AT_ONCE))
    rows = (row for batch in batches for row in tx.values(DRAFTS, names, batch))
    found = (row for row in rows if row.live_path and row.folder == folder and _is_of(genre, row))
    return sorted(found, key=lambda row: (row.created_at, row.path))


def ids_of_genre(tx: Transaction, genre: str) -> set[str]:
    rows = tx.values(DRAFTS, ["id", "genre"], live(), folder=current_folder(tx))
    return {row.id for row in rows if _is_of(genre, row)}


def _is_of(genre: str | None, row: Any) -> bool:
    return genre is None or name_key(row.genre or "") == name_key(genre)
