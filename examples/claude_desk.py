"""The writing desk, run by the Claude Agent SDK: python examples/claude_desk.py DESK_FOLDER "Plan my week."

It needs the `claude` extra, and ANTHROPIC_API_KEY.
"""

import asyncio
import json
import sys

from claude_agent_sdk import ResultMessage, query

from deskhand import Desk
from deskhand.claude import agent_options


async def work(desk: Desk, request: str) -> None:
    rules = json.dumps(desk.call("read_profile")["rules"], ensure_ascii=False)
    instructions = f"{desk.instructions}\n\nThe writer's rules, for all that you write:\n{rules}"
    options = agent_options(desk.executor, name="deskhand", system_prompt=instructions)
    async for message in query(prompt=request, options=options):
        if isinstance(message, ResultMessage):
            print(message.result)
    for waiting in desk.call("list_approvals")["approvals"]:
        print(f"Waiting for your yes: {waiting['preview']['summary']}")
        print(f"  deskhand --desk {desk.path} approve {waiting['approval_id']}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with Desk.open(sys.argv[1]) as desk:
        asyncio.run(work(desk, sys.argv[2]))
