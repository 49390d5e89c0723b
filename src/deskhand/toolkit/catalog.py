"""The catalog: the one list of tools and tables, from which every other list is derived."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from deskhand.store import Message, Migrations, Refusal, Table
from deskhand.toolkit.caller import Role
from deskhand.toolkit.context import Context, Sync
from deskhand.toolkit.schemas.arguments import invalid, near_names
from deskhand.toolkit.stored_tool import ToolSource
from deskhand.toolkit.tool import PERSON_ONLY, Tool

Call = Callable[[str, Mapping[str, Any]], dict[str, Any]]
"""Runs a tool as the current caller. Gives its result, or raises its `Refusal`."""
Named = TypeVar("Named", Tool, Table[Any])


@dataclass(frozen=True)
class Resources:
    """Records that a client can attach as documents. They are reached through tools, so scopes hold."""

    name: str
    description: str
    uri_prefix: str
    mime_type: str
    page: Callable[[Call, str | None], tuple[Mapping[str, str], str | None]]
    """From a cursor: titles by id, and the next cursor."""
    read: Callable[[Call, str], str]


class PromptArgument(NamedTuple):
    name: str
    description: str
    required: bool


@dataclass(frozen=True, eq=False)
class Prompt:
    """A request that the person picks by name, and that code words for the model."""

    name: str
    description: str
    arguments: Sequence[PromptArgument]
    scope: str | None
    render: Callable[[Call, Mapping[str, str]], str]

    def fill(self, call: Call, given: Mapping[str, str]) -> str:
        """The text, from arguments of which the blank ones count as left out."""
        names = [each.name for each in self.arguments]
        for name in given.keys() - names:
            raise invalid(name[:80], "the prompt does not take this.", f"Use only: {', '.join(names)}.")
        arguments = {name: value.strip() for name, value in given.items() if value.strip()}
        for each in self.arguments:
            if each.required and each.name not in arguments:
                raise invalid(each.name, "this is required.", f"Give it: {each.description}")
        return self.render(call, arguments)


class Catalog:
    """Tools, with the tables, migrations and scopes that they need. Catalogs add up with `+`."""

    def __init__(
        self,
        tools: Iterable[Tool] = (),
        *,
        tables: Iterable[Table[Any]] = (),
        scopes: Mapping[str, str] | None = None,
        syncs: Iterable[Sync] = (),
        resources: Iterable[Resources] = (),
        prompts: Iterable[Prompt] = (),
        policies: Iterable[Callable[[Context], None]] = (),
        migrations: Migrations | None = None,
        exported: Iterable[Table[Any]] = (),
        tool_sources: Iterable[ToolSource] = (),
    ) -> None:
        """`scopes` says what each scope allows, in words for the person who grants it.

        A policy is a rule about callers, where a table's guard is one about data. It runs after every tool
        that writes, undo and redo too, sees `ctx.tx.effects`, and may refuse or require approval.

        `migrations` is the history of these `tables`. With none, new tables and fields are added at the next
        start. `exported` names the operational tables that a desk's archive carries; journaled ones all are.

        A tool source makes further tools for the assistant from an owner's records, each time it is asked.
        """
        self.tools = _by_name(tools, Tool, "Put @tool(…) above it")
        self.tables = _by_name(tables, Table, "Give the Table, not its record")
        if scopes and not isinstance(scopes, Mapping):
            raise TypeError('Give `scopes` with what each allows, such as {"stock:read": "See the stock"}.')
        self.scopes = dict(scopes or {})
        self.syncs = tuple(dict.fromkeys(syncs))
        self.resources = tuple(dict.fromkeys(resources))
        self.prompts = tuple(dict.fromkeys(prompts))
        self.policies = tuple(dict.fromkeys(policies))
        self.tool_sources = tuple(dict.fromkeys(tool_sources))
        self.exported = _by_name(exported, Table, "Give the Table, not its record")
        if not isinstance(migrations, Migrations | None):
            raise TypeError('Give `migrations` as Migrations("name", folder).')
        self.migrations = {migrations: frozenset(self.tables)} if migrations else {}
        """Each history, with the names of the tables that it makes."""

    def __add__(self, other: "Catalog") -> "Catalog":
        total = Catalog(
            scopes=self.scopes | other.scopes,
            syncs=self.syncs + other.syncs,
            resources=self.resources + other.resources,
            prompts=self.prompts + other.prompts,
            policies=self.policies + other.policies,
            exported=[*self.exported.values(), *other.exported.values()],
            tool_sources=self.tool_sources + other.tool_sources,
        )
        total.tools = _joined(self.tools, other.tools, Tool)
        total.tables = _joined(self.tables, other.tables, Table)
        for history, names in (*self.migrations.items(), *other.migrations.items()):
            if any(each.name == history.name and each != history for each in total.migrations):
                raise TypeError(f"Two histories of migrations are named {history.name}. Rename one.")
            total.migrations[history] = names.union(total.migrations.get(history, ()))
        return total

    def tables_of(self, history: Migrations | None) -> list[Table[Any]]:
        """Those that a history makes, or those that have none if the catalog does not carry it."""
        if history is not None and history in self.migrations:
            return [table for name, table in self.tables.items() if name in self.migrations[history]]
        migrated = set[str]().union(*self.migrations.values())
        return [table for name, table in self.tables.items() if name not in migrated]

    def check_complete(self) -> None:
        """Raise `TypeError` if something names a scope or a table that the catalog lacks."""
        users = [(f"tool {tool.name}", tool.scope) for tool in self.tools.values()]
        users += [(f"prompt {prompt.name}", prompt.scope) for prompt in self.prompts]
        for table in self.tables.values():
            users += [(f"table {table.name}", scope) for scope in (table.read_scope, table.write_scope)]
            if missing := set(table.links.values()) - set(self.tables):
                raise TypeError(
                    f"The table {table.name} links to {missing.pop()}. Add that to the catalog's tables."
                )
        for user, scope in users:
            if scope is not None and scope not in self.scopes:
                known = ", ".join(self.scopes)
                raise TypeError(
                    f"The {user} names the scope {scope}. Use one of {known}, or add it to `scopes`."
                )

    def offered_to(self, role: Role) -> list[Tool]:
        return [tool for tool in self.tools.values() if role in tool.audience]

    def find(self, name: str, role: Role) -> Tool:
        """A tool that is not offered to this role is unknown to it."""
        tool = self.tools.get(name)
        if tool and role in tool.audience:
            return tool
        near = near_names(name, (each.name for each in self.offered_to(role)))
        problem = f"There is no tool named “{name[:80]}”."
        next_step = f"Did you mean {' or '.join(near)}?" if near else "Use one from the list of tools."
        raise Refusal("unknown_tool", problem, Message(agent=next_step, terminal=next_step), near=near)

    def scopes_for(self, role: Role) -> list[str]:
        """The scopes that a role can hold: all but those whose every tool is for others."""
        if role == "person":
            return list(self.scopes)
        used = {tool.scope for tool in self.tools.values()}
        offered = {tool.scope for tool in self.offered_to(role)}
        return [scope for scope in self.scopes if scope in offered or scope not in used]

    def check_scopes(self, scopes: Iterable[str], role: Role) -> list[str]:
        """The scopes in their own spelling and order, or a refusal of one that the role cannot hold."""
        allowed = self.scopes_for(role)
        wanted = {scope.strip().lower() for scope in scopes}
        for scope in sorted(wanted - {scope.lower() for scope in allowed}):
            problem = f"“{scope[:80]}” is not a scope that can be granted."
            raise invalid("scopes", problem, f"Use any of: {', '.join(allowed)}.", allowed=allowed)
        return [scope for scope in allowed if scope.lower() in wanted]

    @property
    def waivable(self) -> list[str]:
        """The tools for which an agent needs approval, unless it has a waiver."""
        destructive = (tool for tool in self.tools.values() if tool.effect == "destructive")
        return [tool.name for tool in destructive if tool.audience != PERSON_ONLY]


def _joined(ours: dict[str, Named], theirs: dict[str, Named], kind: type) -> dict[str, Named]:
    """Each side has been checked, so only a name that both have can be at fault."""
    _by_name((side[name] for name in theirs if name in ours for side in (ours, theirs)), kind, "")
    return ours | theirs


def _by_name(items: Iterable[Named], kind: type, mend: str) -> dict[str, Named]:
    named: dict[str, Named] = {}
    plural = f"{kind.__name__.lower()}s"
    for item in items:
        if not isinstance(item, kind):
            raise TypeError(
                f"{getattr(item, '__name__', item)} cannot be among a catalog's {plural}. {mend}."
            )
        if named.setdefault(item.name, item) is not item:
            raise TypeError(f"Two {plural} are named {item.name}. Rename one.")
    return named
