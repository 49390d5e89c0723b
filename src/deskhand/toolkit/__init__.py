"""The tool layer: define a tool once, and every surface gets it with scopes, dry run, approval and undo."""

from deskhand.store import Guard, Migrations, Origin, Record, Refusal, Table, Transaction, Verb
from deskhand.toolkit.built_in import BUILT_IN
from deskhand.toolkit.caller import Caller
from deskhand.toolkit.catalog import Catalog, Prompt, PromptArgument, Resources, Sync
from deskhand.toolkit.context import Context, Session
from deskhand.toolkit.executor import Executor
from deskhand.toolkit.models import AnyAsText, KeepBlank, Manifest, Model, Synonyms
from deskhand.toolkit.timekeeper import Timekeeper
from deskhand.toolkit.tool import ASSISTANT_ONLY, EVERYONE, PERSON_ONLY, Tool, tool

__all__ = [
    "ASSISTANT_ONLY",
    "BUILT_IN",
    "EVERYONE",
    "PERSON_ONLY",
    "AnyAsText",
    "Caller",
    "Catalog",
    "Context",
    "Executor",
    "Guard",
    "KeepBlank",
    "Manifest",
    "Migrations",
    "Model",
    "Origin",
    "Prompt",
    "PromptArgument",
    "Record",
    "Refusal",
    "Resources",
    "Session",
    "Sync",
    "Synonyms",
    "Table",
    "Timekeeper",
    "Tool",
    "Transaction",
    "Verb",
    "tool",
]
