"""Results as HTTP responses."""

import json
from collections.abc import AsyncIterator
from typing import Any

from starlette.responses import Response, StreamingResponse

from deskhand.store.errors import Code

STATUS: dict[Code, int] = {
    "invalid_arguments": 400,
    "forbidden": 403,
    "denied": 403,
    "unknown_tool": 404,
    "not_found": 404,
    "ambiguous": 409,
    "conflict": 409,
    "stale": 409,
    "too_large": 413,
    "approval_required": 428,
    "internal": 500,
    "outcome_unknown": 502,
    "unavailable": 503,
}


def respond(result: dict[str, Any], status: int | None = None) -> Response:
    status = status or (STATUS[result["error"]["code"]] if "error" in result else 200)
    return Response(json.dumps(result, ensure_ascii=False), status, media_type="application/json")


def stream(events: AsyncIterator[dict[str, Any]]) -> Response:
    """Server-sent events, each one JSON object. The header asks nginx to pass each on at once."""
    frames = (f"data: {json.dumps(event, ensure_ascii=False)}\n\n" async for event in events)
    return StreamingResponse(frames, media_type="text/event-stream", headers={"x-accel-buffering": "no"})
