"""The real app in a real Chromium."""

import os
import shutil
import time
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from deskhand.web.server import serving
from tests.support import missing

AXE = Path(__file__).parents[2] / "app" / "node_modules" / "axe-core" / "axe.min.js"
WIDE, NARROW = {"width": 1280, "height": 800}, {"width": 390, "height": 800}
PATIENCE_MS = 20_000

# A headless browser shows no notifications, and all its pages have the focus.
IN_THE_BACKGROUND = """() => {
    window.shown = [];
    document.hasFocus = () => false;
    window.Notification = class {
        static permission = "granted";
        constructor(title, { body }) { this.body = body; shown.push(this); }
        close() { this.isClosed = true; }
    };
}"""
_WITHOUT_HURRY = """() => {
    Object.defineProperty(Event.prototype, "timeStamp", {value: 0});
    const start = setTimeout;
    window.setTimeout = (run, delay, ...rest) => delay >= 7000 ? 0 : start(run, delay, ...rest);
}"""


def find_chromium():
    """The headless shell first: it is the same engine, and opens a page in half the time."""
    installed = map(shutil.which, ("chromium-headless-shell", "chromium", "google-chrome"))
    return os.environ.get("CHROMIUM") or next(filter(None, installed), None)


@pytest.fixture(scope="module")
def chromium():
    """For one module only: while Playwright runs, no other test can start an event loop in this thread."""
    program = find_chromium()
    if program is None:
        missing("Chromium is not installed. Put it on the path, or name it in CHROMIUM.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


@pytest.fixture
def server(desk):
    with serving(desk, 0) as running:
        yield running


@pytest.fixture
def page(chromium, server):
    """Signed in at the test's desk, in another zone than the desk's. It must throw and leak nothing."""
    context = chromium.new_context(viewport=WIDE, locale="en-GB", timezone_id="America/Denver")
    context.set_default_timeout(PATIENCE_MS)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    own = (server.address, "blob:", "data:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    page.goto(server.link(single_use=True))
    page.locator("nav[data-live=true]").wait_for()
    yield page
    context.close()
    assert faults == []


def visit(page, *parts):
    page.evaluate("parts => { location.hash = '#/' + parts.join('/') }", parts)


def wait_until(page, is_so):
    """For what no locator shows. The page goes on meanwhile, which it would not in a sleep."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not is_so():
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)


def press_enter(control):
    """Playwright's own `press` does not wait while the control is disabled or behind a dialog."""
    takes_focus = "it => { it.focus(); return it === document.activeElement }"
    wait_until(control.page, lambda: control.evaluate(takes_focus))
    control.press("Enter")


def take_time(page):
    """From now on a chord waits for its second key, and a toast stays, however slow the machine is."""
    page.evaluate(_WITHOUT_HURRY)


def assert_accessible(page):
    """axe finds nothing serious and nothing overflows sideways: light and wide, then dark and narrow."""
    page.evaluate(_axe())
    for scheme, size in (("dark", NARROW), ("light", WIDE)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(size)
        found = page.evaluate("axe.run({resultTypes: ['violations']}).then(result => result.violations)")
        serious = [
            (each["id"], node["html"][:200], node["failureSummary"])
            for each in found
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"]
        ]
        assert serious == [], scheme
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


@cache
def _axe():
    if not AXE.exists():
        missing("axe-core is not installed. Run `make app`, which needs Node.")
    return AXE.read_text(encoding="utf-8")
