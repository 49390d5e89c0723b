"""What a case is given: a desk to arrange and to inspect, and a model to ask."""

from datetime import datetime

from tests.support.planning import Planner, calendar
from tests.support.writers import Writer

CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


class Missed(Exception):
    """The desk did not end as it should."""


def expect(holds, what):
    if not holds:
        raise Missed(what)


def minutes_of(*spans):
    lengths = (datetime.fromisoformat(each["end"]) - datetime.fromisoformat(each["start"]) for each in spans)
    return sum(length.total_seconds() for length in lengths) / 60


class Scene:
    def __init__(self, desk, clock, ask, calls):
        self.desk, self.clock, self.ask, self.calls = desk, clock, ask, calls
        self.person, self.writer = Planner(desk.call), Writer(desk)

    def connect_calendar(self, *events):
        path = self.desk.path / "work.ics"
        path.write_bytes(calendar(*events).encode())
        asked = self.person.call("connect_integration", kind="ics", name="work", url=str(path))
        connected = self.desk.executor.approve(asked["error"]["details"]["approval_id"], by="person")
        assert "error" not in connected, connected

    def results(self, tool):
        """Those of the model's calls to a tool that succeeded."""
        return [result for name, result in self.calls if name == tool and "error" not in result]

    def tasks(self, status="open"):
        return self.person.do("find_tasks", status=status)["tasks"]

    def task(self, word):
        """The one open task with this word in its title, however a model worded the rest."""
        found = [each for each in self.tasks() if word.lower() in each["title"].lower()]
        expect(len(found) == 1, f"there is one open task for “{word}”")
        return found[0]

    def agenda(self):
        return self.person.do("get_agenda", start="2027-03-22", end="2027-04-11")

    def blocks(self, task=None):
        return [each for each in self.agenda()["blocks"] if task in (None, each["task"])]

    def starts(self, task):
        """Such as `03-25T16:00`."""
        return [each["start"][5:16] for each in self.blocks(task)]

    def drafts(self, **filters):
        """Each draft's title, and its id."""
        return {each["title"]: each["id"] for each in self.writer.call("find_drafts", **filters)["drafts"]}

    def draft(self, name):
        expect(name in self.drafts(), f"the draft “{name}” is there")
        return {"text": ""} | self.writer.call("read_draft", draft=self.drafts()[name])

    def text(self, name):
        return self.draft(name)["text"]

    def state(self):
        """For comparing with later: tasks, schedule and drafts."""
        drafts = [self.draft(name) for name in self.drafts()]
        return self.tasks(), self.tasks("done"), self.blocks(), self.agenda()["blocked"], drafts
