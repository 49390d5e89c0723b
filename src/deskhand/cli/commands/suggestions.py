"""Looking over what agents have suggested."""

from typing import Annotated, Any

import typer

from deskhand.cli.app import app, call, call_pages
from deskhand.cli.options import NewNameOption
from deskhand.cli.output import fail, say
from deskhand.text.folding import name_key

suggestions = typer.Typer()
app.add_typer(suggestions, name="suggestions")

_Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Ids from `deskhand suggestions`.")]
_Agent = Annotated[str | None, typer.Option(metavar="NAME", help="This agent, in every draft.")]
_Draft = Annotated[str | None, typer.Option("--draft", metavar="DRAFT", help="An id, a path or a title.")]


@suggestions.callback(invoke_without_command=True)
def _list(ctx: typer.Context, draft: _Draft = None) -> None:
    """List the suggested edits that wait for you, or decide on them."""
    if ctx.invoked_subcommand:
        return

    pages = call_pages(ctx, "find_suggestions", draft=draft)
    for suggestion in (each for page in pages for each in page["suggestions"]):
        _show(suggestion)
    hint = "Decide with `deskhand suggestions accept ID`, `amend ID TEXT` or `reject ID`."
    say((hint, "dim") if pages[0]["total"] else "No suggestion is waiting.")
    if modes := [*pages[0]["suggesting_agents"], *pages[0]["suggesting_drafts"]]:
        say((f"Set to suggest: {', '.join(modes)}.", "dim"))


@suggestions.command()
def accept(
    ctx: typer.Context,
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Ids from `deskhand suggestions`.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="All that wait, or all in --draft.")] = False,
    draft: _Draft = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="With --all: only this author's.")] = None,
) -> None:
    """Put suggestions into their drafts. One that no longer fits is left waiting, and is shown."""
    draft = draft or (ctx.parent.params["draft"] if ctx.parent and every else None)
    if bool(ids) == every or ((draft or by) and not every):
        fail("Give either the ids of suggestions, or --all with or without --draft and --by.")
    ids = ids or [
        each["id"] for each in _waiting(ctx, draft) if not by or name_key(each["author"]) == name_key(by)
    ]
    if not ids:
        say(f"No suggestion by {by} is waiting." if by else "No suggestion is waiting.")
        return
    result = call(ctx, "resolve_suggestions", suggestions=[{"id": each, "action": "accept"} for each in ids])
    say(result["summary"])
    if left := {each["id"] for each in result["suggestions"] if each["state"] == "stale"}:
        say(("Left waiting:", "yellow"))
        for suggestion in _waiting(ctx, draft):
            if suggestion["id"] in left:
                _show(suggestion)


@suggestions.command()
def amend(
    ctx: typer.Context,
    suggestion: Annotated[str, typer.Argument(metavar="ID")],
    text: Annotated[str, typer.Argument(help="What to put instead of the suggested words.")],
) -> None:
    """Accept a suggestion in your own words."""
    _report(ctx, "resolve_suggestions", suggestions=[{"id": suggestion, "action": "amend", "text": text}])


@suggestions.command()
def reject(ctx: typer.Context, ids: _Ids) -> None:
    """Turn suggestions down."""
    _report(ctx, "resolve_suggestions", suggestions=[{"id": each, "action": "reject"} for each in ids])


@suggestions.command()
def on(ctx: typer.Context, agent: _Agent = None, draft: _Draft = None, new: NewNameOption = False) -> None:
    """Have an agent, or every agent in a draft, suggest its edits."""
    _report(ctx, "set_edit_mode", mode="suggest", agent=agent, draft=draft, new=new)


@suggestions.command()
def off(ctx: typer.Context, agent: _Agent = None, draft: _Draft = None) -> None:
    """Have edits applied at once again."""
    _report(ctx, "set_edit_mode", mode="apply", agent=agent, draft=draft)


def _waiting(ctx: typer.Context, draft: str | None) -> list[dict[str, Any]]:
    return [each for page in call_pages(ctx, "find_suggestions", draft=draft) for each in page["suggestions"]]


def _report(ctx: typer.Context, tool: str, **arguments: Any) -> None:
    say(call(ctx, tool, **arguments)["summary"])


def _show(suggestion: dict[str, Any]) -> None:
    is_stale = suggestion["state"] == "stale"
    place = ("stale: its passage has changed", "yellow") if is_stale else f"line {suggestion['line']}"
    say((suggestion["id"], "bold"), "  ", (suggestion["author"], "cyan"), f"  {suggestion['title']}, ", place)
    if suggestion.get("untracked"):
        say(("  Made with tracking off.", "yellow"))
    if suggestion["reason"]:
        say((f"  {suggestion['reason']}", "dim"))
    for sign, side, colour in (("-", "before", "red"), ("+", "after", "green")):
        for line in suggestion[side].splitlines():
            say((f"  {sign} {line}", colour))
    say()
