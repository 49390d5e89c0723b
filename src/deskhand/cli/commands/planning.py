"""Adding a task, and seeing the day."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Annotated, Any, Literal

import typer

from deskhand.cli.app import app, call, try_call
from deskhand.cli.options import DryRunOption
from deskhand.cli.output import say, short_time, show_table
from deskhand.text.lengths import minutes_in

_Row = tuple[tuple[str, str], ...]


def _minutes(text: str) -> int:
    if (minutes := minutes_in(text)) is None:
        raise typer.BadParameter("Give a length such as 45, 45m, 2h or 1h30.")
    return minutes


@app.command()
def add(
    ctx: typer.Context,
    title: Annotated[list[str], typer.Argument(help="The task. It needs no quotes.")],
    due: Annotated[
        str | None, typer.Option("--due", "--deadline", "-d", metavar="WHEN", help='Such as "Friday 5pm".')
    ] = None,
    in_list: Annotated[
        str | None, typer.Option("--list", "-l", metavar="NAME", help="It is made if it is new.")
    ] = None,
    estimate: Annotated[
        int | None,
        typer.Option("--estimate", "-e", parser=_minutes, metavar="LENGTH", help="Such as 45m or 1h30."),
    ] = None,
    remind: Annotated[
        int | None,
        typer.Option(parser=_minutes, metavar="LENGTH", help="How long before it to ring; 0 is at its time."),
    ] = None,
    priority: Annotated[
        Literal["high", "medium", "low"] | None, typer.Option("--priority", "-p", case_sensitive=False)
    ] = None,
    tags: Annotated[
        list[str] | None, typer.Option("--tag", "-t", metavar="TAG", help="Give it once for each tag.")
    ] = None,
    repeat: Annotated[str | None, typer.Option(metavar="RULE", help='Such as "every other Tuesday".')] = None,
    not_before: Annotated[str | None, typer.Option(metavar="WHEN", help="Plan no work on it sooner.")] = None,
    parent: Annotated[str | None, typer.Option(metavar="TASK", help="An id or an exact title.")] = None,
    draft: Annotated[str | None, typer.Option(metavar="NAME", help="A draft's id, path or title.")] = None,
    notes: Annotated[str | None, typer.Option(metavar="TEXT")] = None,
    dry_run: DryRunOption = False,
) -> None:
    """Add a task, or a reminder: remind me at 3 to call the editor."""
    from deskhand.planning.quick_add.reminder_words import may_ask_for_a_reminder

    options = {
        "deadline": due,
        "list": in_list,
        "estimate_minutes": estimate,
        "remind_minutes": remind,
        "priority": priority,
        "tags": tags,
        "repeat": repeat,
        "not_before": not_before,
        "parent": parent,
        "draft": draft,
        "notes": notes,
    }
    fields = {name: value for name, value in options.items() if value is not None}
    # The title is taken as it stands, unless it asks for a reminder.
    fields["title"] = line = " ".join(title)
    if may_ask_for_a_reminder(line):
        read = try_call(ctx, "read_quick_add", text=line, deadline=due).get("task", {})
        if "remind_minutes" in read:
            fields = read | fields | {name: read[name] for name in ("title", "deadline") if name in read}
    result = call(ctx, "add_tasks", tasks=[fields], dry_run=dry_run)
    [task] = result["tasks"]
    facts = [
        "list" in task and f"in {task['list']}{' (a new list)' if result['new_lists'] else ''}",
        "deadline" in task and f"due {short_time(task['deadline'])}",
        "not_before" in task and f"not before {short_time(task['not_before'])}",
        task.get("repeat"),
        "estimate_minutes" in task and _length(task["estimate_minutes"]),
        "remind_minutes" in task and _reminder(task["remind_minutes"]),
        "priority" in task and f"{task['priority']} priority",
        " ".join(f"@{tag}" for tag in task.get("tags", ())),
    ]
    verb, task_id = ("Would add ", "") if dry_run else ("Added ", f"  {task['id']}")
    say(verb, (task["title"], "bold"), *(f", {fact}" for fact in facts if fact), (task_id, "dim"))
    _section("At risk", list(_risks(result["at_risk"])))


@app.command()
def today(
    ctx: typer.Context,
    when: Annotated[
        list[str] | None, typer.Argument(help='Another day, or a range such as "next week".')
    ] = None,
) -> None:
    """Show the day: events, work, deadlines and free time."""
    agenda = call(ctx, "get_agenda", start=" ".join(when or ()))
    days = _by_day(agenda) or {agenda["start"][:10]: []}
    for number, (day, rows) in enumerate(days.items()):
        _section(short_time(day), rows or [(("Nothing is scheduled.", "dim"),)], is_first=not number)
    due = [
        (
            (short_time(task["deadline"]), "red" if task.get("overdue") else ""),
            (task["title"], ""),
            ("overdue" if task.get("overdue") else "", "red"),
            (task["id"], "dim"),
        )
        for task in agenda["due"]
    ]
    _section("Due", due)
    _section("At risk", list(_risks(agenda["at_risk"])))
    say()
    if timer := agenda.get("timer"):
        say("The timer has run on ", (timer["title"], "bold"), f" for {_length(timer['minutes'])}.")
    say(f"Free working time: {_length(agenda['free_minutes'])}.")


def _by_day(agenda: dict[str, Any]) -> dict[str, list[_Row]]:
    entries = [
        *(
            (each, each["title"], "cyan", each["calendar"] + ("" if each["busy"] else ", free"))
            for each in agenda["events"]
        ),
        *((each, each["reason"], "yellow", "blocked") for each in agenda["blocked"]),
        *(
            (each, each["title"], "dim" if each.get("done") else "bold", _about(each))
            for each in agenda["blocks"]
        ),
    ]
    opens = datetime.fromisoformat(agenda["start"])
    days: dict[str, list[_Row]] = {}
    for entry, title, style, note in sorted(
        entries, key=lambda each: datetime.fromisoformat(each[0]["start"])
    ):
        day = max(datetime.fromisoformat(entry["start"]), opens).date().isoformat()
        note_style = "red" if "overlaps" in entry else "dim"
        days.setdefault(day, []).append(((_hours(entry), ""), (title, style), (note, note_style)))
    return days


def _hours(entry: dict[str, Any]) -> str:
    start, end = (datetime.fromisoformat(entry[side]) for side in ("start", "end"))
    days = (end.date() - start.date()).days
    if f"{start:%H%M}{end:%H%M}" == "00000000" and days:
        return "all day" if days == 1 else f"{days} days from {start.day} {start:%b}"
    if days > (f"{end:%H%M}" == "0000"):
        return f"{start:%a %H:%M}-{end:%a %H:%M}"
    return f"{start:%H:%M}-{end:%H:%M}"


def _about(block: dict[str, Any]) -> str:
    if "overlaps" in block:
        return f"overlaps {', '.join(block['overlaps'])}"
    return "done" if block.get("done") else str(block["task"])


def _risks(at_risk: list[dict[str, Any]]) -> Iterator[_Row]:
    for task in at_risk:
        short = _length(task["short_minutes"])
        short = f"overdue, with {short} still to do" if task.get("overdue") else f"{short} short"
        yield (short_time(task["deadline"]), ""), (task["title"], ""), (short, "red")


def _section(heading: str, rows: Sequence[_Row], *, is_first: bool = False) -> None:
    if rows:
        say("" if is_first else "\n", (heading, "bold underline"))
        show_table(rows)


def _reminder(minutes: int) -> str:
    return f"reminder {_length(minutes)} before" if minutes else "reminder at that time"


def _length(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    if not hours:
        return f"{rest} min"
    return f"{hours} h {rest} min" if rest else f"{hours} h"
