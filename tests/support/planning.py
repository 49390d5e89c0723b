"""Short ways to use the planning tools."""

from datetime import datetime

from tests.support import ok


class Planner:
    """One caller. `call` gives any result; everything else must succeed."""

    def __init__(self, call):
        self._call = call

    def call(self, tool, /, **arguments):
        return self._call(tool, arguments)

    def do(self, tool, /, **arguments):
        return ok(self.call(tool, **arguments))

    def add(self, title, **fields):
        return self.do("add_tasks", tasks=[{"title": title, **fields}])["tasks"][0]["id"]

    def update(self, task_id, **fields):
        return self.do("update_tasks", tasks=[{"id": task_id, **fields}])

    def task(self, task_id):
        return self.do("find_tasks", ids=[task_id])["tasks"][0]

    def titles(self, **filters):
        return [task["title"] for task in self.do("find_tasks", **filters)["tasks"]]

    def schedule(self, task_id, start, **item):
        return self.do("schedule_tasks", items=[{"id": task_id, "start": start, **item}])

    def blocks(self, start="today", end="in 13 days"):
        return brief(self.do("get_agenda", start=start, end=end)["blocks"])


def when(span):
    """Such as `Mon 09:00-10:30`."""
    start, end = (datetime.fromisoformat(span[side]) for side in ("start", "end"))
    return f"{start:%a %H:%M}-{end:%H:%M}"


def brief(blocks):
    return [f"{block['title']} {when(block)}" for block in blocks]


def calendar(*events):
    """An ICS file's text. Each event is its title, and its other lines separated by spaces."""
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Deskhand//Tests//EN"]
    for number, (title, rest) in enumerate(events):
        lines += ["BEGIN:VEVENT", f"UID:{number}", f"SUMMARY:{title}", *rest.split(), "END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR", ""])


def meeting(title, day, start, end, zone="Europe/Berlin"):
    return title, f"DTSTART;TZID={zone}:{day}T{start}00 DTEND;TZID={zone}:{day}T{end}00"


# A writer's week in Berlin, for its test and for the evaluation.
WEEK_START = "2027-03-22T08:50+01:00"
WEEK_HOURS = "Mon-Fri 09:00-12:30,13:30-17:00"
_NEW_YORK_CALL = meeting("New York call", "20270324", "1000", "1100", "America/New_York")
WEEK_EVENTS = [
    meeting("Editorial call", "20270322", "1000", "1030"),
    meeting("Interview", "20270323", "1400", "1500"),
    (_NEW_YORK_CALL[0], f"{_NEW_YORK_CALL[1]} RRULE:FREQ=WEEKLY"),
    meeting("Dentist", "20270325", "1100", "1200"),
    ("Holiday", "DTSTART;VALUE=DATE:20270326 DTEND;VALUE=DATE:20270327 TRANSP:TRANSPARENT"),
]
