"""PostgreSQL limits the size of an index entry, which SQLite does not."""

import random

from tests.support import ok
from tests.support.hosted import new_person


def test_the_longest_names_are_stored_and_found(hosted):
    desk, draw = new_person(hosted).desk, random.Random(0).randrange

    def text(length):
        """Four bytes a character, and nothing to compress."""
        return "".join(chr(draw(0x20000, 0x2A000)) for _ in range(length))

    tags = [text(100) for _ in range(50)]
    tasks = [{"title": text(500), "list": text(100), "tags": tags}, {"title": text(300), "tags": tags[:1]}]
    ok(desk.call("add_tasks", {"tasks": tasks}))
    assert [ok(desk.call("find_tasks", {"tags": [tags[at]]}))["total"] for at in (0, -1)] == [2, 1]
    draft = ok(desk.call("create_draft", {"title": text(500)}))
    ok(desk.call("update_draft", {"draft": draft["id"], "path": "/".join(text(48) for _ in range(8))}))
