"""A writer at the app's editor."""

from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import visit


def edit(draft, find, replace, **more):
    return {"draft": draft, "edits": [{"find": find, "replace": replace}], **more}


class Editor:
    def __init__(self, page, desk, draft_id):
        self.page, self.desk, self.id = page, desk, draft_id
        self.text = page.get_by_role("textbox", name="Text", exact=True)

    @classmethod
    def on_new(cls, page, desk, text, **details):
        """Opens a new draft, with the caret at its start."""
        editor = cls(page, desk, desk.call("create_draft", {"title": "Trip", "text": text, **details})["id"])
        visit(page, "drafts", editor.id)
        expect(editor.text).to_be_focused()
        return editor

    @property
    def file(self):
        folder = self.desk.call("get_settings")["drafts_folder"]
        return Path(folder, self.desk.call("read_draft", {"draft": self.id})["path"])

    def press(self, *keys, text=""):
        for key in keys:
            self.page.keyboard.press(key)
        self.page.keyboard.type(text)

    def run(self, command):
        self.press("Control+k")
        self.page.get_by_role("combobox", name="Search or run a command").fill(command)
        self.page.get_by_role("option", name=command).first.click()

    def shows(self, text):
        expect(self.text.locator(".cm-line")).to_have_text(text.split("\n"))

    def saved(self):
        """The file's text, once the editor says that it is saved."""
        expect(self.page.locator(".save-state")).to_have_text("Saved")
        return self.file.read_bytes().decode()

    @contextmanager
    def holding_a_save(self):
        """The next save reaches the desk only when the block ends. It gives a function that waits for it."""
        held = []

        def hold(route):
            held.append(route)
            self.page.evaluate("window.isSaveHeld = true")

        self.page.route("**/save_draft", hold, times=1)
        yield lambda: self.page.wait_for_function("() => window.isSaveHeld")
        self.page.evaluate("window.isSaveHeld = false")
        held[0].continue_()
