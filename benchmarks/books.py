"""The tree of folders on 10,000 notes of real prose, against the plain list of drafts.

All were taken up today. Half lie in one folder, and the rest in a hundred. One of those is a book with a
target, in whose 30 chapters of 3,000 words the person and an agent have both written today. No server
watches the folder, so the top of the tree and the list both look at every file.
"""

import os
import tempfile
from functools import partial

from benchmarks.harness import compare, seconds
from benchmarks.prose import excerpt, paragraphs
from deskhand import Desk
from tests.support.writers import Writer

NOTES = int(os.environ.get("NOTES", "10000"))
CHAPTERS = 30
PAGE = 200


def figures():
    with tempfile.TemporaryDirectory() as folder, Desk.open(folder) as desk:
        me, agent, prose = Writer(desk), Writer(desk, "claude"), paragraphs()
        files = {f"Novel/Chapter {at}.md": excerpt(17_000, 17_000 * at) for at in range(CHAPTERS)}
        for at in range(NOTES - CHAPTERS):
            files[f"{'Inbox' if at % 2 else f'Topic {at % 198}'}/Note {at}.md"] = prose[at % len(prose)]
        for path, text in files.items():
            (desk.path / "drafts" / path).parent.mkdir(parents=True, exist_ok=True)
            (desk.path / "drafts" / path).write_text(text, encoding="utf-8")
        me.call("update_folder", folder="Novel", target_words=100_000, deadline="in 90 days")
        me.call("find_drafts")
        desk.executor.store.finish_indexing(desk.owner)

        def against_the_list(name, tool, **arguments):
            ours, listing = partial(me.call, tool, **arguments), partial(me.call, "find_drafts")
            ours()
            return compare(
                f"{name}, against the list", lambda: seconds(ours), lambda: seconds(listing), rounds=5
            )

        yield against_the_list("The top of the tree", "browse_drafts", limit=PAGE)
        yield against_the_list("Opening a folder of 5,000", "browse_drafts", folder="Inbox", limit=PAGE)
        for at in range(CHAPTERS):
            me.edit(f"Novel/Chapter {at}.md", append=f"The writer adds line {at}.")
            agent.edit(f"Novel/Chapter {at}.md", append=f"And so, number {at}, does an agent.")
        yield against_the_list("The top, with every chapter changed today", "browse_drafts", limit=PAGE)
        yield against_the_list("`get_report`, likewise", "get_report")
