"""Write the snapshot of the public Python names and their signatures.

A line that goes or changes breaks somebody's program, so review the difference as such.
"""

import inspect
import re
from importlib import import_module
from pathlib import Path
from typing import get_origin

SNAPSHOT = Path(__file__).parents[1] / "tests" / "library" / "public_api.txt"
MODULES = [
    "deskhand",
    "deskhand.assistant",
    "deskhand.claude",
    "deskhand.loops",
    "deskhand.mcp",
    "deskhand.testing",
    "deskhand.text",
    "deskhand.toolkit",
    "deskhand.toolkit.migrating",
]
# Classes that no public module names, though its functions give them out.
RETURNED = {
    "deskhand.text": "counting.WordCount diffing.Diff passages.Passage"
    " tidying.rounds.Note tidying.rounds.Tidied",
    "deskhand.store": "past.Past past.TextEdit",
    "deskhand.toolkit": "progress.Job",
}
# A class's public members. All others serve the package itself.
MEMBERS = {
    "Agent": "name scopes waivers",
    "Ahead": "__init__",
    "Caller": "person assistant agent narrowed in_new_group name role owner",
    "Catalog": "__init__ __add__ tools tables",
    "CatalogToolset": "__init__",
    "Change": "id number at kind actor tool group tables is_part",
    "Context": "tx caller grant dry_run refreshed time service warn working require_approval afterwards",
    "Desk": "open call close path executor plugins instructions __enter__ __exit__",
    "Diff": "share inserted deleted hunks approximate",
    "Effect": "table id before after record changed_fields",
    "Executor": "__init__ __enter__ __exit__ call approve deny tools_for session close",
    "First": "table names equal order_by",
    "Grant": "actor holds require",
    "Guard": "__init__",
    "Index": "__init__",
    "Job": "done counting",
    "Manifest": "summary asks_for secret_variable",
    "McpServer": "__init__ server run_stdio http_app issue_token",
    "Migrations": "__init__",
    "Moved": "at size source start is_copy",
    "Note": "rule line message",
    "Origin": "__init__ tool",
    "Page": "total next_cursor",
    "Passage": "start old new",
    "Past": "change last_number numbers changed_ids removed as_added is_as_added"
    " parts_of values_replaced latest_ids"
    " values_set text_at document_at text_edits undone exchanged_with hidden_until value_at edits_in"
    " changes borrowed_from text_edits_after retraced_since times_rewritten",
    "Plugin": "name package tools problem",
    "Prompt": "__init__",
    "PromptArgument": "name description required",
    "Record": "id revision created_at updated_at",
    "Refusal": "__init__ code problem next_step details as_result raise_from",
    "Resources": "__init__",
    "Cipher": "encrypt decrypt",
    "Session": "read write aside lock now caller grant time service warn log secret is_approved progress"
    " has is_undoing for_agent unrestricted refresh_visibility working in_one_commit"
    " continuing erasing take_back pass_on",
    "Store": "transaction check copy_to close",
    "Sync": "__init__",
    "Synonyms": "__init__",
    "Table": "__init__ c name fields links read_scope new_id",
    "TextEdit": "change original before after passages",
    "Tidied": "text repairs warnings",
    "Timekeeper": "zone read_past iso words",
    "Tool": "name description effect input_schema output_schema describe function",
    "Transaction": "owner get require find values count largest subquery insert update splice save delete"
    " delete_all erase erase_past let_go now tables effects change_number past once until_write hides"
    " set_exact_lineage set_saved set_suggested containing search has_key keys for_agent unrestricted"
    " caller_holds first preload",
    "Verb": "plain past",
    "WordCount": "words cjk_characters other_words characters characters_without_spaces code_words",
}


def lines():
    for name in MODULES:
        module = import_module(name)
        for each in sorted(module.__all__):
            yield from described(f"{name}.{each}", getattr(module, each))
    for package, paths in RETURNED.items():
        for module, _, name in (path.rpartition(".") for path in paths.split()):
            yield from described(name, getattr(import_module(f"{package}.{module}"), name))


def described(name, value):
    if inspect.isfunction(value):
        yield f"{name}{signature(value)}"
    elif inspect.isclass(value) and get_origin(value) is None:
        yield f"{name} (class)"
        for member in sorted(MEMBERS.get(value.__name__, "").split()):
            if member in attributes(value):
                yield f"{name}.{member}"
            elif found := inspect.getattr_static(value, member, None):
                yield from described(f"{name}.{member}", getattr(found, "__func__", found))
    else:
        yield name


def attributes(kind):
    """Those that are declared, and those that are assigned to `self`."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("deskhand")]
    declared = {name for base in own for name in inspect.get_annotations(base)}
    return declared | set(re.findall(r"self\.(\w+)(?::.+)? = ", inspect.getsource(kind)))


def signature(function):
    """Less what differs between runs and Python versions, and the modules in which types happen to live."""
    text = re.sub(r"<function \S+ at \w+>", "…", str(inspect.signature(function)))
    text = re.sub(r"\b(?:[a-z_]+\.)+(?=\w)|['~]", "", text)
    return re.sub(r"Optional\[((?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*)\]", r"\1 | None", text)


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{line}\n" for line in lines()), encoding="utf-8")
