"""A small app that is not a writing desk, for testing the store and the toolkit by themselves."""

from typing import Annotated

from pydantic import Field

from deskhand.toolkit import (
    EVERYONE,
    Caller,
    Catalog,
    Context,
    Executor,
    Guard,
    KeepBlank,
    Manifest,
    Model,
    Record,
    Refusal,
    Session,
    Table,
    Verb,
    tool,
)

Text = Annotated[str, KeepBlank, Field(max_length=1_000_000)]


class Card(Record):
    title: str
    code: str | None = None
    x: int = 0
    y: int = 0
    start: int = 0
    end: int = 0
    text: str = ""
    parent: str | None = None
    trashed: bool = False


def _nothing_live_under_the_trash(tx, card):
    if card.trashed and tx.count(CARDS, parent=card.id, trashed=False):
        raise Refusal("conflict", "It has a card under it that is not in the trash.", "Trash that first.")
    if not card.trashed and card.parent and (parent := tx.get(CARDS, card.parent)) and parent.trashed:
        raise Refusal("conflict", "Its parent is in the trash.", "Restore that first.")


CARDS = Table(
    Card,
    name="cards",
    history="undoable",
    read_scope="cards:read",
    write_scope="cards:write",
    label="title",
    prose=["text"],
    together=[["start", "end"]],
    links={"parent": "cards"},
    unique=[["code"]],
    guards=[Guard(["parent", "trashed"], _nothing_live_under_the_trash)],
    verbs={"trashed": (Verb("trash", "trashed"), Verb("restore", "restored"))},
)


class CardFields(Model):
    id: str
    title: str | None = None
    code: str | None = None
    x: int | None = None
    y: int | None = None
    start: int | None = None
    end: int | None = None
    text: Text | None = None
    parent: str | None = None
    trashed: bool | None = None


class Cards(Model):
    cards: list[CardFields]


@tool(effect="read", idempotent=True, scope="cards:read", audience=EVERYONE)
def find_cards(ctx: Context) -> Cards:
    """List all cards."""
    return Cards(cards=[CardFields(**vars(card)) for card in ctx.tx.find(CARDS, order_by=[CARDS.c.id])])


@tool(effect="write", idempotent=True, scope="cards:write", audience=EVERYONE)
def set_cards(ctx: Context, cards: list[CardFields]) -> None:
    """Add or change cards."""
    for card in cards:
        fields = card.model_dump(exclude_none=True)
        if ctx.tx.get(CARDS, card.id):
            ctx.tx.update(CARDS, card.id, **fields)
        else:
            ctx.tx.insert(CARDS, Card(**{"title": card.id} | fields))


@tool(effect="destructive", idempotent=True, scope="cards:write", audience=EVERYONE)
def trash_card(ctx: Context, id: str) -> None:
    """Trash a card and those under it."""
    for card in [ctx.tx.require(CARDS, id), *ctx.tx.find(CARDS, parent=id)]:
        ctx.tx.update(CARDS, card.id, trashed=True)


@tool(effect="destructive", idempotent=False, scope="cards:write", audience=EVERYONE)
def delete_card(ctx: Context, id: str, for_good: bool = False) -> None:
    """Delete a card, and with for_good its history too."""
    (ctx.tx.erase if for_good else ctx.tx.delete)(CARDS, id)


class Outbox(list):
    """Stands for another service."""


class Letter(Manifest):
    text: str


class Mailed(Model):
    number: int


def _post(session: Session, letter: Letter) -> Mailed:
    outbox = session.service(Outbox)
    outbox.append((letter.text, session.secret))
    return Mailed(number=len(outbox))


@tool(effect="outward", idempotent=False, scope="cards:read", audience=EVERYONE, send=_post)
def mail_card(ctx: Context, id: str) -> Letter:
    """Send a card's text out."""
    card = ctx.tx.require(CARDS, id)
    return Letter(summary=f"Mail {card.title}.", text=card.text)


CARD_CATALOG = Catalog(
    [find_cards, set_cards, trash_card, delete_card, mail_card],
    tables=[CARDS],
    scopes={"cards:read": "Read cards", "cards:write": "Change cards"},
)


class Actor:
    """One caller of the card app."""

    def __init__(self, executor, caller):
        self.executor = executor
        self.caller = caller

    def call(self, tool, **arguments):
        return self.executor.call(self.caller, tool, arguments)

    def do(self, tool, **arguments):
        """A call that must succeed, with the person's yes if it needs one."""
        result = self.call(tool, **arguments)
        if approval_id := result.get("error", {}).get("details", {}).get("approval_id"):
            result = self.executor.approve(approval_id, by="person", owner=self.caller.owner)
        assert "error" not in result, result
        return result

    def set(self, id="k", **fields):
        return self.do("set_cards", cards=[{"id": id, **fields}]).get("change_id")

    def undo(self, *change_ids, **arguments):
        return self.do("undo_changes", change_ids=list(change_ids), **arguments)

    def redo(self, *change_ids, **arguments):
        return self.do("redo_changes", change_ids=list(change_ids), **arguments)


class CardApp:
    def __init__(self, location, clock, catalog=CARD_CATALOG):
        self.outbox = Outbox()
        self.executor = Executor(catalog, location, services=[self.outbox], clock=clock)
        self.person = Actor(self.executor, Caller.person())
        self.a, self.b = (Actor(self.executor, Caller.agent(name)) for name in "AB")

    def as_caller(self, caller):
        return Actor(self.executor, caller)

    def cards(self):
        return {card["id"]: card for card in self.person.do("find_cards")["cards"]}

    def value(self, field, id="k"):
        return self.cards()[id].get(field)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        try:
            assert failure or self.executor.store.check() == []
        finally:
            self.executor.close()
