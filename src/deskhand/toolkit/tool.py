"""A tool: one typed function and its metadata."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from types import NoneType
from typing import Any, Literal, get_args, get_type_hints

from pydantic import BaseModel, create_model

from deskhand.store import First
from deskhand.toolkit.caller import Role
from deskhand.toolkit.context import Session
from deskhand.toolkit.definition_errors import fixes_for, requires_metadata
from deskhand.toolkit.schemas.models import Manifest, Model
from deskhand.toolkit.schemas.shapes import Shape, is_subclass, shape_of

ToolKind = Literal["read", "write", "destructive", "outward"]
Refresh = Callable[[Session, Any], Any]
Send = Callable[[Session, Any], BaseModel]

EVERYONE: frozenset[Role] = frozenset({"person", "assistant", "agent"})
PERSON_ONLY: frozenset[Role] = frozenset({"person"})
ASSISTANT_ONLY: frozenset[Role] = frozenset({"assistant"})

_ADDED_TO_RESULTS = {
    "summary": Shape("string"),
    "change_id": Shape("string"),
    "permanent": Shape("boolean"),
    "dry_run": Shape("boolean"),
    "preview": Shape("object"),
}


@dataclass(frozen=True, eq=False)
class Tool:
    """Made by the `tool` decorator."""

    name: str
    description: str
    effect: ToolKind
    idempotent: bool
    scope: str | None
    audience: frozenset[Role]
    function: Callable[..., BaseModel | None]
    refresh: Refresh | None
    refresh_if: Callable[[Any], bool] | None
    send: Send | None
    autosave: bool
    reads_first: Callable[[Any], First | None] | None = field(default=None, kw_only=True)

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @cached_property
    def arguments(self) -> type[BaseModel]:
        return _arguments_model(self.function, self.effect)

    @cached_property
    def takes(self) -> Shape:
        return shape_of(self.arguments, self.name)

    @cached_property
    def gives(self) -> Shape:
        return _result_shape(self.name, self.send or self.function, self.effect)

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        return self.takes.schema()

    @cached_property
    def output_schema(self) -> dict[str, Any]:
        return self.gives.schema()

    def describe(self) -> dict[str, Any]:
        """Everything that a caller can rely on, as JSON."""
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "effect": self.effect,
            "idempotent": self.idempotent,
            "scope": self.scope,
            "audience": [role for role in get_args(Role) if role in self.audience],
            "input_schema": self.input_schema,
            "output_schema": self.output_schema,
        }


@requires_metadata
def tool(
    *,
    effect: ToolKind,
    idempotent: bool,
    scope: str | None,
    audience: Collection[Role],
    refresh: Refresh | None = None,
    refresh_if: Callable[[Any], bool] | None = None,
    send: Send | None = None,
    autosave: bool = False,
    reads_first: Callable[[Any], First | None] | None = None,
) -> Callable[[Callable[..., BaseModel | None]], Tool]:
    """Make a tool of a function whose first parameter is a `Context` and whose others are its arguments.

    The docstring is the description, which models read as a prompt. The function returns a Pydantic
    model or nothing. The toolkit words the summary of what changed; a `summary` field of the result is
    added after it.

    Args:
        effect: `read`; `write`, which can be undone; `destructive`, for which an agent needs approval;
            or `outward`, which reaches another service and always needs the person's yes.
        idempotent: Whether a second identical call changes nothing.
        scope: What the caller must hold, or `None` if anyone in the audience may call it.
        audience: Any of `person`, `assistant` and `agent`.
        refresh: Runs before the transaction, with the validated arguments, to bring in what changed
            outside. What it returns is `Context.refreshed`.
        refresh_if: Tells from the arguments whether `refresh` is needed, where most calls can skip it.
        send: The second half of an outward tool, whose function only returns a `Manifest`. It runs after
            the yes, outside any transaction, and returns the result.
        autosave: Makes a run of calls by one caller on one record read, and go back, as one change.
        reads_first: Gives, from the arguments, a query that the function will put to `ctx.tx.first` before it
            writes. It is sent as the transaction begins, which saves a round trip on PostgreSQL.
    """

    def check(function: Callable[..., Any]) -> None:
        hints = get_type_hints(function, include_extras=True)
        mistakes = {
            f"Give it one of these effects: {', '.join(get_args(ToolKind))}": effect
            not in get_args(ToolKind),
            "Give `idempotent` as True or False": not isinstance(idempotent, bool),
            "Give `scope` as one name, or None": not isinstance(scope, str | None),
            f"Give it an audience from: {', '.join(get_args(Role))}, as a set such as EVERYONE": not audience
            or not set(audience) <= EVERYONE,
            "Give `send` to an outward tool, and to no other": (effect == "outward") != bool(send),
            "Have it return a Manifest if it is outward, and only then": (effect == "outward")
            != is_subclass(hints.get("return"), Manifest),
        }
        for fix in (*fixes_for(function, hints), *filter(mistakes.get, mistakes)):
            raise TypeError(f"The tool {function.__name__} is not well defined. {fix}.")

    def define(function: Callable[..., BaseModel | None]) -> Tool:
        # The tests check and describe each of Deskhand's own, so that a command need not wait for all.
        if is_foreign := not function.__module__.startswith("deskhand."):
            check(function)
        made = Tool(
            name=function.__name__,
            description=" ".join((function.__doc__ or "").split()),
            effect=effect,
            idempotent=idempotent,
            scope=scope,
            audience=frozenset(audience),
            function=function,
            refresh=refresh,
            refresh_if=refresh_if,
            send=send,
            autosave=autosave,
            reads_first=reads_first,
        )
        if is_foreign:
            made.describe()  # This raises for a type that has no portable schema.
        return made

    return define


def _arguments_model(function: Callable[..., Any], effect: ToolKind) -> type[BaseModel]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in list(inspect.signature(function).parameters.items())[1:]
    }
    if effect != "read":
        fields["dry_run"] = (bool, False)
    return create_model(function.__name__, __base__=Model, **fields)


def _result_shape(name: str, function: Callable[..., Any], effect: ToolKind) -> Shape:
    returned = get_type_hints(function).get("return")
    shape = Shape("object", properties={}) if returned is NoneType else shape_of(returned, f"{name}'s result")
    if shape.properties is None:
        raise TypeError(f"The tool {name} must return a Pydantic model or None.")
    if "error" in shape.properties:
        raise TypeError(f"The tool {name} returns a field named error, which marks a failure. Rename it.")
    if effect != "read":
        shape.properties |= _ADDED_TO_RESULTS
    if effect == "outward":
        shape.required = []  # A dry run gives only the manifest.
    return shape
