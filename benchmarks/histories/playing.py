"""Playing a history at a real desk, through its tools."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.calling import PERSON, call, takes_changes
from benchmarks.histories.changes import apply, as_edits
from benchmarks.histories.generator import History, Step
from benchmarks.histories.world import AGENT
from deskhand import Desk
from deskhand.toolkit import Caller


@dataclass(frozen=True)
class Played:
    undone: dict[str, str]
    kept: list[dict[str, Any]]
    redone: dict[str, str]


class Player:
    """One desk for many histories. Each has its own folder, agent and day, so none should bear on another."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = self._folder = scratch
        self._now = datetime(2020, 1, 1, tzinfo=UTC)
        self._number = 0
        self._desk = Desk(scratch / "desk", clock=lambda: self._now)

    def close(self) -> None:
        self._desk.close()

    def play(self, history: History) -> Played:
        self._number += 1
        self._now += timedelta(days=1)
        self._folder = self._scratch / f"drafts-{self._number}"
        self._folder.mkdir()
        texts, actor = dict(history.start), f"agent-{self._number}"
        for name, text in texts.items():
            self._write(name, text)
        self._call("update_settings", drafts_folder=str(self._folder))
        self._call("find_drafts")
        for step in history.steps:
            for name in step.changes:
                old, texts[name] = texts.get(name), apply(texts.get(name, ""), step.changes[name])
                if step.by == AGENT:
                    edits = as_edits(old, step.changes[name], by_block=step.by_block)
                    self._call("edit_draft", Caller.agent(actor), draft=name, edits=edits)
                elif history.way == "editor":
                    self._save(step, name, old, texts[name])
                else:
                    self._write(name, texts[name])
                    if history.way == "watched":
                        self._call("find_drafts")
            assert self._files() == texts, f"{step.name} did not write what was asked."
        undo = self._call("undo_changes", actor=actor)
        undone = self._files()
        if undo["undone"]:
            self._call("redo_changes", change_ids=[undo["change_id"]])
        return Played(undone, undo["kept"], self._files())

    def _save(self, step: Step, name: str, old: str | None, new: str) -> None:
        if old is None:
            self._call("create_draft", title=Path(name).stem, text=new)
            return
        version = self._call("read_draft", draft=name)["version"]
        if takes_changes(self._desk):
            changes = [change._asdict() for change in step.changes[name]]
            self._call("save_draft", draft=name, version=version, changes=changes)
        else:
            self._call("save_draft", draft=name, version=version, text=new)

    def _write(self, name: str, text: str) -> None:
        (self._folder / name).write_bytes(text.encode())

    def _files(self) -> dict[str, str]:
        return {file.name: file.read_bytes().decode() for file in self._folder.glob("*.md")}

    def _call(self, tool: str, caller: Caller = PERSON, **arguments: Any) -> dict[str, Any]:
        self._now += timedelta(seconds=1)
        return call(self._desk, tool, caller, **arguments)
