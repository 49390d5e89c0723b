"""Live events. They are read from the store, so a change by any process counts."""

from collections.abc import AsyncIterator
from typing import Any

import anyio
import anyio.to_thread
from fastapi import APIRouter, Request, Response

from deskhand.store import Store
from deskhand.toolkit import Refusal
from deskhand.toolkit.approvals import APPROVALS
from deskhand.web.given import TheCaller, TheDesk
from deskhand.web.responses import stream

LOOK_EVERY_SECONDS = 0.2
_MOST_CHANGES_READ = 100

router = APIRouter()


@router.get("/events")
def events(request: Request, desk: TheDesk, caller: TheCaller) -> Response:
    """A stream that says, at once and whenever it differs, the newest `change`, the `tables` that have
    changed, and the `approvals` that wait."""

    async def follow() -> AsyncIterator[dict[str, Any]]:
        last: dict[str, Any] = {}
        while not request.app.state.is_stopping:
            try:
                now = await anyio.to_thread.run_sync(
                    _look, desk.executor.store, caller.owner, last.get("change")
                )
            except Refusal:
                return  # The page reconnects, and says meanwhile that the desk is away.
            if now["tables"] or now["approvals"] != last["approvals"]:
                yield (last := now)
            await anyio.sleep(LOOK_EVERY_SECONDS)

    return stream(follow())


def _look(store: Store, owner: str, seen: int | None) -> dict[str, Any]:
    with store.transaction(owner, writable=False) as tx:
        newest = tx.history.last_number()
        tables = set(tx.tables)
        if seen is not None and newest - seen <= _MOST_CHANGES_READ:
            tables = {
                name
                for number in range(seen, newest)
                for name in tx.history.change(number + 1).tables.split()
            }
        waiting = tx.values(APPROVALS, ["id", "expires_at"], state="pending")
        approvals = sorted(each.id for each in waiting if each.expires_at > tx.now)
    return {"change": newest, "tables": sorted(tables), "approvals": approvals}
