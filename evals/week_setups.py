"""The states of a writer's week that its requests start from. It begins on Monday 22 March 2027."""

from types import SimpleNamespace

from deskhand.toolkit import Caller
from tests.support.planning import WEEK_EVENTS, Planner

TUESDAY, WEDNESDAY = "2027-03-23T09:00+01:00", "2027-03-24T08:00+01:00"
THURSDAY, FRIDAY = "2027-03-25T16:35+01:00", "2027-03-26T10:00+01:00"
PARTS = {"Research": 60, "First draft": 240, "Polish": 60}


def the_work(scene, *, split=True):
    """Connects the calendar and adds the week's tasks. Gives their ids."""
    scene.connect_calendar(*WEEK_EVENTS)
    add = scene.person.add
    feature = add("Tidal feature", list="Tidal", estimate_minutes=360, deadline="Thursday noon")
    return SimpleNamespace(
        feature=feature,
        parts=[add(title, estimate_minutes=n, parent=feature) for title, n in PARTS.items() if split],
        newsletter=add("Newsletter draft", estimate_minutes=120, deadline="Friday", notes="March issue"),
        pitch=add("Pitch Orbit", list="Orbit", estimate_minutes=30),
    )


def the_review(scene):
    return scene.person.add("Weekly review", repeat="Fridays at 16:00", estimate_minutes=30)


def claude_moves_five(scene):
    """From Monday to Tuesday. The writer then renames A and moves B, and the assistant changes C."""
    person, call = scene.person, scene.desk.executor.call
    five = [person.add(title) for title in "ABCDE"]

    def on(day):
        return [{"id": task, "start": f"2027-03-{day}T{hour:02}:00"} for hour, task in enumerate(five, 9)]

    person.do("schedule_tasks", items=on(29))
    scene.clock.advance(minutes=5)
    Planner(lambda *given: call(Caller.agent("claude"), *given)).do("schedule_tasks", items=on(30))
    person.update(five[0], title="A renamed")
    person.schedule(five[1], "2027-04-01T09:00")
    Planner(lambda *given: call(Caller.assistant(), *given)).update(five[2], priority="high")
    scene.clock.advance(minutes=5)
    return five
