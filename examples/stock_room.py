"""A stock room that agents can work in. Run it for a scene, or with `stdio` or `http PORT` to serve MCP."""

import asyncio
import sys
import tempfile

import uvicorn
from mcp import Client
from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from deskhand.assistant import CatalogToolset
from deskhand.mcp import McpServer
from deskhand.toolkit import EVERYONE, Caller, Catalog, Context, Executor, Model, Record, Refusal, Table, tool


class Item(Record):
    count: int = 0
    shelf: str | None = None


ITEMS = Table(Item, name="items", history="undoable", read_scope="stock:read", write_scope="stock:write")


class Stock(Model):
    items: list[str]


@tool(effect="read", idempotent=True, scope="stock:read", audience=EVERYONE)
def list_stock(ctx: Context) -> Stock:
    """List every item, with its count and its shelf."""
    items = ctx.tx.find(ITEMS, order_by=[ITEMS.c.id])
    return Stock(items=[f"{item.count} {item.id} on {item.shelf or 'the floor'}" for item in items])


@tool(effect="write", idempotent=False, scope="stock:write", audience=EVERYONE)
def adjust_stock(ctx: Context, name: str, by: int = 0, shelf: str | None = None) -> None:
    """Add to an item's count, take from it with a negative number, or move it to a shelf."""
    item = ctx.tx.get(ITEMS, name) or ctx.tx.insert(ITEMS, Item(id=name))
    if item.count + by < 0:
        raise Refusal("conflict", f"There are only {item.count} {name}.", "Take fewer.")
    ctx.tx.update(ITEMS, name, count=item.count + by, shelf=shelf or item.shelf)


@tool(effect="destructive", idempotent=True, scope="stock:write", audience=EVERYONE)
def delete_item(ctx: Context, name: str) -> None:
    """Stop keeping an item. If it has only run out, use adjust_stock instead."""
    ctx.tx.delete(ITEMS, name)


SCOPES = {"stock:read": "See the stock", "stock:write": "Change the stock"}
CATALOG = Catalog([list_stock, adjust_stock, delete_item], tables=[ITEMS], scopes=SCOPES)


def scripted_model(messages, info):
    """Stands in for a real model, so that the scene needs no key."""
    call = ToolCallPart("adjust_stock", {"name": "bolts", "shelf": "B2"})
    return ModelResponse(parts=[call if len(messages) == 1 else TextPart("They are on B2.")])


async def scene(executor: Executor) -> None:
    def person(tool_name, **arguments):
        return Refusal.raise_from(executor.call(Caller.person(), tool_name, arguments))

    person("adjust_stock", name="bolts", by=40)
    person("adjust_stock", name="rivets", by=5)
    async with Client(McpServer(executor, name="stock", agent="robot").server) as robot:
        await robot.call_tool("adjust_stock", {"name": "bolts", "by": -15})
        await robot.call_tool("delete_item", {"name": "rivets"})
    print("An MCP client takes bolts, and asks to delete:", person("list_stock")["items"])

    (waiting,) = person("list_approvals")["approvals"]
    executor.approve(waiting["approval_id"], by="person")
    print(f"You say yes to: {waiting['preview']['summary']}", person("list_stock")["items"])

    assistant = Agent(FunctionModel(scripted_model), toolsets=[CatalogToolset(executor, Caller.assistant())])
    await assistant.run("Put the bolts on shelf B2.")
    print("The assistant moves the bolts:", person("list_stock")["items"])

    person("undo_changes", actor="robot")
    print("You undo the MCP client's work, and the move stays:", person("list_stock")["items"])


if __name__ == "__main__":
    if sys.argv[1:] == ["stdio"]:
        McpServer(Executor(CATALOG, "stock.db"), name="stock").run_stdio()
    elif sys.argv[1:2] == ["http"]:
        server = McpServer(Executor(CATALOG, "stock.db"), name="stock")
        print("Bearer", server.issue_token("robot"), flush=True)
        uvicorn.run(server.http_app(), port=int(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as folder, Executor(CATALOG, f"{folder}/stock.db") as executor:
            asyncio.run(scene(executor))
