"""The table of drafts."""

import hashlib
from typing import Annotated

from pydantic import Field

from deskhand.text.folding import name_key, search_key
from deskhand.toolkit import Guard, Record, Refusal, Synonyms, Table, Transaction, Verb
from deskhand.writing.paths import stem_of

MOST_BYTES = 5 * 1024 * 1024
FIRST_STATUS = "draft"

DraftName = Annotated[str, Field(max_length=1_000), Synonyms("id", "draft_id", "name", "path", "file")]
"""An argument that takes an id, a path or a title."""
Prose = Annotated[str, Field(max_length=MOST_BYTES)]


class Draft(Record):
    """Its `revision` is what tools call its version."""

    title: str
    folder: str
    """The drafts folder that it belongs to, of those that the desk has been pointed at."""
    path: str
    """Within that folder, with forward slashes."""
    genre: str | None = None
    brief: str | None = None
    target_words: int | None = None
    status: str = FIRST_STATUS
    trashed: bool = False
    text: str = ""
    """Exactly what its file holds: byte order mark, line endings and front matter included."""


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def check_size(text: str, field: str) -> None:
    if (size := len(text.encode())) > MOST_BYTES:
        problem = f"{field}: the draft would hold {size:,} bytes, more than the limit of {MOST_BYTES:,}."
        raise Refusal("too_large", problem, "Split it into several drafts.", field=field, limit=MOST_BYTES)


def _within_limit(tx: Transaction, draft: Draft) -> None:
    check_size(draft.text, "text")


DRAFTS = Table(
    Draft,
    name="drafts",
    history="undoable",
    read_scope="drafts:read",
    write_scope="drafts:write",
    label="title",
    prose=["text"],
    derived={
        "live_path": lambda draft: None if draft.trashed else draft.path,
        "path_key": lambda draft: name_key(draft.path),
        "title_key": lambda draft: name_key(draft.title),
        "stem_key": lambda draft: name_key(stem_of(draft.path)),
        "digest": lambda draft: digest_of(draft.text),
        "searched": lambda draft: search_key(f"{draft.title}\n{draft.path}\n{draft.text}"),
    },
    unique=[["live_path", "folder"]],
    indexes=[["path_key"], ["title_key"], ["stem_key"], ["digest"]],
    guards=[Guard(["text"], _within_limit)],
    verbs={"trashed": (Verb("trash", "trashed"), Verb("restore", "restored"))},
    quiet=["folder"],
)
