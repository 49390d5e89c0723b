"""Check Deskhand against the live Mowen service, with one private note.

    python scripts/try_mowen.py [--url API_BASE] [--web-image ADDRESS]

It takes the key from DESKHAND_SECRET_MOWEN, or asks for it, and stores it nowhere. In a desk of its own it
connects, uploads one image, creates a note, makes it private and edits it. Mowen's API can neither read a
note nor delete one, so the last look and the deleting are left to you.
"""

import argparse
import os
import struct
import sys
import tempfile
import zlib
from getpass import getpass
from pathlib import Path

from deskhand import Desk
from deskhand.toolkit import Refusal

KEY_VARIABLE = "DESKHAND_SECRET_MOWEN"
TITLE = "Deskhand check"
TEXT = """---
tags: [deskhand]
---
First version.

## A heading with `code`

**Bold**, *italic*, ~~struck~~ and a [link](https://example.org/).\\
A second line.[^1]

> One
>
> Two

- An item
  - An inner item

```python
tide = "low"
```

![A blue bar](bar.png)

[^1]: A footnote.
"""
EXPECTED = f"""Open it while signed in, and check that:
  - it is private, is titled “{TITLE}”, has the tag deskhand, and starts with “Second version.”
  - “A second line.” and “Two” each start a line, and the inner item is indented
  - the blue bar shows, with its caption
  - Mowen's editor opens it
Then delete it there."""


def blue_png(width=320, height=80):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress((b"\0" + b"\x20\x60\xc0" * width) * height))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def approved(desk, tool, **arguments):
    """Running this script is the yes."""
    result = desk.call(tool, arguments)
    if result["error"]["code"] == "approval_required":
        result = desk.executor.approve(result["error"]["details"]["approval_id"], by="person", progress=print)
    print(Refusal.raise_from(result)["summary"])
    return result


def check(desk, url, web_image):
    approved(desk, "connect_integration", kind="mowen", name="mowen", url=url)
    text = TEXT + (f"\n![From the web](<{web_image}>)\n" if web_image else "")
    draft = Refusal.raise_from(desk.call("create_draft", {"title": TITLE, "text": text}))
    folder = desk.path / "drafts"
    (folder / "bar.png").write_bytes(blue_png())
    approved(desk, "publish_draft", draft=draft["id"], visibility="private")
    (folder / draft["path"]).write_text(text.replace("First version", "Second version"), encoding="utf-8")
    return approved(desk, "publish_draft", draft=draft["id"], visibility="private")["url"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--url", metavar="API_BASE", help="in place of Mowen's own")
    parser.add_argument("--web-image", metavar="ADDRESS", help="have Mowen fetch this image too")
    options = parser.parse_args()
    sys.stdout.reconfigure(errors="replace")
    # A key that is in the environment is not put into the keyring.
    if not os.environ.get(KEY_VARIABLE) and sys.stdin.isatty():
        os.environ[KEY_VARIABLE] = getpass("Mowen API key: ")
    if not os.environ.get(KEY_VARIABLE, "").strip():
        sys.exit(f"There is no key. Set {KEY_VARIABLE}, or run this in a terminal and type it.")

    with tempfile.TemporaryDirectory() as scratch:
        try:
            with Desk.open(scratch) as desk:
                url = check(desk, options.url, options.web_image)
        except Refusal as refusal:
            logs = [file.read_text(encoding="utf-8") for file in Path(scratch).rglob("*.log")]
            sys.exit("\n".join([f"The check failed. {refusal}", *logs]))
    print(f"\nMowen accepted every call. The note is at {url}\n{EXPECTED}")


if __name__ == "__main__":
    main()
