"""The app in a Tauri window."""

import os
import sys
import webbrowser
from pathlib import Path

from deskhand.toolkit import Refusal
from deskhand.web.server import RunningServer

# The window has no tabs, so a link that asks for one is followed in place, and `stays_inside` sends it out.
_FOLLOW_LINKS_IN_PLACE = """addEventListener("click", (event) => {
    event.target.closest?.("a[target]")?.removeAttribute("target");
}, true);"""


def check_window_is_possible() -> None:
    try:
        import pytauri_wheel.lib  # noqa: F401
    except ImportError as error:
        next_step = "Install Deskhand with its `desktop` extra; on Linux it also needs libwebkit2gtk-4.1."
        raise Refusal(
            "unavailable", f"The window cannot be loaded ({error}).", next_step, retry=False
        ) from None
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise Refusal(
            "unavailable", "There is no screen to open a window on.", "Use `deskhand serve`.", retry=False
        )


def show_window(server: RunningServer) -> None:
    """Returns when the window is closed."""
    from pytauri.webview import WebviewWindowBuilder
    from pytauri_wheel.lib import builder_factory, context_factory

    def stays_inside(url: str) -> bool:
        if url.startswith(server.address):
            return True
        if url.startswith(("https://", "http://", "mailto:")):
            webbrowser.open(url)
        return False

    application = builder_factory().build(
        context=context_factory(Path(__file__).resolve().with_name("tauri")), invoke_handler=None
    )
    window = {
        "label": "main",
        "title": "Deskhand",
        "url": server.link(single_use=True),
        "width": 1280,
        "height": 820,
        "minWidth": 380,
        "minHeight": 480,
        "dragDropEnabled": False,  # Or Tauri would take the drops that are meant for the page.
    }
    WebviewWindowBuilder.from_config(
        application, window, on_navigation=stays_inside, initialization_script=_FOLLOW_LINKS_IN_PLACE
    )
    application.run_return()
