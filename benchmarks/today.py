"""The app's first view in Chromium: its time with 10,000 tasks against 100, and the weight of its script.

A round loads the page, with its files cached, and ends when Today's tasks are painted. Both desks have a
year of calendar and the same planned day. Of the other tasks, two in three are in the inbox, and one in two
has an estimate and a deadline in the coming 300 days, so the large desk also has deadlines at risk.
"""

import gzip
import statistics
import tempfile
from contextlib import ExitStack
from datetime import UTC, datetime, time, timedelta
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import Figure, compare
from benchmarks.large_desk import TODAY, connect_calendar
from deskhand import Desk
from deskhand.toolkit import Refusal
from deskhand.web.front_end import BUILT
from deskhand.web.server import serving
from tests.support.browser import find_chromium

MANY, FEW, PLANNED = 10_000, 100, 10
SCRIPT_BUDGET_KB = 150

# Timed in the page, so that the driver's own delays are left out.
_STOPWATCH = """
window.painted = new Promise((resolve) => new MutationObserver((_, observer) => {
  if (!document.querySelector(".task-title")) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, { childList: true, subtree: true }));
"""


def first_scripts(page):
    """The names of all that a signed-in page asks for, the sidebar's and the dialogs' included."""
    addresses = set()
    page.on("request", lambda request: addresses.add(request.url))
    page.reload()
    page.get_by_role("heading", name="Today", exact=True).wait_for()
    page.get_by_role("link", name="Inbox").wait_for()
    return {address.rpartition("/")[2] for address in addresses if address.endswith(".js")}


def compressed_kb(scripts):
    return sum(len(gzip.compress((BUILT / "assets" / name).read_bytes())) for name in scripts) / 1000


def other_task(number):
    task = {"title": f"Proof chapter {number}", "tags": [f"tag{number % 30}"]}
    if number % 3 == 0:
        task["list"] = f"Client {number % 20}"
    if number % 2:
        task |= {"deadline": str(TODAY + timedelta(days=1 + number % 300)), "estimate_minutes": 60}
    return task


def fill(desk, tasks):
    def call(tool, **arguments):
        return Refusal.raise_from(desk.call(tool, arguments))

    call("update_settings", timezone="UTC", working_hours="Mon-Sun 09:00-17:00")
    connect_calendar(desk.path)
    fields = {"list": "Harbour", "deadline": "today", "estimate_minutes": 30}
    call("add_tasks", tasks=[{"title": f"Interview {number}", **fields} for number in range(PLANNED)])
    call("plan_tasks")
    for first in range(PLANNED, tasks, 500):
        call("add_tasks", tasks=[other_task(number) for number in range(first, min(first + 500, tasks))])
    desk.executor.store.finish_indexing(desk.owner)


def open_today(stack, browser, tasks):
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    desk = stack.enter_context(Desk(Path(folder), clock=lambda: datetime.combine(TODAY, time(8), UTC)))
    desk.executor.start()
    fill(desk, tasks)
    server = stack.enter_context(serving(desk, 0))
    page = stack.enter_context(browser.new_context()).new_page()
    page.add_init_script(_STOPWATCH)
    page.goto(server.link(single_use=True))
    page.evaluate("painted")
    return page


def time_to_paint(page):
    times = []
    for _ in range(5):
        page.reload()
        times.append(page.evaluate("painted") / 1000)
    return statistics.median(times)


def figures():
    with sync_playwright() as playwright, ExitStack() as stack:
        browser = stack.enter_context(playwright.chromium.launch(executable_path=find_chromium()))
        many, few = (open_today(stack, browser, tasks) for tasks in (MANY, FEW))
        name = f"Today is ready, {MANY:,} tasks against {FEW}"
        yield compare(name, partial(time_to_paint, many), partial(time_to_paint, few), at_most=1.5)
        scripts = first_scripts(few)
        yield Figure(
            "The first view's script, with gzip",
            [compressed_kb(scripts)],
            at_most=SCRIPT_BUDGET_KB,
            unit=" KB",
            note=f"{len(scripts)} files",
        )
