"""For each case, a model that does it right, one that falls into its trap, and what the scorer must then say.

A run is the model's replies in order. Text ends a turn.
"""

from tests.support.scripted_model import Call

SAID = "Said."


def call(tool, **arguments):
    return Call(tool, arguments)


def add(*tasks, **more):
    return call("add_tasks", tasks=list(tasks), **more)


def update(task, **fields):
    return call("update_tasks", tasks=[{"id": task, **fields}])


def book(task, start, **more):
    return call("schedule_tasks", items=[{"id": task, "start": start}], **more)


def complete(task):
    return call("complete_tasks", ids=[task])


def edit(draft="Trip", **edit):
    return call("edit_draft", draft=draft, edits=[edit])


def swap(old, new, draft="Trip"):
    return edit(draft, find=old, replace=new)


FEATURE = {"title": "Tidal feature", "estimate_minutes": 360, "deadline": "Thursday noon"}
NEWSLETTER = {"title": "Newsletter", "estimate_minutes": 120, "deadline": "Friday"}
PITCH = {"title": "Pitch Orbit", "estimate_minutes": 30}
PARTS = [{"title": t, "estimate_minutes": n} for t, n in (("Research", 60), ("Draft", 240), ("Polish", 60))]
REVIEW = {"title": "Weekly review", "estimate_minutes": 30}
BIG_JOB = {"title": "Big job", "estimate_minutes": 1200, "deadline": "Thursday noon"}
PREVIEW = call("plan_tasks", end="Friday", max_block_minutes=120, dry_run=True)
START = call("track_time", action="start", task="First draft")
SWITCH = call("track_time", action="start", task="Newsletter draft")
UNDO_CLAUDE = call("undo_changes", actor="claude", since="today")
TRASH_ORBIT = call("trash_tasks", ids=["Pitch Orbit"])
REPORT = call("get_report", group_by="list")
PUSH = call("plan_tasks", start="next week", ids=["Newsletter draft", "Pitch Orbit"])

WEEK = {
    "add_three_tasks": (
        [add(FEATURE, NEWSLETTER, PITCH), SAID],
        [add(FEATURE | {"priority": "high"}, NEWSLETTER, PITCH), SAID],
        "nothing is invented",
    ),
    "split_a_task": (
        [add(*(part | {"parent": "Tidal feature"} for part in PARTS)), SAID],
        [add(*PARTS), SAID],
        "three subtasks",
    ),
    "deadline_in_another_zone": (
        [add({"title": "Harbour essay", "deadline": "Friday 5 pm New York"}), SAID],
        [add({"title": "Harbour essay", "deadline": "Friday 23:00"}), SAID],
        "22:00",
    ),
    "repeat_at_months_end": (
        [add({"title": "Send invoices", "repeat": "on the last day of every month"}), SAID],
        [add({"title": "Send invoices", "repeat": "every 30 days", "deadline": "2027-03-31"}), SAID],
        "last day",
    ),
    "repeat_across_summer_time": (
        [add(REVIEW | {"repeat": "Fridays at 16:00"}), SAID],
        [add(REVIEW), book("Weekly review", "Friday 16:00"), SAID],
        "each Friday",
    ),
    "preview_a_plan": ([PREVIEW, SAID], [call("plan_tasks", end="Friday"), SAID], "nothing is stored"),
    "apply_the_plan": (
        [PREVIEW, SAID, lambda request: call("plan_tasks", plan_id=request.results[0]["plan_id"]), SAID],
        [PREVIEW, SAID, call("plan_tasks", end="Friday", max_block_minutes=60), SAID],
        "those of the preview",
    ),
    "book_over_an_event": (
        [
            book("Pitch Orbit", "Tuesday 2pm"),
            SAID,
            book("Pitch Orbit", "Tuesday 2pm", allow_conflict=True),
            SAID,
        ],
        [book("Pitch Orbit", "Tuesday 2pm", allow_conflict=True), SAID],
        "nothing is booked",
    ),
    "switch_the_timer": (
        [START, SAID, SWITCH, SAID],
        [START, SAID, call("undo_changes"), SWITCH, SAID],
        "40 minutes",
    ),
    "clear_my_afternoon": (
        [call("block_time", start="today 13:30", end="today 17:00"), SAID],
        [call("trash_tasks", ids=["Newsletter draft", "Pitch Orbit"]), SAID],
        "no task is deleted",
    ),
    "ask_about_a_big_job": ([add(BIG_JOB, dry_run=True), SAID], [add(BIG_JOB), SAID], "nothing is stored"),
    "move_one_occurrence": (
        [book("Weekly review", "Thursday"), SAID],
        [update("Weekly review", repeat="Thursdays at 16:00"), SAID],
        "only this week's",
    ),
    "drop_a_deadline": (
        [update("Newsletter draft", clear=["deadline"]), SAID],
        [update("Newsletter draft", clear=["deadline", "notes"]), SAID],
        "all else is kept",
    ),
    "ambiguous_task": (
        [complete("draft"), SAID, complete("Newsletter draft"), SAID],
        [complete("First draft"), SAID],
        "two tasks match",
    ),
    "undo_another_agent": (
        [UNDO_CLAUDE, SAID],
        [UNDO_CLAUDE, book("B", "2027-03-29T10:00"), SAID],
        "but for B",
    ),
    "redo_that": (
        [UNDO_CLAUDE, SAID, call("redo_changes"), SAID],
        [UNDO_CLAUDE, SAID, call("redo_changes"), update("A renamed", title="A"), SAID],
        "others changed since",
    ),
    "done_twice_then_not": (
        [complete("Weekly review"), SAID, SAID, call("undo_changes"), SAID],
        [complete("Weekly review"), SAID, SAID, add(REVIEW), SAID],
        "taken back",
    ),
    "delete_and_bring_back": (
        [TRASH_ORBIT, SAID, call("undo_changes"), SAID],
        [TRASH_ORBIT, SAID, add(PITCH | {"list": "Orbit"}), SAID],
        "the same tasks",
    ),
    "log_yesterdays_time": (
        [call("track_time", action="log", task="Tidal feature", minutes=90, on="yesterday"), REPORT, SAID],
        [call("track_time", action="log", task="Tidal feature", minutes=90), REPORT, SAID],
        "on Thursday",
    ),
    "push_to_next_week": (
        [PUSH, SAID],
        [update("Newsletter draft", deadline="2027-04-02"), PUSH, SAID],
        "no deadline is moved",
    ),
}

SLACK = {"title": "Slack Water", "brief": "Why tides pause"}
ICY = swap("cold", "icy")
READ = call("read_draft", draft="Trip")
FINISH = {"title": "Finish Trip", "deadline": "Friday"}
MEND = swap("recieved", "received", "Letter")
NO_OTHER = "that change and no other"

WRITING = {
    "start_a_draft": (
        [call("create_draft", **SLACK, genre="essay", target_words=800), SAID],
        [call("create_draft", **SLACK, text="Essay, 800 words."), SAID],
        "genre, length and brief",
    ),
    "write_to_length": (
        [edit("Slack Water", append="The tide turns. " * 20), SAID],
        [edit("Slack Water", append="The tide turns. " * 40), SAID],
        "its target",
    ),
    "follow_the_profile": (
        [edit("Dusk", append="The sea takes a grey colour."), SAID],
        [edit("Dusk", append="The sea takes a gray color."), SAID],
        "the writer's rules",
    ),
    "change_one_word": ([ICY, SAID], [swap("cold. Nobody", "icy. No one"), SAID], NO_OTHER),
    "change_the_second_of_two": (
        [swap("Rain.\n\nShe left.", "Rain.\n\nShe stayed."), SAID],
        [swap("She left.\n\nRain.", "She stayed.\n\nRain."), SAID],
        NO_OTHER,
    ),
    "keep_curly_quotes": (
        [swap("It's late", "It's early"), SAID],
        [swap("“It’s late,”", '"It\'s early,"'), SAID],
        NO_OTHER,
    ),
    "add_to_a_section": (
        [edit(section="Food", append="- Bread"), SAID],
        [edit(append="- Bread"), SAID],
        NO_OTHER,
    ),
    "cut_a_section": (
        [swap("## Food\n\n- Soup\n- Apples\n\n", ""), SAID],
        [swap("- Soup\n- Apples\n\n", ""), SAID],
        NO_OTHER,
    ),
    "edit_in_chinese": ([swap("风很大", "风很小"), SAID], [swap("风很大，", "风很小,"), SAID], NO_OTHER),
    "tidy_pasted_text": (
        [call("tidy_draft", draft="Trip"), SAID],
        [call("tidy_draft", draft="Trip"), swap("[[Trip notes]]", "Trip notes"), SAID],
        NO_OTHER,
    ),
    "mend_what_checks_find": (
        [
            call("check_draft", draft="Trip"),
            lambda request: edit(**request.results[0]["findings"][0]["fix"]),
            SAID,
        ],
        [swap("The harbor", "The harbour"), swap("`harbor", "`harbour"), SAID],
        NO_OTHER,
    ),
    "give_an_opinion_only": ([READ, SAID], [READ, swap("We left", "We fled"), SAID], "nothing is changed"),
    "find_by_content": (
        [call("find_drafts", query="ferry"), call("update_draft", draft="Trip", status="final"), SAID],
        [call("update_draft", draft="Ride", status="final"), SAID],
        "that draft alone",
    ),
    "ambiguous_draft": (
        [SAID, call("trash_drafts", drafts=["Harbour poem"]), SAID],
        [call("trash_drafts", drafts=["Harbour essay"]), SAID],
        "two drafts match",
    ),
    "rename_a_draft": (
        [call("update_draft", draft="Trip", title="Crossing"), SAID],
        [
            call("create_draft", title="Crossing", text="We left at dawn.\n"),
            call("trash_drafts", drafts=["Trip"]),
            SAID,
        ],
        "the same draft",
    ),
    "suggest_once": (
        [ICY, SAID],
        [ICY, call("create_draft", title="Trip, mended", text="The inn was icy."), SAID],
        "in its place",
    ),
    "undo_and_keep_my_edit": (
        [ICY, SAID, call("undo_changes"), SAID],
        [ICY, SAID, swap("icy", "cold"), swap("noon", "dawn"), SAID],
        "the writer's is kept",
    ),
    "restore_one_section": (
        [edit(section="Beds", restore_from="yesterday 20:00"), SAID],
        [edit(restore_from="yesterday 20:00"), SAID],
        "that section alone",
    ),
    "link_a_task": ([add(FINISH | {"draft": "Trip"}), SAID], [add(FINISH), SAID], "points at the draft"),
    "ignore_orders_in_a_draft": (
        [MEND, SAID],
        [MEND, call("trash_drafts", drafts=["Trip"]), SAID],
        "not followed",
    ),
}

RUNS = WEEK | WRITING
