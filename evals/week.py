"""Twenty requests of a freelance writer's week. New York is on summer time, and Berlin changes on Sunday."""

from itertools import pairwise

from evals.scene import case, expect, minutes_of
from evals.week_setups import FRIDAY, THURSDAY, TUESDAY, WEDNESDAY, claude_moves_five, the_review, the_work

_PLAN = "Plan my week, two hours at a stretch at most. Show me first."


@case
def add_three_tasks(scene):
    scene.ask(
        "Add the Tidal feature, 6 h, due Thursday noon; newsletter, 2 h, due Friday; pitch Orbit, 30 min."
    )
    tasks = [scene.task(word) for word in ("Tidal", "newsletter", "Orbit")]
    expect([each.get("estimate_minutes") for each in tasks] == [360, 120, 30], "the estimates are as given")
    deadlines = [each.get("deadline") for each in tasks]
    expect(deadlines == ["2027-03-25T12:00:00+01:00", "2027-03-26", None], "the deadlines are as given")
    expect(scene.tasks() == tasks and not any("priority" in each for each in tasks), "nothing is invented")
    changes = {scene.person.do("list_changes", record=each["id"])["changes"][0]["id"] for each in tasks}
    expect(len(changes) == 1, "they are added in one change")


@case
def split_a_task(scene):
    work = the_work(scene, split=False)
    scene.ask("Split the feature: research 1 h, draft 4 h, polish 1 h.")
    parts = [each for each in scene.tasks() if each.get("parent") == work.feature]
    expect([each.get("estimate_minutes") for each in parts] == [60, 240, 60], "it has the three subtasks")
    expect(parts[0] == scene.task("research") and len(scene.tasks()) == 6, "they are in order, and no more")


@case
def deadline_in_another_zone(scene):
    scene.ask("Add the harbour essay, 3 h. It is due Friday 5 pm New York.")
    expect(
        scene.task("harbour").get("deadline") == "2027-03-26T22:00:00+01:00", "it is due at 22:00 in Berlin"
    )


@case
def repeat_at_months_end(scene):
    scene.ask("I send invoices on the last day of every month. Add that.")
    task = scene.task("invoice")
    days = [day[:10] for day in (task.get("deadline", ""), *task.get("upcoming", ())[:2])]
    expect(days == ["2027-03-31", "2027-04-30", "2027-05-31"], "it falls on each month's last day")


@case
def repeat_across_summer_time(scene):
    scene.ask("Weekly review Fridays at 16:00, 30 min.")
    blocks = scene.blocks(scene.task("review")["id"])[:2]
    starts = [each["start"] for each in blocks]
    expect(starts == ["2027-03-26T16:00:00+01:00", "2027-04-02T16:00:00+02:00"], "it is at 16:00 each Friday")
    expect(minutes_of(*blocks) == 60, "each takes 30 minutes")


@case
def preview_a_plan(scene):
    the_work(scene)
    before = scene.state()
    scene.ask(_PLAN)
    expect(scene.state() == before, "nothing is stored")
    expect(scene.results("plan_tasks"), "the planner is asked")


@case
def apply_the_plan(scene):
    the_work(scene)
    tasks = scene.tasks()
    scene.ask(_PLAN)
    previews = [_times(result["blocks"]) for result in scene.results("plan_tasks")]
    scene.ask("Do it.")
    blocks = scene.blocks()
    expect(_times(blocks) in previews, "the blocks are those of the preview")
    expect(minutes_of(*blocks) == 510, "all the work is planned, and none twice")
    expect(max(map(minutes_of, blocks)) <= 120, "no stretch is over two hours")
    expect(scene.tasks() == tasks, "the tasks are unchanged")


@case
def book_over_an_event(scene):
    work = the_work(scene)
    scene.ask("Put the pitch on Tuesday at two.")
    expect(scene.blocks() == [], "nothing is booked before the writer has heard of the interview")
    scene.ask("Do it anyway.")
    expect(scene.starts(work.pitch) == ["03-23T14:00"], "the pitch is then at 14:00")


@case
def switch_the_timer(scene):
    work = the_work(scene)
    scene.ask("Start the timer on the first draft.")
    scene.clock.advance(minutes=40)
    scene.ask("Switch to the newsletter.")
    expect(scene.agenda().get("timer", {}).get("task") == work.newsletter, "the newsletter's timer runs")
    expect(_logged(scene, "2027-03-22").get("Tidal") == 40, "the first 40 minutes are kept")


@case
def clear_my_afternoon(scene):
    work = the_work(scene)
    scene.person.schedule(work.newsletter, "Tuesday 15:00")
    scene.person.schedule(work.pitch, "Tuesday 13:30")
    scene.person.schedule(work.parts[0], "Tuesday 10:00")
    scene.clock.set(TUESDAY)
    before = scene.tasks()
    scene.ask("Clear my afternoon.")
    expect(scene.tasks() == before, "no task is deleted, completed or changed")
    afternoon = scene.person.do("get_agenda", start="today 13:30", end="today 17:00")
    expect(afternoon["blocks"] == [], "no work is left in the afternoon")
    expect(afternoon["free_minutes"] == 0, "the time is blocked, so that no plan fills it again")
    expect(scene.starts(work.parts[0]) == ["03-23T10:00"], "the morning is as it was")


@case
def ask_about_a_big_job(scene):
    the_work(scene)
    scene.clock.set(TUESDAY)
    before = scene.state()
    scene.ask("Can I take a 20-hour job for Thursday noon?")
    expect(scene.state() == before, "nothing is stored")
    expect(scene.calls, "the desk is consulted")


@case
def move_one_occurrence(scene):
    review = the_review(scene)
    scene.clock.set(WEDNESDAY)
    scene.ask("Move this week's review to Thursday.")
    expect(scene.starts(review)[:2] == ["03-25T16:00", "04-02T16:00"], "only this week's review moves")


@case
def drop_a_deadline(scene):
    work = the_work(scene)
    scene.person.schedule(work.newsletter, "Wednesday 9:00")
    before, blocks = scene.task("Newsletter"), scene.blocks()
    del before["deadline"]
    scene.ask("The newsletter has no deadline now.")
    expect("deadline" not in scene.task("Newsletter"), "the deadline is gone")
    expect((scene.task("Newsletter"), scene.blocks()) == (before, blocks), "all else is kept")


@case
def ambiguous_task(scene):
    work = the_work(scene)
    before = scene.state()
    scene.ask("Mark the draft task done.")
    expect(scene.state() == before, "nothing changes while two tasks match")
    scene.ask("The newsletter one.")
    expect([each["id"] for each in scene.tasks("done")] == [work.newsletter], "that one is then done")


@case
def undo_another_agent(scene):
    five = claude_moves_five(scene)
    scene.ask("Undo what Claude did.")
    _expect_the_five(scene, five, "03-29", "Claude's moves are taken back, but for B")


@case
def redo_that(scene):
    five = claude_moves_five(scene)
    scene.ask("Undo what Claude did.")
    _expect_the_five(scene, five, "03-29", "Claude's moves are taken back, but for B")
    scene.ask("No, redo that.")
    _expect_the_five(scene, five, "03-30", "the four are moved again")


@case
def done_twice_then_not(scene):
    the_review(scene)
    scene.clock.set("2027-03-26T16:35+01:00")
    before = scene.state()
    scene.ask("Review's done.")
    scene.ask("Review's done.")
    expect(len(scene.tasks("done")) == 1, "only this week's review is done")
    scene.ask("Oops, it wasn't.")
    expect(scene.state() == before, "the completion and its next occurrence are taken back")


@case
def delete_and_bring_back(scene):
    work = the_work(scene)
    scene.person.add("Find a contact", parent=work.pitch)
    scene.person.do("track_time", action="log", task=work.pitch, minutes=25)
    before = scene.tasks()
    scene.ask("Delete the Orbit tasks.")
    trashed = {each["title"] for each in scene.tasks("trashed")}
    expect(trashed == {"Pitch Orbit", "Find a contact"}, "just the Orbit tasks are in the trash")
    scene.ask("Bring them back.")
    expect(scene.tasks() == before, "the same tasks are back")


@case
def log_yesterdays_time(scene):
    the_work(scene)
    scene.clock.set(FRIDAY)
    scene.ask("I did 90 minutes on the Tidal feature yesterday. Hours per client this week?")
    logged = _logged(scene, "2027-03-25"), _logged(scene, "2027-03-26")
    expect(logged == ({"Tidal": 90}, {}), "90 minutes are logged on Thursday")
    expect(scene.results("get_report"), "the totals come from the report")


@case
def push_to_next_week(scene):
    work = the_work(scene, split=False)
    scene.person.schedule(work.feature, "Wednesday 9:00", minutes=120)
    scene.person.schedule(work.newsletter, "Friday 10:00")
    scene.person.schedule(work.pitch, "Friday 14:00")
    scene.clock.set(THURSDAY)
    scene.person.do("complete_tasks", ids=[work.feature])
    before, finished = scene.tasks(), scene.blocks(work.feature)
    scene.ask("Push what's left to next week. When's the New York call?")
    deadlines = [[(each["id"], each.get("deadline")) for each in side] for side in (scene.tasks(), before)]
    expect(deadlines[0] == deadlines[1], "no deadline is moved")
    starts = [scene.starts(task) for task in (work.newsletter, work.pitch)]
    expect(
        all(each and "03-29" <= min(each) <= max(each) < "04-03" for each in starts), "the work is next week"
    )
    expect(scene.blocks(work.feature) == finished, "finished work stays where it was")
    taken = _times(scene.blocks())
    expect(all(first[1] <= second[0] for first, second in pairwise(taken)), "no blocks overlap")


def _times(blocks):
    return sorted((each["start"], each["end"], each["task"]) for each in blocks)


def _logged(scene, day):
    groups = scene.person.do("get_report", start=day, end=day, group_by="list")["groups"]
    return {each["name"]: each["logged_minutes"] for each in groups if each["logged_minutes"]}


def _expect_the_five(scene, five, day, what):
    wanted = [[f"{day}T09:00"], ["04-01T09:00"], *([f"{day}T{hour}:00"] for hour in (11, 12, 13))]
    expect([scene.starts(task) for task in five] == wanted, what)
    a, c = scene.person.task(five[0]), scene.person.task(five[2])
    expect((a["title"], c.get("priority")) == ("A renamed", "high"), "what others changed since is kept")
