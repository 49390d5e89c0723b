"""Editors: people whose changes and remarks arrive in a file, and who have no access to the desk."""

from deskhand.toolkit import Caller, Refusal, Transaction
from deskhand.writing.suggestions.tables import SUGGESTIONS

IMPORTING_TOOL = "import_document"

_MAX_LENGTH = 50


def editor_name(given: str) -> str:
    """A name from a file as the desk shows it, where it cannot pass for the writer or the assistant."""
    name = "".join(filter(str.isprintable, " ".join(given.split())))[:_MAX_LENGTH].strip() or "Editor"
    try:
        return Caller.agent(name).name
    except Refusal:
        return f"{name} (editor)"


def is_editor(tx: Transaction, name: str) -> bool:
    """Whether the first suggestion under this name came in a file."""
    first = tx.values(SUGGESTIONS, ["id"], author=name, order_by=["created_at"], limit=1)
    made = (tx.past.change(tx.past.numbers(SUGGESTIONS, row.id)[0]) for row in first)
    return any(change.tool == IMPORTING_TOOL for change in made)
