"""What must hold of every tool, whoever adds it."""

import inspect
import json
import subprocess
import sys

import jsonschema
import pytest

from deskhand.desk.catalog import CATALOG
from deskhand.toolkit import tool as define
from scripts.make_migrations import declared_tables, missing_steps
from scripts.make_reference import SNAPSHOTS, generated_files

each_tool = pytest.mark.parametrize("tool", CATALOG.tools.values(), ids=CATALOG.tools)


def nodes(schema):
    yield schema
    for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from nodes(inner)


@each_tool
def test_schemas_are_portable(tool):
    for schema in (tool.input_schema, tool.output_schema):
        jsonschema.Draft202012Validator.check_schema(schema)
        assert schema["type"] == "object"
        for node in nodes(schema):
            assert set(node) <= {"type", "description", "enum", "items", "properties", "required"}
            assert node["type"] in ("object", "array", "string", "integer", "number", "boolean")
            assert ("items" in node) == (node["type"] == "array")
    assert len(f"mcp__deskhand__{tool.name}") <= 60
    assert ("dry_run" in tool.input_schema["properties"]) == (tool.effect != "read")


def test_each_tool_passes_the_checks_that_a_plugins_tool_gets_when_it_is_defined(monkeypatch):
    for each in CATALOG.tools.values():
        monkeypatch.setattr(each.function, "__module__", "plugin")
        metadata = {name: getattr(each, name) for name in inspect.signature(define).parameters}
        assert define(**metadata)(each.function).describe() == each.describe()


def test_an_optional_field_is_advertised_as_its_plain_type():
    task = CATALOG.tools["add_tasks"].input_schema["properties"]["tasks"]["items"]
    assert (task["properties"]["deadline"]["type"], task["required"]) == ("string", ["title"])


def test_the_snapshots_and_the_reference_are_current():
    files = generated_files()
    stale = [
        path.name for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text
    ]
    assert stale + [path.name for path in SNAPSHOTS.iterdir() if path not in files] == [], (
        "Run scripts/make_reference.py, and review the difference as a change of public interface."
    )


def test_the_migrations_lead_to_the_declared_tables():
    assert not any(missing_steps(history, tables) for history, tables in declared_tables().items())


def test_the_tool_list_fits_its_budget():
    def size(*keys):
        listed = [{key: tool.describe()[key] for key in keys} for tool in CATALOG.offered_to("agent")]
        return len(json.dumps(listed, separators=(",", ":"), ensure_ascii=False).encode())

    assert size("name", "description", "input_schema") <= 25_000
    assert size("name", "description", "input_schema", "output_schema") <= 60_000


def test_only_the_seven_scopes_can_be_granted():
    granted = {
        "tasks:read",
        "tasks:write",
        "drafts:read",
        "drafts:write",
        "integrations",
        "publish",
        "history",
    }
    assert set(CATALOG.scopes_for("agent")) == granted
    assert set(CATALOG.scopes_for("assistant")) == granted | {"memory"}


def loaded_by(code):
    listing = f"import sys\n{code}\nprint(*sys.modules, file=sys.stderr)"
    return set(
        subprocess.run(
            [sys.executable, "-c", listing], capture_output=True, text=True, check=True
        ).stderr.split()
    )


def test_listing_tools_loads_no_heavy_library(desk, claude):
    claude("find_tasks")
    modules = loaded_by(
        "from pathlib import Path\nfrom deskhand import Desk\nfrom deskhand.toolkit import Caller\n"
        f"assert Desk(Path({str(desk.path)!r})).executor.tools_for(Caller.agent('claude'))"
    )
    heavy = {
        "sqlalchemy",
        "alembic",
        "pydantic_ai",
        "rapidfuzz",
        "regex",
        "icalendar",
        "httpx2",
        "keyring",
        "rich",
    }
    assert not modules & heavy


def test_help_loads_neither_the_desk_nor_its_libraries():
    modules = loaded_by("from deskhand.cli import run\ntry: run(['--help'])\nexcept SystemExit: pass")
    assert not modules & {"deskhand.desk", "sqlalchemy", "pydantic", "mcp", "rich"}


def test_an_everyday_command_loads_nothing_that_it_does_not_use(desk):
    modules = loaded_by("from deskhand.cli import run\ntry: run(['add', 'Proofs'])\nexcept SystemExit: pass")
    assert desk.call("find_tasks")["tasks"][0]["title"] == "Proofs"
    assert not modules & {
        "sqlalchemy.dialects.postgresql",
        "alembic",
        "mcp",
        "fastapi",
        "pydantic_ai",
        "httpx2",
    }


def test_the_toolkit_loads_no_subject_and_no_surface():
    packages = {
        name.split(".")[1] for name in loaded_by("import deskhand.toolkit") if name.startswith("deskhand.")
    }
    assert packages == {"toolkit", "store", "text", "version"}
