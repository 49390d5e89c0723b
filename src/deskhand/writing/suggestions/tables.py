"""Suggestions, and who has to make them."""

from typing import Any, Literal

from deskhand.text.folding import name_key
from deskhand.toolkit import Message, Record, Refusal, Table, Transaction, Verb
from deskhand.writing.drafts import DRAFTS

Outcome = Literal["accepted", "amended", "rejected"]


class Suggestion(Record):
    """The change that accepts one also changes the draft, so the journal shows whose words those were."""

    draft: str
    author: str
    reason: str
    base_version: int
    """The draft's version that `start` counts in."""
    start: int
    old: str
    new: str
    appends: bool = False
    """Then `new` goes at the end of the draft or of `section`, wherever that is by then, not at `start`."""
    section: str | None = None
    outcome: Outcome | None = None
    amended_to: str | None = None
    position: int = 0
    """Among those that were made with it. Of two that insert at one place, the first goes in first."""
    group: str | None = None
    """Those that share one, such as the two halves of a move, are accepted or rejected together."""
    untracked: bool = False
    """An editor made it with tracking off, and so may not have meant it to be seen."""


class SuggestingAgent(Record):
    """An agent that only suggests. Its id is the key of its name."""

    name: str


class SuggestingDraft(Record):
    """A draft in which every agent only suggests. It has the draft's id."""

    draft: str


def _phrase(tx: Transaction, before: Suggestion | None, after: Suggestion | None) -> tuple[Verb, str]:
    if after is None:
        return Verb("withdraw a suggestion for", "withdrew a suggestion for"), ""
    if before is None:
        return Verb("suggest an edit to", "suggested an edit to"), ""
    did = after.outcome or "reopened"
    return Verb(f"{did.removesuffix('ed')} a suggestion for", f"{did} a suggestion for"), ""


def _as_an_editor(tx: Transaction, name: str) -> Refusal | None:
    authors = [row.author for row in tx.values(SUGGESTIONS, ["author", "count()"])]
    if not (author := next((each for each in authors if name_key(each) == name_key(name)), None)):
        return None
    last = tx.values(SUGGESTIONS, ["id"], author=author, order_by=["-created_at"], limit=1)[0]
    number = tx.past.change(tx.past.numbers(SUGGESTIONS, last.id)[0]).whole
    problem = f"actor: {author} is an editor, whose changes came as suggestions in an imported file."
    accepted = "For those that were accepted, first undo the change that accepted them."
    next_step = Message(
        f"To withdraw those that wait, undo the import. {accepted}",
        agent=f"To withdraw those that wait, undo the import: the latest is c{number}. {accepted}",
        terminal=f"`deskhand undo c{number}` takes back the latest import, with those that wait. {accepted}",
    )
    return Refusal("not_found", problem, next_step, field="actor")


SUGGESTIONS: Table[Suggestion] = Table(
    Suggestion,
    name="suggestions",
    history="undoable",
    read_scope="drafts:read",
    write_scope="drafts:write",
    noun="suggestion",
    label="draft",
    links={"draft": DRAFTS.name},
    together=[["outcome", "amended_to"]],
    derived={"waiting": lambda each: None if each.outcome else "yes"},
    indexes=[["waiting"], ["group"]],
    verbs={"outcome": (Verb("resolve", "resolved"), Verb("reopen", "reopened"))},
    phrase=_phrase,
    explains_name=_as_an_editor,
    quiet=["base_version", "start", "appends", "position", "group"],
)


def as_made() -> list[Any]:
    """The order of suggestions, oldest first."""
    return [SUGGESTIONS.c.revision, SUGGESTIONS.c.start, SUGGESTIONS.c.position]


# Like an agent's scopes, these are outside the journal, where no undo can reach them.
SUGGESTING_AGENTS = Table(SuggestingAgent, name="suggesting_agents", history="operational")
SUGGESTING_DRAFTS = Table(
    SuggestingDraft,
    name="suggesting_drafts",
    history="operational",
    noun="edit mode",
    label="draft",
    links={"draft": DRAFTS.name},
)
