"""Kill a real writer process at random moments, and look at what it leaves. Needs fork, so not Windows.

    python -m scripts.try_crashes [ROUNDS [SEED]]

After each kill no draft file may be torn, the desk must hold every acknowledged change and all or none of the
one under way, a real Radicale must come to have each block once, and `doctor` must have nothing to say.
The seed decides the work; the clock decides the moment.
"""

import os
import random
import shutil
import signal
import sqlite3
import statistics
import sys
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

from deskhand.desk.desk import STORE_FILE, Desk
from deskhand.maintenance.doctor import examine
from deskhand.store import Migrations
from deskhand.toolkit import Refusal
from deskhand.writing.agent_folders.folder import AgentFolder
from deskhand.writing.links import carrying_out
from scripts.crash_steps import AGENT, RETURNED, State, Step, call, serial, steps_from
from tests.support.radicale import PASSWORD, Phone, client_for, running_radicale

KILLS_A_DESK = 12
STEPS_A_ROUND = 6
# A later release's migration, which changes the schema and copies data.
REVISION = """
from alembic import op

revision, down_revision = "0001", None

def upgrade():
    op.execute("CREATE TABLE {name} (title TEXT)")
    op.execute("INSERT INTO {name} SELECT title FROM tasks")
"""


def start(desk: Desk, later: Migrations | None = None) -> None:
    desk.executor.store.migrations += (later,) if later else ()
    desk.executor.start()


def connect(folder: Path, phone: Phone) -> None:
    with Desk.open(folder) as desk:
        account = {"url": str(phone.client.base_url), "username": phone.user}
        approve(desk, "connect_integration", kind="caldav", name="home", **account)
        approve(desk, "send_plan", name="home")


def approve(desk: Desk, tool: str, **arguments: str) -> None:
    waiting = desk.call(tool, arguments)["error"]["details"]["approval_id"]
    Refusal.raise_from(desk.executor.approve(waiting, by="person"))


def write(folder: Path, steps: list[Step], kill_at: int, delay: float) -> Iterator[float]:
    """Gives the seconds that each step took, once it is acknowledged. The first step opens the desk."""
    desk = Desk(folder)
    for at, step in enumerate(steps):
        if at == kill_at:
            # SIGALRM has no handler, so the kernel ends the process on the spot, as it does for SIGKILL.
            signal.setitimer(signal.ITIMER_REAL, delay)
        began = time.perf_counter()
        step.run(desk)
        yield time.perf_counter() - began
    desk.close()


def killed(folder: Path, steps: list[Step], kill_at: int, delay: float) -> list[float]:
    """Forked from this process, which has imported everything, so that a round is quick."""
    heard, said = os.pipe()
    if (child := os.fork()) == 0:
        carrying_out.DRAFTS_AT_ONCE = 1  # So that a small folder moves in parts, as a large one does.
        try:
            for seconds in write(folder, steps, kill_at, delay):
                os.write(said, f"{seconds}\n".encode())
        except BaseException:  # noqa: BLE001 - The child must never return into its parent's code.
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(said)
    with os.fdopen(heard, encoding="utf-8") as pipe:
        acknowledged = [float(line) for line in pipe]
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) in (0, -signal.SIGALRM), "The writer failed."
    return acknowledged


def files_in(folder: Path, pattern: str) -> dict[str, str]:
    files = (path for path in (folder / "drafts").rglob(pattern) if path.is_file() and path.name != RETURNED)
    return {path.relative_to(folder / "drafts").as_posix(): path.read_text("utf-8") for path in files}


def state_of(desk: Desk) -> State:
    tasks = call(desk, "find_tasks", limit=500)["tasks"]
    waiting = call(desk, "find_suggestions")["suggestions"]
    assert len(waiting) <= 1, "A suggestion is there twice."
    return State(
        {task["title"]: task.get("priority", "none") for task in tasks},
        files_in(desk.path, "*"),
        frozenset(block["title"] for block in call(desk, "get_agenda", end="in 13 days")["blocks"]),
        frozenset(call(desk, "read_draft", draft=each["draft"])["path"] for each in waiting),
    )


def inspect(folder: Path, allowed: list[State], phone: Phone | None) -> State:
    """Which of the allowed states the desk is in."""
    for path, text in files_in(folder, "*.md").items():
        # A file that is moved and rewritten may lie at its new path with its old text, until the next start.
        assert any(text in state.drafts.values() for state in allowed), f"{path} is torn."
    with Desk.open(folder) as desk:
        AgentFolder(desk.executor, folder, AGENT).open()
        damage, notes = examine(desk)
        # A desk that was killed before its first byte is rightly called new.
        is_unborn = not phone and desk.executor.store.was_blank
        assert (damage, len(notes)) == ([], is_unborn), (damage, notes)
        state = state_of(desk)
        assert state in allowed, "A change is lost or half made."
        assert {each["path"] for each in call(desk, "find_drafts", limit=500)["drafts"]} == set(state.drafts)
        if phone:
            call(desk, "refresh_integrations")
            sent = sorted(str(each.events[0]["SUMMARY"]) for each in phone.events().values())
            assert sent == sorted(state.booked), "The calendar has too much or too little."
            assert state_of(desk) == state, "The calendar changed the plan."
        changes = call(desk, "list_changes", actor="person", limit=STEPS_A_ROUND)["changes"]
        assert not [each for each in changes if each["tool"].endswith("_file")], "The person is blamed."
    return state


def inspect_upgrade(folder: Path, later: Migrations, *, was_acknowledged: bool, tasks: int) -> None:
    with closing(sqlite3.connect(folder / STORE_FILE)) as store:
        names = {name for (name,) in store.execute("SELECT name FROM sqlite_master")}
        if was_acknowledged or names & {later.name, later.version_table}:
            assert store.execute(f"SELECT * FROM {later.version_table}").fetchall() == [("0001",)]
            assert store.execute(f"SELECT count(*) FROM {later.name}").fetchone() == (tasks,)
            assert any(folder.glob("backups/*.db")), "No backup came first."
    for backup in folder.glob("backups/*.db"):
        with closing(sqlite3.connect(backup)) as store:
            assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    shutil.rmtree(folder / "backups", ignore_errors=True)


def later_release(scratch: Path) -> Migrations:
    name = f"later_{next(serial)}"
    (scratch / name).mkdir()
    (scratch / name / "0001_later.py").write_text(REVISION.format(name=name), encoding="utf-8")
    return Migrations(name, scratch / name)


def kills(chance: random.Random, scratch: Path, phones: Iterator[Phone]) -> Iterator[str]:
    """The name of each step in which a kill fell, once the desk has been found sound."""
    seconds: dict[str, list[float]] = defaultdict(lambda: [0.02])
    steps = [Step("first migration", start, State()), *islice(steps_from(State(), chance, scratch), 25)]
    for step, took in zip(steps, write(scratch / "warm-up", steps, -1, 0), strict=True):
        seconds[step.name].append(took)
    for phone in phones:
        folder, state = scratch / "desk", State()
        for number in range(KILLS_A_DESK):
            opening, later = Step("opening" if number else "first migration", start, state), None
            if number == KILLS_A_DESK // 2:
                later = later_release(scratch)
                opening = Step("later migration", partial(start, later=later), state)
            steps = [opening, *islice(steps_from(state, chance, scratch), STEPS_A_ROUND)]
            kill_at = chance.randint(1, 3) if opening.name == "opening" else 0
            delay = chance.uniform(1e-6, statistics.median(seconds[steps[kill_at].name][-15:]))
            acknowledged = killed(folder, steps, kill_at, delay)
            for step, took in zip(steps, acknowledged, strict=False):
                seconds[step.name].append(took)
            done = len(acknowledged)
            allowed = [step.after for step in steps[max(done - 1, 0) : done + 1]]
            state = inspect(folder, allowed, phone if number else None)
            if not number:
                connect(folder, phone)
            if later:
                inspect_upgrade(folder, later, was_acknowledged=done > 0, tasks=len(opening.after.tasks))
            if done < len(steps):
                yield steps[done].name
        shutil.rmtree(folder)


def main(rounds: int = 1_000, seed: int = 1) -> None:
    scratch, fell = Path(tempfile.mkdtemp(prefix="deskhand-crashes-")), Counter[str]()
    print(f"After a failure, the desk is left in {scratch}", file=sys.stderr)
    users = [f"writer{number}" for number in range(rounds)]
    os.environ["DESKHAND_SECRET_HOME"] = PASSWORD
    with running_radicale(scratch, users) as url:
        phones = (Phone(client_for(url, user), user) for user in users)
        for name in islice(kills(random.Random(seed), scratch, phones), rounds):
            fell[name] += 1
            if fell.total() % 100 == 0:
                print(f"{fell.total():,} kills", file=sys.stderr)
    shutil.rmtree(scratch)
    for name, times in fell.most_common():
        print(f"{times:5} {name}")
    print(f"{fell.total():,} kills: nothing lost, half made or torn.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
