from tests.support import ok, refused

PNG = b"\x89PNG\r\n\x1a\n"


class Author:
    def __init__(self, desk, mowen):
        self.desk, self.folder = desk, desk.path / "drafts"
        self.folder.mkdir(exist_ok=True)
        ok(self.approve(self.ask("connect_integration", kind="mowen", name="mowen", url=mowen.url)))

    def write(self, text, name="Walk", images=()):
        (self.folder / f"{name}.md").write_text(text, encoding="utf-8")
        for image in images:
            (self.folder / image).write_bytes(PNG + image.encode())

    def ask(self, tool="publish_draft", **arguments):
        arguments = arguments if tool == "connect_integration" else {"draft": "Walk.md", **arguments}
        return refused(self.desk.call(tool, arguments), "approval_required")["details"]

    def approve(self, asked):
        return self.desk.executor.approve(asked["approval_id"], by="person")

    def publish(self, text=None, images=(), **arguments):
        if text is not None:
            self.write(text, images=images)
        return self.approve(self.ask(**arguments))
