"""Publishing: the pace of a send to Mowen, and how its converter grows with the text.

Pace: a draft with five images of 200 KB is published to the test double, which answers 429 to any call that
comes within a second of the last. The whole approval is timed, with the queue empty at its start, and
divided by the number of API calls after the first. Uploads to storage are in the time, and are not calls.

Converter: `markdown_to_note_atoms`, parsing included, on 1 MB against 100 KB. Once for an article with
every kind of block, and once for a single paragraph, where anything quadratic in a line would show.
"""

import os
import random
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from typing import Any
from unittest.mock import patch

from benchmarks.harness import Figure, compare, seconds
from deskhand import Desk
from deskhand.publishing.mowen.note import markdown_to_note_atoms
from deskhand.toolkit import Refusal
from tests.support.mowen import MowenDouble

IMAGES = 5
SENDS = 3

SENTENCE = "The **tide** was *out*, so we took `route 4` to the [pier](https://example.org/). 潮水退了。 "
SECTION = f"""## A walk

{SENTENCE * 4}![Pier](pier.png)

> {SENTENCE}

1. {SENTENCE}
   - [x] {SENTENCE}

| Hour | Height |
|---|---|
| 6 | <b>0.4</b> m |

```python
tide = "low"
```

"""


def figures() -> Iterator[Figure]:
    yield from _pace()
    for name, unit in (("an article", SECTION), ("one paragraph", SENTENCE)):
        texts = (unit * (size // len(unit.encode())) for size in (1_000_000, 100_000))
        conversions = (partial(markdown_to_note_atoms, text, "Walk", {"pier.png": "f1"}) for text in texts)
        timers = (partial(seconds, conversion) for conversion in conversions)
        yield compare(f"Converting {name} for Mowen, 1 MB against 100 KB", *timers, rounds=5, at_most=20)


def _pace() -> Iterator[Figure]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        Desk.open(scratch) as desk,
        MowenDouble() as mowen,
        patch.dict(os.environ, DESKHAND_SECRET_MOWEN=mowen.key),
    ):
        _approve(desk, desk.call("connect_integration", {"kind": "mowen", "name": "mowen", "url": mowen.url}))
        paces = [_seconds_a_call(desk, mowen, number) for number in range(SENDS)]
    name = f"A Mowen publish with {IMAGES} images"
    yield Figure(f"{name}, for each API call after the first", paces, at_most=1.2, unit=" s")
    too_fast = sum(call.status == 429 for call in mowen.calls)
    yield Figure(f"{name}, answers of 429", [too_fast], at_most=0, unit="", note=f"{len(mowen.calls)} calls")


def _seconds_a_call(desk: Desk, mowen: MowenDouble, number: int) -> float:
    names = [f"{number}-{index}.png" for index in range(IMAGES)]
    text = "\n\n".join(f"{SENTENCE}![Pier]({name})" for name in names)
    draft = desk.call("create_draft", {"title": f"Walk {number}", "text": text})["id"]
    for name in names:
        (desk.path / "drafts" / name).write_bytes(
            b"\x89PNG\r\n\x1a\n" + random.Random(name).randbytes(200_000)
        )
    asked, calls_before = desk.call("publish_draft", {"draft": draft}), len(mowen.calls)
    time.sleep(1.1)
    return seconds(partial(_approve, desk, asked)) / (len(mowen.calls) - calls_before - 1)


def _approve(desk: Desk, asked: dict[str, Any]) -> None:
    Refusal.raise_from(desk.executor.approve(asked["error"]["details"]["approval_id"], by="person"))
