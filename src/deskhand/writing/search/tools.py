"""The tool that lists and searches drafts."""

from typing import Annotated, Any, Literal

from pydantic import Field

from deskhand.text.folding import search_key
from deskhand.toolkit import (
    EVERYONE,
    PAGE_SIZE,
    Context,
    KeepBlank,
    Limit,
    Model,
    Page,
    Session,
    Synonyms,
    next_cursor,
    read_cursor,
    tool,
)
from deskhand.writing.assets import open_assets
from deskhand.writing.drafts import DraftName
from deskhand.writing.links import backlinks
from deskhand.writing.lookup import draft_named
from deskhand.writing.search import filters
from deskhand.writing.search.results import FoundDraft, described, page_of
from deskhand.writing.search.terms import terms_of
from deskhand.writing.working_copy import refresh_all, refresh_named

Name = Annotated[str, Field(max_length=1_000)]


class Image(Model):
    path: str


class Found(Page):
    drafts: list[FoundDraft] | None = None
    total_words: int | None = None
    images: list[Image] | None = None


def _look_over_folder(session: Session, arguments: Any) -> list[str]:
    """Gives the paths of the images, if those are asked for."""
    is_listing = not (arguments.query or arguments.tag or arguments.links_to)
    # For images too: a private folder may have been renamed.
    refresh_all(session, about=arguments.folder or ".", names_links=is_listing)
    if arguments.links_to:
        refresh_named(session, [arguments.links_to])
    return open_assets(session).images() if arguments.kind == "images" else []


@tool(effect="read", idempotent=True, scope="drafts:read", audience=EVERYONE, refresh=_look_over_folder)
def find_drafts(
    ctx: Context,
    query: Annotated[
        str | None, Field(max_length=500), KeepBlank, Synonyms("search", "q", "text", "title")
    ] = None,
    folder: Name | None = None,
    tag: Name | None = None,
    since: Annotated[Name | None, Field(description="A day, 2021-03 or 2021")] = None,
    until: Annotated[Name | None, Field(description="The same, inclusive")] = None,
    links_to: Annotated[DraftName | None, Field(description="A draft")] = None,
    status: Annotated[str | None, Field(description="trashed, or one set with update_draft")] = None,
    kind: Literal["drafts", "images"] = "drafts",
    limit: Limit = PAGE_SIZE,
    cursor: str | None = None,
) -> Found:
    """List drafts, newest first, or search their titles, paths and text for all the words or "phrases" of
    query, best first. A draft's date is its front matter's, else the day its text last changed. kind images
    lists the pictures that a draft can show with ![caption](path). To read one draft, use read_draft."""
    terms, offset = terms_of(query or ""), read_cursor(cursor)
    if kind == "images":
        within = search_key(f"{folder.strip('/')}/").lstrip("./") if folder else ""
        keyed = ((search_key(path), path) for path in ctx.refreshed)
        paths = [path for key, path in keyed if key.startswith(within) and all(term in key for term in terms)]
        images = [Image(path=path) for path in paths[offset : offset + limit]]
        return Found(images=images, total=len(paths), next_cursor=next_cursor(offset, limit, len(paths)))
    conditions = [filters.with_status(ctx, status)]
    if folder:
        conditions.append(filters.in_folder(ctx.tx, folder))
    if tag:
        conditions.append(filters.with_tag(ctx, tag))
    if since or until:
        conditions.append(filters.dated(ctx, since, until))
    if links_to:
        conditions.append(backlinks.links_to(ctx.tx, draft_named(ctx.tx, links_to, "links_to")))
    with ctx.working("Searching"):
        ids, total, words = page_of(ctx.tx, terms, conditions, slice(offset, offset + limit))
    return Found(
        drafts=described(ctx, ids, terms),
        total=total,
        total_words=words,
        next_cursor=next_cursor(offset, limit, total),
    )
