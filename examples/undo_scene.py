"""An agent edits a chapter, the writer reworks it in their own editor, and the agent's work is taken back.

The MCP client and the `deskhand` commands are real. Give a folder to keep the desk in; by default it goes in
a new temporary one.
"""

import asyncio
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp_types import Implementation

GULL = "A gull walked the length of the rail like an inspector. It found everything in order, and left.\n\n"
CLAUDES_EDITS = {
    "rewords “was calm”": [{"find": "was calm", "replace": "lay like hammered pewter"}],
    "rewords “a complaint” and “stayed aboard”": [
        {"find": "a complaint", "replace": "an indictment"},
        {"find": "stayed aboard", "replace": "remained stoically at his post"},
    ],
    "adds a sentence about time": [
        {"find": "made on its own.", "replace": "made on its own. Time itself seemed to hold its breath."}
    ],
    "cuts “Nobody mentioned the bridge.”": [{"find": " Nobody mentioned the bridge.", "replace": ""}],
    "moves the gull to the other side": [
        {"find": GULL, "replace": ""},
        {"find": "We drove home", "replace": GULL + "We drove home"},
    ],
}

scratch = Path(sys.argv[1] if len(sys.argv) > 1 else tempfile.mkdtemp(prefix="deskhand-")).resolve()
desk, drafts = scratch / "desk", scratch / "drafts"
chapter, cuttings = drafts / "chapter.md", drafts / "cuttings.md"
deskhand = [sys.executable, "-m", "deskhand", "--desk", str(desk)]


def run(*arguments):
    print(f"\n$ deskhand {' '.join(arguments)}", flush=True)
    subprocess.run([*deskhand, *arguments], check=True)


def read_drafts():
    return {file.name: file.read_text(encoding="utf-8") for file in (chapter, cuttings)}


def show(heading):
    print(f"\n{heading}")
    for name, text in read_drafts().items():
        print(f"\n  {name}\n{textwrap.indent(text, '  | ', lambda line: True)}", end="")


async def claude_works():
    print("\nAn MCP client named claude edits chapter.md. It")
    server = StdioServerParameters(command=deskhand[0], args=[*deskhand[1:], "mcp"])
    async with Client(server, client_info=Implementation(name="claude", version="1")) as client:
        for what, edits in CLAUDES_EDITS.items():
            result = await client.call_tool("edit_draft", {"draft": chapter.name, "edits": edits})
            if result.is_error:
                sys.exit(result.content[0].text)
            print(f"  - {what}")


def person_works():
    """Plain writes to the files, as any editor makes them. No Deskhand is running meanwhile."""
    title, quay, crossing, other_side = chapter.read_text(encoding="utf-8").strip().split("\n\n## ")
    text = "\n\n## ".join([title, other_side, quay, crossing]).replace("pewter", "tin")
    paragraphs = text.split("\n\n")
    (mother,) = (each for each in paragraphs if each.startswith("My mother"))
    paragraphs.remove(mother)
    for file, blocks in ((chapter, paragraphs), (cuttings, ["# Cuttings", mother])):
        file.write_text("\n\n".join(textwrap.fill(each, 72) for each in blocks) + "\n", encoding="utf-8")
    print(
        "\nIn your own editor, you\n"
        "  - put the last section first\n"
        "  - wrap the lines at 72 columns\n"
        "  - retype claude's “pewter” as “tin”\n"
        "  - cut the paragraph about your mother into cuttings.md"
    )


def main():
    drafts.mkdir(parents=True)
    chapter.write_bytes(Path(__file__).with_name("undo_scene_chapter.md").read_bytes())
    run("settings", "set", "drafts_folder", str(drafts))
    asyncio.run(claude_works())
    person_works()
    show("Your work and claude's, mixed:")
    mixed = read_drafts()
    run("undo", "--actor", "claude")
    show("Claude's work is gone, but for the sentence that you reworked:")
    run("redo")
    if read_drafts() != mixed:
        show("Redo did not bring it all back:")
        sys.exit(1)
    print("\nIt is all back: both files are exactly as they were before the undo.")
    run("doctor")
    print(f"\nTo look around: {Path(sys.executable).with_name('deskhand')} --desk {desk} log")


if __name__ == "__main__":
    main()
