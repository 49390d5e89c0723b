"""The work during which `try_crashes` kills a writer, and what the desk must hold after each step of it."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time, timedelta
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from deskhand import Desk
from deskhand.toolkit import Refusal
from deskhand.writing.agent_folders.folder import AgentFolder
from tests.support.word_files import Markup

AGENT, RETURNED = "claude", "Returned.docx"
serial = count(1)


@dataclass(frozen=True)
class State:
    tasks: dict[str, str] = field(default_factory=dict)
    """Priorities by title."""
    drafts: dict[str, str] = field(default_factory=dict)
    """Texts by path."""
    booked: frozenset[str] = frozenset()
    """The titles of the tasks that have a block."""
    suggested: frozenset[str] = frozenset()
    """The paths of the drafts for which an editor's suggestion waits."""


@dataclass
class Step:
    name: str
    run: Callable[[Desk], object]
    after: State


def call(desk: Desk, tool: str, **arguments: Any) -> dict[str, Any]:
    return Refusal.raise_from(desk.call(tool, arguments))


def steps_from(state: State, chance: random.Random, scratch: Path) -> Iterator[Step]:
    """Steps without end."""
    while True:
        makers = [_add, _import_tasks] + [_create] * (1 if len(state.drafts) > 2 else 6)
        makers += [_raise_priority, _book] if state.tasks else []
        makers += [_edit, _trash] + [_run_agent, _rename, _import_word] * 2 if state.drafts else []
        makers += [_move_folder] * 2 if _folder_in(state) else []
        maker = _accept if state.suggested else chance.choice(makers)
        if step := maker(state, chance, scratch):
            yield step
            if chance.random() < 0.3:
                yield Step("undo_changes", _undo_last, state)
            else:
                state = step.after


def _calling(tool: str, after: State, **arguments: Any) -> Step:
    return Step(tool, partial(call, tool=tool, **arguments), after)


def _undo_last(desk: Desk) -> None:
    [last] = call(desk, "list_changes", limit=1)["changes"]
    call(desk, "undo_changes", change_ids=[last["id"]])


def _with_new_tasks(state: State) -> tuple[str, list[str], State]:
    name = f"Piece {next(serial)}"
    titles = [f"{name} part {number}" for number in range(5)]
    return name, titles, replace(state, tasks=state.tasks | dict.fromkeys(titles, "none"))


def _add(state: State, chance: random.Random, scratch: Path) -> Step:
    name, titles, added = _with_new_tasks(state)
    return _calling("add_tasks", added, tasks=[{"title": title, "list": name} for title in titles])


def _import_tasks(state: State, chance: random.Random, scratch: Path) -> Step:
    name, titles, added = _with_new_tasks(state)
    file = scratch / f"{name}.csv"
    file.write_text("TYPE,CONTENT\n" + "".join(f"task,{title}\n" for title in titles), encoding="utf-8")
    return _calling("import_tasks", added, source="todoist", file=str(file))


def _raise_priority(state: State, chance: random.Random, scratch: Path) -> Step | None:
    plain = [title for title in state.tasks if state.tasks[title] == "none"][:3]
    raised = replace(state, tasks=state.tasks | dict.fromkeys(plain, "high"))
    tasks = [{"id": title, "priority": "high"} for title in plain]
    return _calling("update_tasks", raised, tasks=tasks) if plain else None


def _book(state: State, chance: random.Random, scratch: Path) -> Step | None:
    titles = sorted(state.tasks.keys() - state.booked)[:3]
    first = datetime.combine(datetime.now(UTC).date() + timedelta(days=2), time(9))
    starts = (first + timedelta(hours=hours) for hours in count(len(state.booked)))
    blocks = [{"id": title, "start": next(starts).isoformat(), "minutes": 30} for title in titles]

    def run(desk: Desk) -> None:
        call(desk, "schedule_tasks", items=blocks)
        call(desk, "refresh_integrations")

    return Step("calendar send", run, replace(state, booked=state.booked | {*titles})) if titles else None


def _new_text(state: State, chance: random.Random) -> str:
    name = f"Text {next(serial)}"
    lines = "".join(f"{name}, 第{number}行.\n" for number in range(chance.choice([1, 30, 1_000])))
    links = "".join(f"\nSee {_link_to(path)}.\n" for path in sorted(state.drafts)[:4])
    return f"The first words of {name}.\n\n{lines}{links}"


def _link_to(path: str) -> str:
    return f"[[{Path(path).stem}]]"


def _with_draft(state: State, path: str, text: str) -> State:
    return replace(state, drafts=state.drafts | {path: text})


def _create(state: State, chance: random.Random, scratch: Path) -> Step:
    title, text = f"Piece {next(serial)}", _new_text(state, chance)
    return _calling("create_draft", _with_draft(state, f"{title}.md", text), title=title, text=text)


def _edit(state: State, chance: random.Random, scratch: Path) -> Step:
    path, text = chance.choice(sorted(state.drafts)), _new_text(state, chance)
    edit = {"find": state.drafts[path], "replace": text}
    return _calling("edit_draft", _with_draft(state, path, text), draft=path, edits=[edit])


def _run_agent(state: State, chance: random.Random, scratch: Path) -> Step:
    path = chance.choice(sorted(state.drafts))
    text = f"{state.drafts[path]}\nThe agent's line {next(serial)}.\n"

    def run(desk: Desk) -> None:
        folder = AgentFolder(desk.executor, desk.path, AGENT)
        with folder.running():
            # The program is not the one that is killed, so its save is whole.
            (saved := desk.path / "saved").write_text(text, encoding="utf-8")
            saved.replace(folder.root / path)

    return Step("an agent's run", run, _with_draft(state, path, text))


def _rename(state: State, chance: random.Random, scratch: Path) -> Step:
    old = min(state.drafts, key=lambda path: ("/" in path, path))
    new = f"{_folder_in(state) or 'Moved'}/Piece {next(serial)}.md"
    drafts = {
        new if path == old else path: text.replace(_link_to(old), _link_to(new))
        for path, text in state.drafts.items()
    }
    return replace(
        _calling("update_draft", replace(state, drafts=drafts), draft=old, path=new), name="rename with links"
    )


def _folder_in(state: State) -> str:
    """There is at most one."""
    return max((path.rpartition("/")[0] for path in state.drafts), default="")


def _move_folder(state: State, chance: random.Random, scratch: Path) -> Step:
    old, new = _folder_in(state), f"Shelf {next(serial)}"
    drafts = {path.replace(f"{old}/", f"{new}/"): text for path, text in state.drafts.items()}
    return _calling("move_folder", replace(state, drafts=drafts), folder=old, to=new)


def _trash(state: State, chance: random.Random, scratch: Path) -> Step:
    gone = chance.choice(sorted(state.drafts))
    others = {path: text for path, text in state.drafts.items() if path != gone}
    return _calling("trash_drafts", replace(state, drafts=others), drafts=[gone])


def _import_word(state: State, chance: random.Random, scratch: Path) -> Step | None:
    fit = [path for path, text in sorted(state.drafts.items()) if "first words" in text and len(text) < 2_000]
    if not fit:
        return None
    path = chance.choice(fit)

    def run(desk: Desk) -> None:
        sent = Path(call(desk, "export_drafts", format="docx", drafts=[path])["path"]).read_bytes()
        marked = Markup(sent).edit("The [first|opening] words").saved()
        (desk.path / "drafts" / RETURNED).write_bytes(marked)
        call(desk, "import_document", path=RETURNED)

    return Step("Word import", run, replace(state, suggested=frozenset([path])))


def _accept(state: State, chance: random.Random, scratch: Path) -> Step:
    [path] = state.suggested
    accepted = _with_draft(state, path, state.drafts[path].replace("first words", "opening words"))

    def run(desk: Desk) -> None:
        [waiting] = call(desk, "find_suggestions")["suggestions"]
        call(desk, "resolve_suggestions", suggestions=[{"id": waiting["id"], "action": "accept"}])

    return Step("resolve_suggestions", run, replace(accepted, suggested=frozenset()))
