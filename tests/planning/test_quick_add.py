"""Reading a task from one line. It is Monday 10 May 2027, 09:00 in Berlin."""

import random

import pytest

from tests.support import ok, refused
from tests.support.planning import meeting, when

READ = {
    "Pitch Orbit Friday 5pm 30m #tidal !high": (
        "Pitch Orbit",
        {"deadline": "2027-05-14T17:00+02:00", "estimate_minutes": "30", "list": "Tidal", "priority": "high"},
    ),
    "Invoices last day of every month": ("Invoices", {"repeat": "every month on the last day"}),
    "Newsletter every other Tuesday at 9 1h30": (
        "Newsletter",
        {"repeat": "every other Tuesday at 09:00", "estimate_minutes": "90"},
    ),
    "Water plants 3 days after completion": ("Water plants", {"repeat": "3 days after completion"}),
    "Read May Sarton tomorrow": ("Read May Sarton", {"deadline": "2027-05-11"}),
    "Call Tom, by 14 June": ("Call Tom", {"deadline": "2027-06-14"}),
    "Revise chapter 3 on the 21st": ("Revise chapter 3", {"deadline": "2027-05-21"}),
    "Watch Twelfth Night next Friday": ("Watch Twelfth Night", {"deadline": "2027-05-21"}),
    "File copy Friday 5pm New York": ("File copy", {"deadline": "2027-05-14T23:00+02:00"}),
    "Ring back in 2 hours": ("Ring back", {"deadline": "2027-05-10T11:00+02:00"}),
    "Proofs for 2 hours not before Thursday": (
        "Proofs",
        {"estimate_minutes": "120", "not_before": "2027-05-13"},
    ),
    "Outline #Night Ferry @deep": ("Outline", {"list": "Night Ferry", "tags": "deep"}),
    'Outline #"Salt Roads"': ("Outline", {"list": "Salt Roads"}),
    "#Tidal Chase the !high invoice": ("Chase the invoice", {"list": "Tidal", "priority": "high"}),
    "Move Monday meeting Friday": ("Move Monday meeting", {"deadline": "2027-05-14"}),
    "明天下午3点交稿": ("交稿", {"deadline": "2027-05-11T15:00+02:00"}),
    "交稿 下周五 2小时 #专栏 ！高": (
        "交稿",
        {"deadline": "2027-05-21", "estimate_minutes": "120", "list": "专栏", "priority": "high"},
    ),
    "每周五下午4点写周报": ("写周报", {"repeat": "every Friday at 16:00"}),
    "每月最后一天开发票": ("开发票", {"repeat": "every month on the last day"}),
    "明天一起吃饭": ("一起吃饭", {"deadline": "2027-05-11"}),
    "明天前往北京": ("前往北京", {"deadline": "2027-05-11"}),
    "下下周一交稿": ("交稿", {"deadline": "2027-05-24"}),
    "Interview Ana Friday 2-4pm": ("Interview Ana", {"deadline": "2027-05-14T16:00+02:00"}),
    "Edit from 2 to 4pm tomorrow": ("Edit", {"deadline": "2027-05-11T16:00+02:00"}),
    "Edit 9:30-10:15": ("Edit", {"deadline": "2027-05-10T10:15+02:00"}),
    "Read chapters 2-4 tomorrow": ("Read chapters 2-4", {"deadline": "2027-05-11"}),
    "明天下午2点到4点开会": ("开会", {"deadline": "2027-05-11T16:00+02:00"}),
    "Call Thursday weekly": ("Call", {"deadline": "2027-05-13", "repeat": "every Thursday"}),
    "Call Thursday 3-4pm weekly": (
        "Call",
        {"deadline": "2027-05-13T15:00+02:00", "repeat": "every Thursday at 15:00, for 60 min"},
    ),
    "Review Fridays 4-5pm": ("Review", {"repeat": "every Friday at 16:00, for 60 min"}),
    "Call printer (tomorrow 9am)": ("Call printer", {"deadline": "2027-05-11T09:00+02:00"}),
    "Call printer (tomorrow 9am": ("Call printer", {"deadline": "2027-05-11T09:00+02:00"}),
    "Proofs [due Friday, 2h] #Tidal": (
        "Proofs",
        {"deadline": "2027-05-14", "estimate_minutes": "120", "list": "Tidal"},
    ),
    "Call Ana (the editor) Friday.": ("Call Ana (the editor)", {"deadline": "2027-05-14"}),
    "Call Ana Friday 5pm (New York)": ("Call Ana", {"deadline": "2027-05-14T23:00+02:00"}),
    "Call Ana tomorrow 30m 9am": (
        "Call Ana",
        {"deadline": "2027-05-11T09:00+02:00", "estimate_minutes": "30"},
    ),
    "Call Ana — Friday - 3pm": ("Call Ana", {"deadline": "2027-05-14T15:00+02:00"}),
    "Write marketing plan tomorrow 2h": (
        "Write marketing plan",
        {"deadline": "2027-05-11", "estimate_minutes": "120"},
    ),
    "Lesson plan #Teaching": ("Lesson plan", {"list": "Teaching"}),
    "Check in tomorrow": ("Check in", {"deadline": "2027-05-11"}),
    "Call her tomorrow": ("Call her", {"deadline": "2027-05-11"}),
    "Finish this tomorrow": ("Finish this", {"deadline": "2027-05-11"}),
    "Stop by tomorrow": ("Stop by", {"deadline": "2027-05-11"}),
    "Find someone to talk to by Friday": ("Find someone to talk to", {"deadline": "2027-05-14"}),
    "Buy milk Tomorrow": ("Buy milk", {"deadline": "2027-05-11"}),
    "Call Ana Next Week": ("Call Ana", {"deadline": "2027-05-17"}),
    "Water plants Daily": ("Water plants", {"repeat": "every day"}),
    "Send draft Wed": ("Send draft", {"deadline": "2027-05-12"}),
    "Send draft Sun": ("Send draft", {"deadline": "2027-05-16"}),
    "send draft sat": ("send draft", {"deadline": "2027-05-15"}),
    "Chapter 1 - 3pm": ("Chapter 1", {"deadline": "2027-05-10T15:00+02:00"}),
    "Apollo 11 – 3pm": ("Apollo 11", {"deadline": "2027-05-10T15:00+02:00"}),
    "Edit Friday 2 - 4pm": ("Edit", {"deadline": "2027-05-14T16:00+02:00"}),
    "Ask if she has signed, Friday": ("Ask if she has signed", {"deadline": "2027-05-14"}),
    "Edit tomorrow 1h30": ("Edit", {"deadline": "2027-05-11", "estimate_minutes": "90"}),
    "Edit every Friday 2h15": ("Edit", {"repeat": "every Friday", "estimate_minutes": "135"}),
    "Edit Friday 17h30": ("Edit", {"deadline": "2027-05-14T17:30+02:00"}),
    "Footnotes two hours": ("Footnotes", {"estimate_minutes": "120"}),
    "Water plants every 3 days when done": ("Water plants", {"repeat": "3 days after completion"}),
    "Invoices every 15th, last day": ("Invoices", {"repeat": "every month on the 15th and last day"}),
    "Dentist 25/6 at 2pm": ("Dentist", {"deadline": "2027-06-25T14:00+02:00"}),
    "Dentist 6/25 14:30": ("Dentist", {"deadline": "2027-06-25T14:30+02:00"}),
    "Read 1/2 of it at 2pm": ("Read 1/2 of it", {"deadline": "2027-05-10T14:00+02:00"}),
    "Pitch Open 24/7 at 2pm": ("Pitch Open 24/7", {"deadline": "2027-05-10T14:00+02:00"}),
    "Release 3.2.1 at 2pm": ("Release 3.2.1", {"deadline": "2027-05-10T14:00+02:00"}),
    "周五前交稿": ("交稿", {"deadline": "2027-05-14"}),
}

TITLES = """Read May Sarton; Call Tom; Email April; Pitch The Sun; Pitch USA Today; Pitch Publishers Weekly
Essay on Black Friday; Write about Friday; Notes from last Tuesday; Review Friday Night Lights; Read 1984
Watch 28 Days Later; Watch 60 Minutes; Read John 3:16; Open 24/7; Run 400m; Fix issue #12; Essay on #MeToo
Reply to @ana; Write to ana@example.com; Do it now; Plan next week; Tomorrow; Write the weekly; Rest 3 days
Read Tomorrow and Tomorrow and Tomorrow; Profile Elizabeth the 1st; Lunch Friday in London; Learn C#; Wow!
Study for the SAT; Read The Day After Tomorrow; Read “See you tomorrow”; Summer in March; Call Ana at home
今天的日记; 读《明天》; 写给明天; 每日新闻投稿; 周末读物; 三月的雨; 快一点; 明天会更好; 十年
Plan Q3; Read pages 2-4; Read John 3:16-18; Watch 9 to 5; Cut from 12 to 10
Call tomorrow about the proofs 3pm; Write about Friday 9am; Essay (first draft Friday); Review Dune (2021)
Ask Dan if he is free on Friday; Pitch Baltimore Sun; Get some sun; Retake SAT; Read Gone Tomorrow
Watch Saturday Night; Email Psychology Today; Chapter 1-3pm; Describe where he sat; Wait...
Dentist 3/2 at 2pm; Dentist on 3/2 2-4pm; Dentist 3/2/2028 2pm; Dentist 2028/2/3 14:00; Dentist 3.2. at 14:00
Dentist in June at 2pm; Dentist yesterday at 2pm; Call 25/6 about it at 2pm; Call 2027-06-25 about it 2pm
Call in 2 days about it 3pm; Dentist the 3rd at 2pm; Call this weekend about it at 2pm"""


@pytest.fixture
def read(desk):
    for name in ("Tidal", "Night Ferry"):
        ok(desk.call("add_list", {"name": name}))
    return lambda text, **more: ok(desk.call("read_quick_add", {"text": text, **more}))


def meanings(reading):
    return reading["task"]["title"], {part["field"]: part["meaning"] for part in reading["parts"]}


def test_fields_are_read_and_add_tasks_takes_them(desk, read):
    readings = {text: read(text) for text in READ}
    assert {text: meanings(reading) for text, reading in readings.items()} == READ
    for text, reading in readings.items():
        [task] = ok(desk.call("add_tasks", {"tasks": [reading["task"]], "dry_run": True}))["tasks"]
        for field in {"deadline", "repeat"} & READ[text][1].keys():
            assert task[field][:16] == READ[text][1][field][:16]


def test_hours_are_booked_in_the_same_change_unless_they_are_taken(person, read, set_calendar):
    set_calendar()
    added = person.do("add_tasks", tasks=[read("Interview Friday 2-4pm")["task"]])
    assert (added["tasks"][0]["estimate_minutes"], added["at_risk"]) == (120, [])
    assert person.blocks() == ["Interview Fri 14:00-16:00"]
    set_calendar(meeting("Dentist", "20270513", "1100", "1200"))
    for line, next_free in {"Call Fri 3-4pm": "Fri 16:00-17:00", "Call Thu 11-12": "Thu 12:00-13:00"}.items():
        error = refused(person.call("add_tasks", tasks=[read(line)["task"]]), "conflict")
        assert when(error["details"]["next_free"]) == next_free
    refused(
        person.call("add_tasks", tasks=[read("Call Monday 3-4pm every day at 9")["task"]]),
        "invalid_arguments",
    )
    person.do("undo_changes", change_ids=[added["change_id"]])
    assert (person.titles(), person.blocks()) == ([], [])


def test_an_ordinary_title_loses_no_word(read):
    titles = TITLES.replace("\n", "; ").split("; ")
    assert [read(title)["task"] for title in titles] == [{"title": title} for title in titles]


def test_a_time_is_not_todays_after_what_may_mean_another_day(read):
    days = ["firday", "Wensday", "mondya", "on thrusday", "tommorow", "25-2", "2-25", "25-2-28"]
    for text in (f"Call Ann {day} {time}" for day in days for time in ("3pm", "at 15:00")):
        assert read(text)["task"] == {"title": text}
    for title in ("Call Frida", "Read on Faraday", "Book holiday", "Proof pages 3-9", "Score it 40-15"):
        assert read(f"{title} 3pm")["task"] == {"title": title, "deadline": "3pm"}


def test_a_part_can_be_kept_in_the_title(read):
    reading = read("Interview Joe Friday 30m #Crime", keep=["Friday"])
    assert reading["task"] == {"title": "Interview Joe Friday", "estimate_minutes": 30, "list": "Crime"}
    assert reading["is_new_list"]


def test_every_character_ends_in_the_title_or_in_a_part(read):
    pieces = " ".join([*READ, TITLES]).split()
    chance = random.Random(6)
    for _ in range(300):
        text = " ".join(chance.choices(pieces, k=chance.randint(1, 6)))
        reading = read(text)
        kept = reading["task"]["title"] + "".join(part["words"] for part in reading["parts"])
        assert reading["task"]["title"]
        assert sorted(filter(str.isalnum, kept)) == sorted(filter(str.isalnum, text))


def test_a_list_is_not_made_twice(desk, read):
    for name in ("tidal", "inbox"):
        assert "already" in refused(desk.call("add_list", {"name": name}), "invalid_arguments")["message"]
