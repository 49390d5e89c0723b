import csv
import io
import random
import zipfile
from base64 import b64encode
from functools import partial

import pytest

from tests.support import ok, refused

HEADER = (
    "TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,RESPONSIBLE,DATE,TIMEZONE,DURATION,DURATION_UNIT,DEADLINE\n"
)
PROJECT = f"""{HEADER}meta,view_style=list,,,,,,,,,
,,,,,,,,,,
task,Write feature @paid @深,"Two lines,
with a comma",1,1,,2027-05-12,Europe/Berlin,90,minute,2027-05-14
note,Ask for photos,,,,,2027-05-01T10:00:00.000000Z,,,,
task,Mail ann@example.org [about @this](https://example.org),,4,2,,3 May,Europe/Berlin,,None,
section,Admin,,,,,,,,,
task,Call New York,,3,1,,every tuesday at 2pm,America/New_York,,,
reminder,,,,,,,,,,
task,Steuern,,4,1,Ann (17),jeden Montag,Europe/Berlin,,,
"""


@pytest.fixture
def todoist(bring_in):
    return partial(bring_in, "todoist", "Tidal.csv")


def archive(files, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as packed:
        for name, content in files.items():
            packed.writestr(zipfile.ZipInfo(name), content, compression)  # With no date of today's.
    return data.getvalue()


def described(tasks):
    titles = {task["id"]: task["title"] for task in tasks}
    return [task | {"id": None, "parent": titles.get(task.get("parent"))} for task in tasks]


def test_a_project_comes_in_with_all_that_has_a_place(todoist, stored):
    result = ok(todoist(PROJECT))
    feature, mail, call, taxes = stored()
    assert result["new_lists"] == ["Tidal"]
    assert (feature["title"], feature["tags"], feature["priority"]) == (
        "Write feature",
        ["paid", "深"],
        "high",
    )
    assert (feature["not_before"], feature["deadline"]) == ("2027-05-12", "2027-05-14")
    assert feature["notes"] == "Two lines,\nwith a comma\n\nAsk for photos"
    assert feature["estimate_minutes"] == 90
    assert mail["title"] == "Mail ann@example.org [about @this](https://example.org)"
    assert (mail["parent"], mail["list"], mail["deadline"]) == (feature["id"], "Tidal", "2027-05-03")
    assert call["repeat"] == "every Tuesday at 14:00 America/New_York"
    assert (call["deadline"], call["tags"]) == ("2027-05-11T20:00:00+02:00", ["Admin"])
    assert "jeden Montag" in taxes["notes"]
    assert [(each["where"], each["what"]) for each in result["left_out"]] == [
        ("Tidal.csv, line 9", "reminder"),
        ("Tidal.csv, line 11", "assignee"),
        ("Tidal.csv, line 11", "date"),
    ]


def test_priority_1_is_the_highest_and_0_is_reported(todoist):
    result = ok(todoist("TYPE,CONTENT,PRIORITY\ntask,A,1\ntask,B,4\ntask,C,0\ntask,D,\n"))
    assert [task.get("priority") for task in result["tasks"]] == ["high", None, None, None]
    assert [(each["task"], each["what"]) for each in result["left_out"]] == [("C", "priority")]
    assert "priority" in result["warnings"][0]


def test_columns_are_read_by_name(todoist):
    text = "\ufeffTYPE,CONTENT,DESCRIPTION,IS_COLLAPSED,PRIORITY,INDENT\nmeta,view_style=list,,,,\n,,,,,\n"
    result = ok(todoist(text + "task,Order ink,,,2,1\n"))
    assert [(task["title"], task["priority"]) for task in result["tasks"]] == [("Order ink", "medium")]
    assert result["left_out"] == []


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_file_saved_again_by_a_spreadsheet_imports_the_same(todoist, delimiter):
    header, *rows = csv.reader(io.StringIO(PROJECT))
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(
        [["My tasks, May"], [], ["", *(f" {name.title()}" for name in header), ""], [""] * 5]
        + [["", row[0].upper(), *row[1:3], row[3] and f"{row[3]}.0", *row[4:]] for row in rows]
    )
    clean, again = (ok(todoist(text, dry_run=True))["tasks"] for text in (PROJECT, saved.getvalue()))
    assert described(again) == described(clean)


@pytest.mark.parametrize(
    "dates",
    [
        ("03/05/2027", "14/05/2027"),
        ("5/3/27", "5/14/27"),
        ("03.05.27", "14.05.27"),
        ("3-May-27", "14-May-27"),
        ("46510", "46521.00"),
    ],
)
def test_dates_that_a_spreadsheet_rewrote_are_read_in_the_files_own_order(todoist, dates):
    (task,) = ok(todoist(f'TYPE,CONTENT,DURATION,DATE,DEADLINE\ntask,A,"1,200",{",".join(dates)}\n'))["tasks"]
    assert (task["not_before"], task["deadline"], task["estimate_minutes"]) == (
        "2027-05-03",
        "2027-05-14",
        1200,
    )


def test_dates_count_from_the_day_of_the_export(todoist):
    text = "TYPE,CONTENT,DATE\ntask,A,tomorrow 9.30am\ntask,B,5 Jan\ntask,C,03/04/2027\n"
    result = ok(todoist(text, exported_on="2026-12-20"))
    deadlines = [task.get("deadline") for task in result["tasks"]]
    assert deadlines == ["2026-12-21T09:30:00+01:00", "2027-01-05", None]
    assert "ambiguous" in result["left_out"][0]["why"]
    assert "as of 20 Dec 2026" in result["warnings"][0]


def test_each_kind_of_date_gives_its_next_deadline(todoist):
    deadlines = {
        "every day starting May 3": "2027-05-10",
        "every 2 weeks starting 4 Jan": "2027-05-10",
        "every 2 weeks starting 11 Jan": "2027-05-17",
        "every month starting 2026-01-31": "2027-05-31",
        "every! 3 days starting 1 March": "2027-05-10",
        "every day starting 1 June": "2027-06-01",
        "every day ending May 3": None,
        "Fridays 4-5pm": "2027-05-14T16:00:00+02:00",
        "46521.58333": "2027-05-14T14:00:00+02:00",
    }
    result = ok(todoist("TYPE,CONTENT,DATE\n" + "".join(f"task,{each},{each}\n" for each in deadlines)))
    assert {task["title"]: task.get("deadline") for task in result["tasks"]} == deadlines
    assert [each["task"] for each in result["left_out"]] == ["every day ending May 3"]


def test_a_second_import_adds_only_what_is_new(desk, todoist, stored):
    text = "TYPE,CONTENT,INDENT\ntask,Chapter,1\ntask,Proof,2\ntask,Proof,2\n"
    chapter, proof, _ = ok(todoist(text))["tasks"]
    ok(desk.call("update_tasks", {"tasks": [{"id": chapter["id"], "title": "Renamed"}]}))
    ok(desk.call("complete_tasks", {"ids": [proof["id"]]}))
    again = ok(todoist(text))
    assert (again["tasks"], again["already_there"], "change_id" in again) == ([], 3, False)
    (new,) = ok(todoist(text + "task,Index,2\n"))["tasks"]
    assert (new["title"], new["parent"]) == ("Index", chapter["id"])
    assert len(stored()) == 3


def test_a_large_import_is_one_change_that_can_be_undone_and_made_again(desk, todoist, stored):
    text = "TYPE,CONTENT\n" + "".join(f"task,Page {number}\n" for number in range(501))
    assert len(ok(todoist(text))["tasks"]) == 501
    ok(desk.call("undo_changes"))
    assert stored() == []
    again = ok(todoist(text, dry_run=True))
    assert (len(again["tasks"]), again["new_lists"]) == (501, ["Tidal"])


def test_redo_after_a_fresh_import_makes_no_duplicates(desk, todoist, stored):
    text = "TYPE,CONTENT\ntask,Order ink\n"
    ok(todoist(text, list="Inbox"))
    undo = ok(desk.call("undo_changes"))["change_id"]
    ok(todoist(text, list="Inbox"))
    assert ok(desk.call("redo_changes", {"change_ids": [undo]}))["kept"]
    assert len(stored()) == 1


def test_a_backup_gives_a_list_for_each_project(bring_in, todoist):
    one = "TYPE,CONTENT\ntask,Invoice\n"
    files = {"Inbox [1].csv": one, "in/Tidal [6Xr2].csv": one, "稿件 [3].csv": one, "readme.txt": ""}
    result = ok(bring_in("todoist", "backup.zip", archive(files | {"__MACOSX/._Tidal.csv": b"\xff"})))
    assert [task.get("list") for task in result["tasks"]] == [None, "Tidal", "稿件"]
    assert [each["where"] for each in result["left_out"]] == ["readme.txt"]
    assert ok(todoist(one))["already_there"] == 1


def test_a_title_past_the_limit_is_kept_whole_in_the_notes(todoist):
    (task,) = ok(todoist(f"TYPE,CONTENT\ntask,{'a' * 600}\n"))["tasks"]
    assert len(task["title"]) == 500
    assert "a" * 600 in task["notes"]


@pytest.mark.parametrize(
    ("content", "code", "said"),
    [
        ("", "invalid_arguments", "no header row"),
        ("Title,Due\nInk,today\n", "invalid_arguments", "TYPE and CONTENT"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "invalid_arguments", "is not text"),
        ('TYPE,CONTENT\ntask,Ink\ntask,"Cut off', "invalid_arguments", "line 3"),
        ("TYPE,CONTENT\ntask,Ink, paper\n", "invalid_arguments", "more cells"),
        (archive({"A.csv": PROJECT})[:-30], "invalid_arguments", "damaged"),
        ("TYPE,CONTENT\n" + "task,Ink\n" * 20_001, "too_large", "more than 20,000 tasks"),
        ("TYPE,CONTENT,DATE,DURATION\n" + "task,A,daily at 9,5\n" * 201, "too_large", "200 repeats"),
        (archive({"sheet.xml": ""}), "invalid_arguments", "no CSV"),
        (archive({"A.csv": bytes(20_000_001)}), "too_large", "unpacks to more than 20 MB"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_file_that_cannot_be_read_says_why_and_stores_nothing(todoist, stored, content, code, said):
    error = refused(todoist(content), code)
    assert said in error["message"]
    assert error["details"]["field"] == "file"
    assert stored() == []


def test_only_the_person_imports_and_only_from_a_file(desk, claude, tmp_path):
    arguments = {"source": "todoist", "file": str(tmp_path)}
    refused(claude("import_tasks", arguments), "unknown_tool")
    refused(desk.call("import_tasks", arguments), "not_found")


def test_the_command_previews_and_then_imports(cli, stored, tmp_path):
    path = tmp_path / "Tidal.csv"
    path.write_text(PROJECT, encoding="utf-8")
    preview = cli("import", "todoist", path, "--dry-run").ok().out
    assert all(text in preview for text in ("Write feature", "Fri 14 May 2027", "no reminders"))
    assert stored() == []
    assert "deskhand undo" in cli("import", "todoist", path).ok().out
    assert len(stored()) == 4


def test_a_damaged_file_is_imported_or_refused_and_never_crashes(todoist):
    chance = random.Random(5)
    pieces = [b"", b",", b'"', b"\n", b"\0", b"9" * 12, b"@", b" ", b"every ", b"task,", b"\xff", b"-"]
    outcomes = set()
    for _ in range(150):
        data = bytearray(chance.choice([PROJECT.encode(), PROJECT.encode(), archive({"A.csv": PROJECT})]))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data))
            data[at : at + chance.randint(0, 2)] = chance.choice(pieces)
        outcomes.add(todoist(bytes(data), dry_run=True).get("error", {}).get("code"))
    assert outcomes - {"too_large"} == {None, "invalid_arguments"}


def test_a_spreadsheets_unicode_text_is_read(todoist):
    result = ok(todoist("TYPE\tCONTENT\r\ntask\tCafé 专栏\r\n".encode("utf-16")))
    assert [task["title"] for task in result["tasks"]] == ["Café 专栏"]


def test_a_backup_that_was_packed_again_on_windows_names_its_lists_by_the_files(todoist):
    result = ok(todoist(archive({"Backup\\": "", "Backup\\Rivers.csv": "TYPE,CONTENT\ntask,Row\n"})))
    assert (result["new_lists"], result["left_out"]) == (["Rivers"], [])


def test_an_upload_takes_the_place_of_the_file_even_if_it_is_empty(desk, tmp_path):
    path = tmp_path / "Shop.csv"
    path.write_bytes(b"TYPE,CONTENT\ntask,On the disk\n")

    def upload(content):
        return desk.call("import_tasks", {"source": "todoist", "file": str(path), "content": content})

    assert "no header row" in refused(upload(""), "invalid_arguments")["message"]
    assert refused(upload("not Base64!"), "invalid_arguments")["details"]["field"] == "content"
    [task] = ok(upload(b64encode(b"TYPE,CONTENT\ntask,Uploaded\n").decode()))["tasks"]
    assert (task["title"], task["list"]) == ("Uploaded", "Shop")


@pytest.mark.parametrize(
    ("encoding", "named", "titles"),
    [
        ("cp1252", "Windows-1252", ["Café with José", "It’s the “harbour” piece – €200"]),
        ("gbk", "GB18030", ["修改第三章", "给编辑回信"]),
        ("cp1251", "Windows-1251", ["Написать главу"]),
        ("utf-8-sig", None, ["é"]),
        ("utf-8", None, ["C++ +AGE- ~{ and 😀"]),
        ("ascii", None, ["C++ +AGE- ~{"]),
    ],
)
def test_a_plain_csv_from_a_spreadsheet_is_read_and_a_guess_is_named(todoist, encoding, named, titles):
    text = "TYPE,CONTENT\r\n" + "".join(f"task,{title}\r\n" for title in titles)
    preview = ok(todoist(text.encode(encoding), dry_run=True))
    assert [task["title"] for task in preview["tasks"]] == titles
    said = f"Tidal.csv was read as {named}. If any letters look wrong, save it as UTF-8."
    assert preview.get("warnings") == (named and [said])


def test_one_chinese_title_among_english_is_read_rightly_or_refused(todoist):
    def read(title, encoding):
        text = f"TYPE,CONTENT,PRIORITY,AUTHOR\r\ntask,Call the editor,4,Ann\r\ntask,{title},4,Ann\r\n"
        result = todoist(text.encode(encoding), dry_run=True)
        return result["error"]["message"] if "error" in result else result["tasks"][1]["title"]

    for title, encoding in [
        ("周五前交专栏", "gbk"),
        ("給編輯回信", "big5"),
        ("通知", "utf-8"),
        ("5 °", "utf-8"),
    ]:
        assert read(title, encoding) == title
    for title in ("专栏", "船长", "通知"):  # These pass for Korean, for Japanese and for UTF-8.
        assert "too few letters beyond English" in read(title, "gbk")


HARBOUR = "TYPE,CONTENT,INDENT,DATE\ntask,Outline,1,2027-06-01\ntask,Tides,2,\ntask,Draft,1,2027-06-08\n"


@pytest.mark.parametrize("name", ["Harbour(1).csv", "Harbour - Copy.csv", "export-2.csv", "副本.csv"])
@pytest.mark.parametrize("into", [None, "Essays"])
def test_the_same_project_under_another_name_is_known_by_its_tasks(desk, bring_in, stored, name, into):
    first = ok(bring_in("todoist", "Harbour.csv", HARBOUR, list=into))["tasks"][0]
    ok(desk.call("update_tasks", {"tasks": [{"id": first["id"], "title": "Renamed"}]}))
    more = HARBOUR + "task,Index,1,\n"
    again = ok(bring_in("todoist", name, more, list=into))
    assert [(task["title"], task["list"]) for task in again["tasks"]] == [("Index", into or "Harbour")]
    assert (again["already_there"], again["new_lists"]) == (3, [])
    assert ok(bring_in("todoist", "Harbour.csv", more))["already_there"] == len(stored()) == 4


@pytest.mark.parametrize("name", ["Harbour (1).csv", "Harbour - Copy (2).csv", "Harbour copy 2.csv"])
def test_a_copy_s_name_is_enough_for_a_project_that_has_more_than_doubled(bring_in, name):
    ok(bring_in("todoist", "Harbour.csv", HARBOUR))
    again = ok(bring_in("todoist", name, HARBOUR + "".join(f"task,Part {n},1,\n" for n in range(7))))
    assert (again["already_there"], len(again["tasks"]), again["new_lists"]) == (3, 7, [])


def test_another_project_with_the_same_titles_comes_in(bring_in):
    ok(bring_in("todoist", "Harbour.csv", HARBOUR))
    other_dates = HARBOUR.replace("2027-06", "2027-09")
    assert len(ok(bring_in("todoist", "Ferry.csv", other_dates))["tasks"]) == 3
    assert "“Harbour”" in ok(bring_in("todoist", "Pier.csv", HARBOUR))["warnings"][0]
    assert len(ok(bring_in("todoist", "Pier.csv", HARBOUR, list="Pier"))["tasks"]) == 3
