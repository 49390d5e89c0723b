"""The tool layer: define a tool once, and every surface gets it with scopes, dry run, approval and undo.

docs/library.md is the guide. Importing this loads no database, web or model library; the public
module beside it, `migrating`, loads SQLAlchemy.
"""

from deskhand.store import (
    Effect,
    First,
    Guard,
    Index,
    Migrations,
    Origin,
    Record,
    Refusal,
    Store,
    Table,
    Transaction,
    Verb,
)
from deskhand.store.ahead import Ahead
from deskhand.store.change import PERSON, Change
from deskhand.store.columns import moment_from_text, moment_to_text
from deskhand.store.conditions import reusable
from deskhand.store.erasing import erase_with_dependants
from deskhand.store.messages import Message, joined, outside_the_app, worded_for
from deskhand.store.store import Clock, system_clock
from deskhand.store.table import new_id
from deskhand.text.passages import Moved, Passage
from deskhand.toolkit.approvals.queue import APPROVALS
from deskhand.toolkit.auth.agents import AGENTS, PERSON_SCOPE, Agent
from deskhand.toolkit.auth.tokens import REQUESTS_PER_MINUTE
from deskhand.toolkit.built_in import BUILT_IN
from deskhand.toolkit.caller import LOCAL_OWNER, SERVER_OWNER, Caller, Grant
from deskhand.toolkit.catalog import Call, Catalog, Prompt, PromptArgument, Resources
from deskhand.toolkit.context import Context, Session, Sync
from deskhand.toolkit.encryption import Cipher, binding
from deskhand.toolkit.executor import Executor
from deskhand.toolkit.permissions.agent_tools import query_agent_name
from deskhand.toolkit.plugins import Plugin, with_plugins
from deskhand.toolkit.schemas.arguments import invalid, near_names
from deskhand.toolkit.schemas.models import AnyAsText, KeepBlank, Manifest, Model, Synonyms
from deskhand.toolkit.schemas.paging import PAGE_SIZE, Limit, Page, next_cursor, read_cursor
from deskhand.toolkit.schemas.shapes import MAX_CHARACTERS, MAX_ITEMS
from deskhand.toolkit.stored_tool import StoredTool
from deskhand.toolkit.timekeeper import Timekeeper
from deskhand.toolkit.tool import ASSISTANT_ONLY, EVERYONE, PERSON_ONLY, Tool, tool

__all__ = [
    "AGENTS",
    "APPROVALS",
    "ASSISTANT_ONLY",
    "BUILT_IN",
    "EVERYONE",
    "LOCAL_OWNER",
    "MAX_CHARACTERS",
    "MAX_ITEMS",
    "PAGE_SIZE",
    "PERSON",
    "PERSON_ONLY",
    "PERSON_SCOPE",
    "REQUESTS_PER_MINUTE",
    "SERVER_OWNER",
    "Agent",
    "Ahead",
    "AnyAsText",
    "Call",
    "Caller",
    "Catalog",
    "Change",
    "Cipher",
    "Clock",
    "Context",
    "Effect",
    "Executor",
    "First",
    "Grant",
    "Guard",
    "Index",
    "KeepBlank",
    "Limit",
    "Manifest",
    "Message",
    "Migrations",
    "Model",
    "Moved",
    "Origin",
    "Page",
    "Passage",
    "Plugin",
    "Prompt",
    "PromptArgument",
    "Record",
    "Refusal",
    "Resources",
    "Session",
    "Store",
    "StoredTool",
    "Sync",
    "Synonyms",
    "Table",
    "Timekeeper",
    "Tool",
    "Transaction",
    "Verb",
    "binding",
    "erase_with_dependants",
    "invalid",
    "joined",
    "moment_from_text",
    "moment_to_text",
    "near_names",
    "new_id",
    "next_cursor",
    "outside_the_app",
    "query_agent_name",
    "read_cursor",
    "reusable",
    "system_clock",
    "tool",
    "with_plugins",
    "worded_for",
]
