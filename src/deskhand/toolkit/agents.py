"""Agents: stored names with the scopes and waivers that the person has given them."""

from typing import Annotated, Literal

from pydantic import Field

from deskhand.store import Record, Store, Table, Transaction
from deskhand.text.folding import name_key
from deskhand.toolkit.arguments import invalid
from deskhand.toolkit.caller import Caller, Grant
from deskhand.toolkit.catalog import Catalog
from deskhand.toolkit.context import Context
from deskhand.toolkit.models import Model
from deskhand.toolkit.tool import EVERYONE, PERSON_ONLY, tool

PERSON_SCOPE = "desk"


class Agent(Record):
    """Its id is the key of its name, so that a name in another letter case is the same agent."""

    name: str
    scopes: tuple[str, ...]
    waivers: tuple[str, ...] = ()


AGENTS = Table(Agent, name="agents", history="operational", label="name")


class Roster:
    """Looks up what callers may do. An agent is stored at its first call, with all the scopes it can hold."""

    def __init__(self, catalog: Catalog, store: Store) -> None:
        self._store = store
        self._most = {role: catalog.scopes_for(role) for role in EVERYONE}
        self._stored: set[tuple[str, str]] = set()

    def enrol(self, caller: Caller) -> None:
        if caller.role == "person" or (caller.owner, caller.name) in self._stored:
            return
        with self._store.transaction(caller.owner, writable=False) as tx:
            is_new = tx.get(AGENTS, name_key(caller.name)) is None
        if is_new:
            with self._store.transaction(caller.owner, writable=True) as tx:
                _stored_agent(tx, caller, self._most[caller.role])
                tx.commit()
        self._stored.add((caller.owner, caller.name))

    def records_of(self, caller: Caller) -> list[tuple[Table[Agent], str]]:
        """What `grant` will read."""
        return [] if caller.role == "person" else [(AGENTS, name_key(caller.name))]

    def grant(self, tx: Transaction, caller: Caller) -> Grant:
        if caller.role == "person":
            return Grant(caller.name, self._held(caller, None))
        agent = tx.require(AGENTS, name_key(caller.name))
        return Grant(agent.name, self._held(caller, agent.scopes), frozenset(agent.waivers))

    def scopes(self, caller: Caller) -> frozenset[str]:
        """Like `grant`, for listing tools: it needs no transaction and stores nothing."""
        if caller.role == "person":
            return self._held(caller, None)
        return self._held(caller, self._store.peek(AGENTS, caller.owner, name_key(caller.name), "scopes"))

    def _held(self, caller: Caller, stored: tuple[str, ...] | None) -> frozenset[str]:
        limits = (limit for limit in (stored, caller.scopes) if limit is not None)
        return frozenset(self._most[caller.role]).intersection(*limits)


def is_known_agent(tx: Transaction, name: str) -> bool:
    """Whether an agent of this name has called, or has been given scopes."""
    return tx.get(AGENTS, name_key(name)) is not None


def actor_named(tx: Transaction, name: str) -> str:
    """A name as the journal spells it."""
    agent = tx.get(AGENTS, name_key(name))
    return agent.name if agent else name_key(name)


def _stored_agent(tx: Transaction, caller: Caller, scopes: list[str]) -> Agent:
    key = name_key(caller.name)
    return tx.get(AGENTS, key) or tx.insert(AGENTS, Agent(id=key, name=caller.name, scopes=tuple(scopes)))


class AgentView(Model):
    name: str
    scopes: list[str]
    waivers: list[str]
    first_seen: str


class Agents(Model):
    agents: list[AgentView]


class AgentUpdated(Model):
    agent: AgentView
    summary: str


def _view(ctx: Context, agent: Agent) -> AgentView:
    return AgentView(
        name=agent.name,
        scopes=list(agent.scopes),
        waivers=list(agent.waivers),
        first_seen=ctx.time.iso(ctx.tx, agent.created_at),
    )


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY)
def list_agents(ctx: Context) -> Agents:
    """List the agents that have worked here, with their scopes and waivers."""
    return Agents(agents=[_view(ctx, agent) for agent in ctx.tx.find(AGENTS, order_by=[AGENTS.c.id])])


@tool(effect="write", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY)
def update_agent(
    ctx: Context,
    name: str,
    scopes: Annotated[list[str] | None, Field(description="Replaces its scopes")] = None,
    waivers: Annotated[
        list[str] | None, Field(description="Destructive tools that it may call unasked")
    ] = None,
    clear: list[Literal["scopes", "waivers"]] | None = None,
) -> AgentUpdated:
    """Set what an agent may do, from its next call on, or before its first. Clear its scopes to revoke it."""
    catalog = ctx.runtime.catalog
    caller = Caller.assistant() if name_key(name) == "assistant" else Caller.agent(name)
    agent = _stored_agent(ctx.tx, caller, catalog.scopes_for(caller.role))
    changes: dict[str, tuple[str, ...]] = dict.fromkeys(clear or (), ())
    if scopes:
        changes["scopes"] = tuple(catalog.check_scopes(scopes, caller.role))
    if waivers:
        allowed = catalog.waivable
        for waiver in sorted(set(waivers) - set(allowed)):
            problem = f"{waiver[:80]!r} cannot be waived; only a destructive tool that agents have can."
            raise invalid("waivers", problem, f"Use any of: {', '.join(allowed)}.", allowed=allowed)
        changes["waivers"] = tuple(sorted(set(waivers)))
    agent = ctx.tx.update(AGENTS, agent.id, **changes)
    unasked = f" It may call {', '.join(agent.waivers)} without asking." if agent.waivers else ""
    summary = f"{agent.name} holds {', '.join(agent.scopes) or 'no scope'}.{unasked}"
    return AgentUpdated(agent=_view(ctx, agent), summary=summary)
