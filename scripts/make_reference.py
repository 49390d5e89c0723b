"""Write docs/tools.md and each tool's schema snapshot from the catalog. A test fails when they are stale."""

import json
from pathlib import Path

from deskhand.desk.catalog import CATALOG

ROOT = Path(__file__).parent.parent
SNAPSHOTS = ROOT / "tests" / "desk" / "snapshots"
REFERENCE = ROOT / "docs" / "tools.md"
INTRODUCTION = """# Tools

`scripts/make_reference.py` writes this page from the catalog. `deskhand tools --json` has the full schemas,
and [Connecting agents](agents.md) the rules that all tools share. Required arguments are in bold.
"""


def generated_files():
    described = [tool.describe() for tool in CATALOG.tools.values()]
    files = {
        SNAPSHOTS / f"{tool['name']}.json": json.dumps(tool, indent=1, ensure_ascii=False) + "\n"
        for tool in described
    }
    return files | {REFERENCE: "\n".join([INTRODUCTION, _scopes(), *map(_section, described)])}


def _scopes():
    grantable = CATALOG.scopes_for("agent")
    rows = [
        f"| `{name}` | {text} | {'yes' if name in grantable else 'no'} |"
        for name, text in CATALOG.scopes.items()
    ]
    return "\n".join(["| Scope | Allows | Can be granted |", "|---|---|---|", *rows, ""])


def _section(tool):
    facts = [
        tool["effect"].capitalize() + (", idempotent" if tool["idempotent"] else ""),
        f"scope `{tool['scope']}`" if tool["scope"] else "no scope",
        f"for {', '.join(tool['audience'])}",
    ]
    description = tool["description"].replace("[", "\\[")  # Markdown in it is an example, and no link.
    lines = [f"## `{tool['name']}`", "", "; ".join(facts) + ".", "", description, ""]
    if rows := list(_arguments(tool["input_schema"], "")):
        lines += ["| Argument | Type | Meaning |", "|---|---|---|", *rows, ""]
    results = ", ".join(f"`{name}`" for name in tool["output_schema"]["properties"])
    return "\n".join([*lines, f"Gives {results}.", ""])


def _arguments(schema, prefix):
    for name, field in schema.get("properties", {}).items():
        bold = "**" if name in schema.get("required", ()) else ""
        meaning = field.get("description", "").replace("|", "\\|")
        yield f"| {bold}`{prefix}{name}`{bold} | {_type(field)} | {meaning} |"
        yield from _arguments(field.get("items", field), f"{prefix}{name}{'[]' if 'items' in field else ''}.")


def _type(field):
    if "items" in field:
        return f"list: {_type(field['items'])}"
    return ", ".join(f"`{choice}`" for choice in field["enum"]) if "enum" in field else field["type"]


if __name__ == "__main__":
    SNAPSHOTS.mkdir(parents=True, exist_ok=True)
    for old in SNAPSHOTS.glob("*.json"):
        old.unlink()
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
