"""The table of drafts."""

import hashlib
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from deskhand.settings.private_folders import private_keys
from deskhand.text.folding import name_key, search_key, searched_form
from deskhand.toolkit import Guard, Index, Message, Record, Refusal, Synonyms, Table, Transaction, Verb
from deskhand.writing.file_records import FILES, folder_in_reach
from deskhand.writing.link_names import keys_linked_in
from deskhand.writing.paths import stem_of

if TYPE_CHECKING:
    from deskhand.text.facts import Facts

MAX_TITLE_LENGTH = 500
MAX_BYTES = 5 * 1024 * 1024
_MAX_SAVES_WITH_EMPTY_HEADING = 20
_MAX_TAG_DEPTH = 10
_MAX_ALIASES = 100
FIRST_STATUS = "draft"
TRASHED, AWAY = "trashed", "away"
TAKING_UP_TOOL = "take_up_file"
REPLACING_TOOL = "replace_file"
"""What the history calls a change on disk after which the file may be another under the same name."""

Absence = Literal["away", "deleted", "trashed"]
"""Why a draft's file has gone.

away: a drive or a Git checkout took it.
deleted: nothing explains it, so the draft shows in the person's trash.
trashed: the same, but the history has it as a change, which set `trashed`. This outlasts a restore, so that
    any undo that leads back there puts the draft out of agents' reach again.
"""

DraftName = Annotated[str, Field(max_length=1_000), Synonyms("id", "draft_id", "name", "path", "file")]
"""An argument that takes an id, a path or a title."""
Prose = Annotated[str, Field(max_length=MAX_BYTES)]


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
    absence: Absence | None = None
    trashed_at_desk: bool = False
    """Whether `trashed` was last set at the desk, while `absence` is `trashed`. Undo takes this along."""
    written_at: datetime | None = None
    """When its text last changed. For a change on disk, that is the file's own time."""

    @property
    def is_waiting(self) -> bool:
        """For its file to return. No other is written meanwhile."""
        return self.absence in ("away", "deleted")

    @property
    def is_live(self) -> bool:
        return not (self.trashed or self.is_waiting)


def status_of(draft: Any) -> str:
    """As tools show it. `draft` may be a row with `trashed`, `absence` and `status`."""
    if draft.trashed or draft.absence == "deleted":
        return TRASHED
    return AWAY if draft.absence == "away" else str(draft.status)


def live() -> Any:
    """`Draft.is_live`, as a condition."""
    return DRAFTS.c.live_path.is_not(None)


def in_trash() -> Any:
    # Long text lies before `absence` in a row, so it is read only for the few that are not live.
    return ~live() & (DRAFTS.c.trashed | (DRAFTS.c.absence == "deleted"))


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def check_size(text: str, field: str) -> None:
    if (size := len(text.encode())) > MAX_BYTES:
        problem = f"{field}: the draft would hold {size:,} bytes, more than the limit of {MAX_BYTES:,}."
        raise Refusal("too_large", problem, "Split it into several drafts.", field=field, limit=MAX_BYTES)


def facts_of_text(text: str) -> "Facts":
    from deskhand.text import facts  # Slow to load, and few commands read Markdown.

    return facts.facts_of(text)


def facts_of(draft: Draft) -> "Facts":
    return facts_of_text(draft.text)


def stated_title(text: str) -> str:
    """The one in its front matter, if any."""
    from deskhand.text.markdown.front_matter import split_front_matter
    from deskhand.text.markdown.metadata import read_front_matter

    return read_front_matter(split_front_matter(text)[0]).title[:MAX_TITLE_LENGTH].strip()


def tag_key(tag: str) -> str:
    return name_key(tag).strip("#/ ")


def _tag_keys(draft: Draft) -> set[str]:
    """A nested tag counts for those around it too, as in Obsidian."""
    nested = [tag_key(tag).split("/", _MAX_TAG_DEPTH) for tag in set(facts_of(draft).tags)]
    return {"/".join(steps[:depth]) for steps in nested for depth in range(1, len(steps) + 1)}


def _other_names(draft: Draft) -> list[str]:
    front = facts_of(draft).front
    return [name[:MAX_TITLE_LENGTH] for name in (front.title, *front.aliases[:_MAX_ALIASES]) if name]


def _stated_date(draft: Draft) -> str | None:
    day = facts_of(draft).front.date
    return day.isoformat() if day else None


def _title_with_text(tx: Transaction, before: Draft, after: Draft) -> dict[str, str]:
    """It follows the front matter's, and a first heading that repeated it, or readers would get two."""
    if after.title != before.title or after.text == before.text:
        return {}
    from deskhand.text.markdown.retitling import has_empty_heading, title_after

    if (stated := stated_title(after.text)) and stated != stated_title(before.text):
        return {"title": stated}
    old = before.text
    if has_empty_heading(old) and not has_empty_heading(after.text):
        # It was saved between the old words and the new.
        numbers = reversed(tx.past.numbers(DRAFTS, before.id, "text")[-_MAX_SAVES_WITH_EMPTY_HEADING:])
        texts = (tx.past.text_at(DRAFTS, before.id, "text", number) or "" for number in numbers)
        old = next((text for text in texts if not has_empty_heading(text)), old)
    return {"title": title_after(old, after.text, before.title)}


def _within_limit(tx: Transaction, draft: Draft) -> None:
    check_size(draft.text, "text")


def _not_locked(tx: Transaction, draft: Draft) -> None:
    file = tx.get(FILES, draft.id)
    # A change that came from the file itself has been noted there too.
    if not (file and file.read_only) or file.version == draft.revision:
        return
    if draft.trashed or digest_of(draft.text) != file.digest:
        problem = f"The file {file.path} is read-only."
        raise Refusal(
            "forbidden",
            problem,
            Message(agent="The person can make it writable.", person="Make it writable."),
            field="draft",
        )


def _agents_see(tx: Transaction, draft: Any) -> Any:
    """What is in the folder in use, or was trashed at the desk, unless it lies in a private folder."""
    facts = folder_in_reach(tx), private_keys(tx), bool(tx.largest(FILES, "id", missing=True))
    return _rows_in_reach(*facts) if draft is DRAFTS.c else _in_reach(draft, *facts)


@lru_cache(maxsize=64)
def _rows_in_reach(folder: str, private: tuple[str, ...], has_any_left: bool) -> Any:
    """The store compiles a query anew only for a condition that it has not been given before."""
    return _in_reach(DRAFTS.c, folder, private, has_any_left)


def _in_reach(draft: Any, folder: str, private: tuple[str, ...], has_any_left: bool) -> Any:
    from sqlalchemy import and_, exists

    # A draft whose creation was undone has no `absence`, but its file's record still tells.
    # Given `==`, SQLite would read each draft's record, and not the small index of the missing.
    is_its = FILES.c.owner == draft.owner, FILES.c.id.between(draft.id, draft.id)
    has_left = exists(FILES.c.id).where(*is_its, FILES.c.missing)
    return and_(
        draft.folder == folder,
        draft.live_path.is_not(None) | draft.absence.is_(None) | (draft.trashed & draft.trashed_at_desk),
        *([~has_left] if has_any_left else []),
        *(~(draft.path_key + "/").startswith(key, autoescape=True) for key in private),
    )


# All that a search or a listing reads of each draft, so that SQLite need not go past the text in its row.
_LISTED = [
    "id",
    "folder",
    "live_path",
    "path_key",
    "words",
    "stated_date",
    "written_at",
    "created_at",
    "updated_at",
    "revision",
    "absence",
    "trashed",
    "trashed_at_desk",
]

DRAFTS = Table(
    Draft,
    name="drafts",
    history="undoable",
    read_scope="drafts:read",
    write_scope="drafts:write",
    label="title",
    prose=["text"],
    derived={
        "live_path": lambda draft: draft.path if draft.is_live else None,
        "path_key": lambda draft: name_key(draft.path),
        "title_key": lambda draft: name_key(draft.title),
        "stem_key": lambda draft: name_key(stem_of(draft.path)),
        "digest": lambda draft: digest_of(draft.text),
        "searched": lambda draft: searched_form("", draft.text),
        "searched_name": lambda draft: search_key(f"{draft.title}\n{draft.path}"),
        "words": lambda draft: facts_of(draft).words,
        "stated_date": _stated_date,
        "front_matter_notice": lambda draft: facts_of(draft).front.notice or None,
        "undated": lambda draft: None if draft.written_at else "yes",
    },
    derived_integers=["words"],
    derived_from={
        **dict.fromkeys(["searched", "digest", "words", "stated_date", "front_matter_notice"], ("text",)),
        **dict.fromkeys(["path_key", "stem_key"], ("path",)),
        "title_key": ("title",),
        "searched_name": ("title", "path"),
    },
    index=Index(
        ["title", "path", "text"],
        "searched",
        names=lambda draft: [draft.title, stem_of(draft.path), *_other_names(draft)],
        keys={
            "alias": lambda draft: map(name_key, _other_names(draft)),
            "tag": _tag_keys,
            "link": lambda draft: keys_linked_in(draft.text),
        },
        name_column="searched_name",
    ),
    unique=[["live_path", "folder"]],
    indexes=[["path_key"], ["title_key"], ["stem_key"], ["digest"], ["undated"], _LISTED],
    takes_along=_title_with_text,
    guards=[Guard(["text"], _within_limit), Guard(["text", "trashed"], _not_locked)],
    verbs={"trashed": (Verb("trash", "trashed"), Verb("restore", "restored"))},
    together=[["trashed", "trashed_at_desk"]],
    quiet=["folder", "trashed_at_desk"],
    unjournaled=["absence", "written_at"],
    changed_at={"text": "written_at"},
    is_discarded=lambda draft: status_of(draft) == TRASHED,
    agents_see=_agents_see,
    replaced_by_tool=REPLACING_TOOL,
)
