"""What writing asks of publishing, which is a layer above it."""

from typing import Any

from deskhand.toolkit import Context
from deskhand.writing.drafts import Draft


class Published:
    """A service."""

    def of(self, ctx: Context, draft: Draft) -> list[dict[str, Any]]:
        """Each place that has the draft, and whether the draft has changed since."""
        raise NotImplementedError


def published_at(ctx: Context, draft: Draft) -> list[dict[str, Any]]:
    try:
        service = ctx.service(Published)
    except LookupError:
        return []
    return service.of(ctx, draft)
