"""The app's editor: a keystroke in a draft of 100,000 words, against one in a bare CodeMirror.

The bare one has the same text, face and size, and no extension but line wrapping. Real key events go to the
middle of the text, far enough apart for each to be drawn. What is measured is the processor time of the
page's main thread, so script, layout and paint all count, and waiting for the screen does not.

The second row, which has no target, adds the save, the outline and the checks that follow a sentence.
Needs Chromium, and the front end's packages (`make app`).
"""

import random
import subprocess
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from playwright.sync_api import CDPSession, Page, expect, sync_playwright

from benchmarks.harness import Figure, compare
from deskhand import Desk
from deskhand.toolkit import Refusal
from deskhand.web.server import serving
from tests.support.browser import find_chromium

WORDS = 100_000
SENTENCE = "and so the long day came slowly to its end "

_APP = Path(__file__).parents[1] / "app"
_BETWEEN_KEYS_MS = 50
_PATIENCE_MS = 120_000
_DRAWN = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
_SETTING = """() => {
    const {font} = getComputedStyle(document.querySelector(".cm-line"));
    const {clientWidth, clientHeight} = document.querySelector(".cm-scroller");
    const {padding} = getComputedStyle(document.querySelector(".cm-content"));
    return `.cm-editor {width: ${clientWidth}px; height: ${clientHeight}px}
        body .cm-editor .cm-scroller {overflow: auto; font: ${font}}
        body .cm-editor .cm-content {padding: ${padding}; box-sizing: border-box}`;
}"""


def figures() -> Iterator[Figure]:
    text = _manuscript()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Desk.open(Path(scratch, "desk")) as desk,
        serving(desk, 0) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium()) as browser,
    ):
        draft = Refusal.raise_from(desk.call("create_draft", {"title": "Long", "text": text}))
        ours, bare = browser.new_page(), browser.new_page()
        ours.set_default_timeout(_PATIENCE_MS)
        ours.goto(server.link(single_use=True))
        ours.get_by_role("navigation", name="Views").wait_for()
        with ours.expect_response("**/check_draft"):
            ours.goto(f"{server.address}#/drafts/{draft['id']}")
        _go_to_the_middle(ours)

        bare.add_style_tag(content=ours.evaluate(_SETTING))
        bare.add_script_tag(path=_bare_editor(Path(scratch)))
        bare.evaluate("text => openBareEditor(text)", text)
        _go_to_the_middle(bare)

        name, theirs = f"A keystroke in {WORDS:,} words", partial(_keystroke, bare)
        yield compare(f"{name}, against a bare CodeMirror", partial(_typing, ours), theirs, at_most=2)
        yield compare(f"{name}, with its share of a save", partial(_typing, ours, with_save=True), theirs)
        assert SENTENCE * 2 in (desk.path / "drafts" / "Long.md").read_text(encoding="utf-8")
        assert SENTENCE * 2 in bare.locator(".cm-content").inner_text()


def _typing(page: Page, *, with_save: bool = False) -> float:
    start = _thread_seconds(page)
    with page.expect_response("**/check_draft"):
        typing = _keystroke(page)
        expect(page.locator(".save-state")).to_have_text("Saved", timeout=_PATIENCE_MS)
    page.evaluate(_DRAWN)
    return (_thread_seconds(page) - start) / len(SENTENCE) if with_save else typing


def _keystroke(page: Page) -> float:
    start = _thread_seconds(page)
    page.keyboard.type(SENTENCE, delay=_BETWEEN_KEYS_MS)
    page.evaluate(_DRAWN)
    return (_thread_seconds(page) - start) / len(SENTENCE)


def _thread_seconds(page: Page) -> float:
    metrics = _meter(page).send("Performance.getMetrics")["metrics"]
    return float(next(each["value"] for each in metrics if each["name"] == "ThreadTime"))


@cache
def _meter(page: Page) -> CDPSession:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")
    return session


def _go_to_the_middle(page: Page) -> None:
    scroller = page.locator(".cm-scroller")
    scroller.evaluate("each => { each.scrollTop = each.scrollHeight / 2 }")
    for _ in range(3):
        page.evaluate(_DRAWN)
    scroller.click()


def _bare_editor(scratch: Path) -> Path:
    script = scratch / "bare-editor.js"
    bundler = _APP / "node_modules" / ".bin" / "rolldown"
    command = [bundler, "bare-editor.ts", "--format=iife", "--minify", f"--file={script}"]
    subprocess.run(command, cwd=_APP, check=True, capture_output=True)
    return script


def _manuscript() -> str:
    """Made-up chapters of twenty paragraphs, each of a hundred words with some emphasis."""
    rng, blocks = random.Random(1), []
    for number in range(WORDS // 100):
        words = ["".join(rng.choices("etaoinshrdlucmfw", k=rng.randint(2, 8))) for _ in range(100)]
        words[30], words[60] = f"*{words[30]}*", f"**{words[60]}**"
        blocks += [f"## Chapter {number // 20 + 1}"] if number % 20 == 0 else []
        blocks.append(" ".join(words) + ".")
    return "\n\n".join(blocks) + "\n"
