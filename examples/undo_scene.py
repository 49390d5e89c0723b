"""Three writers work at one desk, and then all that one of them did is taken back.

The MCP client and the `deskhand` commands are real. The assistant's model is scripted, so that this needs
no key. Give a folder to keep the desk in; by default it goes in a new temporary one.
"""

import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp_types import Implementation
from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from deskhand import Desk
from deskhand.assistant import CatalogToolset
from deskhand.toolkit import Caller

ESSAY = """# The harbour

The sea was calm that morning. We walked along the quay. The ferry was late.
"""
CLAUDES_CALLS = {
    "add_tasks": {
        "tasks": [{"title": "Check the tide tables", "deadline": "Friday"}, {"title": "Find photos"}]
    },
    "edit_draft": {
        "draft": "harbour.md",
        "edits": [{"find": "was calm", "replace": "lay like hammered pewter"}],
    },
}
ASSISTANTS_CALLS = {
    "add_tasks": {"tasks": [{"title": "Ring the ferry office"}]},
    "edit_draft": {"draft": "harbour.md", "edits": [{"find": "was late", "replace": "was an hour late"}]},
}

scratch = Path(sys.argv[1] if len(sys.argv) > 1 else tempfile.mkdtemp(prefix="deskhand-")).resolve()
desk_folder, essay = scratch / "desk", scratch / "notes" / "harbour.md"
deskhand = [sys.executable, "-m", "deskhand", "--desk", str(desk_folder)]


def run(*arguments):
    print(f"\n$ deskhand {' '.join(arguments)}", flush=True)
    subprocess.run([*deskhand, *arguments], check=True)


def show(desk, heading):
    print(f"\n{heading}\n  {essay.read_text(encoding='utf-8').splitlines()[-1]}")
    for task in desk.call("find_tasks")["tasks"]:
        print(f"  [ ] {task['title']}")


async def claude_works():
    server = StdioServerParameters(command=deskhand[0], args=[*deskhand[1:], "mcp"])
    async with Client(server, client_info=Implementation(name="claude", version="1")) as client:
        for tool, arguments in CLAUDES_CALLS.items():
            result = await client.call_tool(tool, arguments)
            if result.is_error:
                sys.exit(result.content[0].text)


def scripted_model(messages, info):
    calls = [ToolCallPart(tool, arguments) for tool, arguments in ASSISTANTS_CALLS.items()]
    return ModelResponse(parts=calls if len(messages) == 1 else [TextPart("Done.")])


async def assistant_works(desk):
    tools = CatalogToolset(desk.executor, Caller.assistant())
    assistant = Agent(FunctionModel(scripted_model), instructions=desk.instructions, toolsets=[tools])
    await assistant.run("Note the ferry.")


def person_works(desk):
    (task,) = desk.call("find_tasks", {"query": "photos"})["tasks"]
    desk.call("update_tasks", {"tasks": [{"id": task["id"], "title": "Ask the archive for photos"}]})
    text = essay.read_text(encoding="utf-8")
    essay.write_text(text.replace("We walked along the quay.", "Nobody else was out."), encoding="utf-8")


def main():
    essay.parent.mkdir(parents=True)
    essay.write_text(ESSAY, encoding="utf-8")
    run("settings", "set", "drafts_folder", str(essay.parent))
    with Desk.open(desk_folder) as desk:
        show(desk, "A folder of Markdown:")
        asyncio.run(claude_works())
        show(desk, "An MCP client named claude adds two tasks and edits the first sentence:")
        asyncio.run(assistant_works(desk))
        show(desk, "The assistant adds a task and edits the third:")
        person_works(desk)
        show(desk, "You rename one of claude's tasks, and rewrite the second sentence in your own editor:")
        run("log")
        run("undo", "--actor", "claude")
        show(desk, "Claude's work is gone. Yours and the assistant's is not:")
        run("redo")
        show(desk, "And it is back:")
    run("doctor")
    print(f"\nTo look around: {Path(sys.executable).with_name('deskhand')} --desk {desk_folder} --help")


if __name__ == "__main__":
    main()
