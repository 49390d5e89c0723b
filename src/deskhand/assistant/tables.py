"""Stored conversations. They are not journaled: what a turn changes is."""

from collections.abc import Collection

from deskhand.toolkit import Catalog, Record, Table, Transaction


class Conversation(Record):
    length: int = 0
    """How many messages it has."""
    notes: str = ""
    """Stands for the first `noted` messages in what the model is sent."""
    noted: int = 0

    # The rest describes its latest turn.
    is_open: bool = False
    group: str | None = None
    steps: int = 0
    approval_id: str | None = None
    """What its first unanswered call waits for."""
    tools: tuple[str, ...] | None = None
    scopes: tuple[str, ...] | None = None


class Message(Record):
    """The person's words, one response of the model, or the result of one call."""

    conversation: str
    position: int
    body: str
    """A pydantic-ai message, as JSON."""


CONVERSATIONS = Table(Conversation, name="conversations", history="operational", indexes=[["updated_at"]])
MESSAGES = Table(
    Message, name="conversation_messages", history="operational", indexes=[["conversation", "position"]]
)
CONVERSATION_CATALOG = Catalog(tables=[CONVERSATIONS, MESSAGES])


def erase_conversations_mentioning(tx: Transaction, record_ids: Collection[str]) -> int:
    """Delete every conversation in which one of these ids occurs, since it may quote the record.

    For the transaction that erases those records. Gives the number of conversations.
    """
    wanted = [record_id for record_id in record_ids if record_id]
    erased = 0
    for conversation in tx.values(CONVERSATIONS, ["id"]) if wanted else ():
        messages = tx.values(MESSAGES, ["id", "body"], conversation=conversation.id)
        transcript = "\n".join(message.body for message in messages)
        if any(record_id in transcript for record_id in wanted):
            for message in messages:
                tx.delete(MESSAGES, message.id)
            tx.delete(CONVERSATIONS, conversation.id)
            erased += 1
    return erased
