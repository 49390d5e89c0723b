"""The check that an app runs on its own catalog passes a sound one, and finds each kind of fault."""

from datetime import date

import pytest

from deskhand.testing import check_catalog
from deskhand.toolkit import (
    EVERYONE,
    PERSON_ONLY,
    Catalog,
    Context,
    Executor,
    Guard,
    Model,
    Refusal,
    Table,
    tool,
)
from examples.stock_room import CATALOG, ITEMS, SCOPES, Item
from tests.support.cards import CARD_CATALOG, Outbox

WRITE = {"effect": "write", "scope": "stock:write", "audience": EVERYONE}
BELL = []


def stocked(call):
    call("adjust_stock", {"name": "bolts", "by": 5})
    return {"name": "bolts"}


SAMPLES = {"list_stock": {}, "adjust_stock": {"name": "bolts", "by": 5}, "delete_item": stocked}


def test_the_stock_room_passes():
    check_catalog(CATALOG, SAMPLES)


def test_a_missing_sample_says_where_to_add_it():
    with pytest.raises(
        AssertionError, match=r'Add "delete_item": {"name": …} to the samples in .*test_check.py'
    ):
        check_catalog(CATALOG, {}, only=["delete_item"])
    with pytest.raises(AssertionError, match="sell_item: the catalog has no such tool"):
        check_catalog(CATALOG, {"sell_item": {}}, only=[])


def test_an_outward_tool_sends_nothing():
    outbox = Outbox()
    check_catalog(
        CARD_CATALOG,
        {"mail_card": lambda call: call("set_cards", {"cards": [{"id": "k"}]}) and {"id": "k"}},
        open_executor=lambda folder: Executor(CARD_CATALOG, folder / "cards.db", services=[outbox]),
        only=["mail_card"],
    )
    assert outbox == []


@tool(**WRITE, idempotent=True)
def add_one(ctx: Context, name: str) -> None:
    """Claim to be idempotent."""
    ctx.tx.update(ITEMS, name, count=ctx.tx.require(ITEMS, name).count + 1)


@tool(**WRITE, idempotent=False)
def ring(ctx: Context, name: str) -> None:
    """Touch the world in a dry run."""
    BELL.append(name)


@tool(**WRITE | {"audience": PERSON_ONLY}, idempotent=True)
def idle(ctx: Context, name: str) -> None:
    """Do nothing."""


class Day(Model):
    day: date


@tool(**WRITE | {"effect": "read"}, idempotent=True)
def wrong_result(ctx: Context, name: str) -> Day:
    """Give another model than was declared."""
    return Model()


@tool(**WRITE, idempotent=True)
def fussy(ctx: Context, name: str) -> None:
    """Refuse."""
    raise Refusal("conflict", "Not today.", "Wait.")


@pytest.mark.parametrize(
    ("faulty", "fault"),
    [
        (add_one, "claims to be idempotent.*items bolts is .*7.* should be .*6"),
        (ring, "its dry run changed something: what lies outside"),
        (idle, "changed nothing"),
        (wrong_result, "through MCP failed.*day"),
        (fussy, "through MCP failed with conflict. Not today"),
    ],
)
def test_a_fault_is_found(faulty, fault):
    with pytest.raises(AssertionError, match=f"^{faulty.name}: .*{fault}"):
        check_catalog(
            CATALOG + Catalog([faulty]), {faulty.name: stocked}, outside=lambda: BELL, only=[faulty.name]
        )


def test_a_sample_that_returns_nothing_is_named():
    with pytest.raises(AssertionError, match=r"^list_stock: its sample gives no arguments"):
        check_catalog(CATALOG, {"list_stock": lambda call: None}, only=["list_stock"])


def test_a_change_that_undo_cannot_take_back_is_found():
    def never_lower(tx, item):
        if any(effect.before and effect.before.count > item.count for effect in tx.effects):
            raise Refusal("conflict", "A meter only goes up.", "Leave it.")

    scopes = {"read_scope": "stock:read", "write_scope": "stock:write"}
    meters = Table(Item, name="meters", history="undoable", guards=[Guard(["count"], never_lower)], **scopes)

    @tool(**WRITE, idempotent=True)
    def set_meter(ctx: Context, count: int) -> None:
        """Set it."""
        ctx.tx.save(meters, Item(id="m", count=count))

    sample = {"set_meter": lambda call: call("set_meter", {"count": 1}) and {"count": 2}}
    with pytest.raises(AssertionError, match=r"undo did not restore everything \(A meter only goes up"):
        check_catalog(Catalog([set_meter], tables=[meters], scopes=SCOPES), sample)
