"""What a calendar's text means."""

import json
from datetime import datetime

import pytest

from deskhand.calendars.events import calendar_warnings, events_between
from deskhand.calendars.tables import CALENDAR_STATES, OCCURRENCES
from tests.integrations.support import DENTIST, agenda, calendar, connect, event, starts, titles, warnings
from tests.support import corpus, ok, refused

WEEKLY = ("DTSTART;TZID=Europe/Berlin:20270315T100000", "DURATION:PT30M", "RRULE:FREQ=WEEKLY;COUNT=3")
EVENINGS = "DTSTART;TZID=America/New_York:20270301T190000 RRULE:FREQ=DAILY;COUNT=3"  # Midnight in UTC.
MARCH = ("2027-03-01", "2027-03-31")
JULY = ("2027-07-07", "2027-07-07")


def moment(text):
    return datetime.fromisoformat(text)


def zone(name, offset, *more):
    rule = ["DTSTART:16010101T000000", f"TZOFFSETFROM:{offset}", f"TZOFFSETTO:{offset}", *more]
    return "\r\n".join(
        ["BEGIN:VTIMEZONE", f"TZID:{name}", "BEGIN:STANDARD", *rule, "END:STANDARD", "END:VTIMEZONE"]
    )


def busy_time(desk, start, end):
    assert warnings(desk, start, end) == ""
    with desk.executor.store.transaction("local", writable=False) as tx:
        events = events_between(tx, moment(start), moment(end))
    merged = []
    for each in (each for each in events if each.busy):
        first, last = max(each.start, moment(start)), min(each.end, moment(end))
        if merged and first <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], last)
        else:
            merged.append([first, last])
    return [[f"{edge:%Y-%m-%dT%H:%M:%SZ}" for edge in interval] for interval in merged]


def test_real_calendars_give_their_known_busy_time(desk):
    expected = json.loads(corpus("ics/expected.json").read_text(encoding="utf-8"))
    found = {}
    for name, case in expected.items():
        ok(connect(desk, corpus(f"ics/{name}")))
        found[name] = busy_time(desk, case["from"], case["to"])
    assert len(found) >= 16
    assert found == {name: case["busy"] for name, case in expected.items()}


def test_exchange_rule_with_spaces_in_a_zone_of_its_own(desk):
    ok(connect(desk, corpus("ics/exchange_cdo_custom_zone.ics")))
    assert busy_time(desk, "2015-07-13T00:00:00Z", "2015-07-27T00:00:00Z") == [
        [f"2015-07-{day}T08:00:00Z", f"2015-07-{day}T08:30:00Z"] for day in (13, 14, 15, 16, 17, 20, 21, 22)
    ]


def test_a_deleted_occurrence_is_gone(desk, connect_events):
    connect_events(event("Call", *WEEKLY, "EXDATE:20270322T090000Z"))
    assert starts(desk, *MARCH) == ["2027-03-15 09:00", "2027-03-29 08:00"]


def test_a_moved_occurrence_shows_once(desk, connect_events):
    moved = ("RECURRENCE-ID;TZID=Europe/Berlin:20270322T100000", "DTSTART;TZID=Europe/Berlin:20270323T150000")
    connect_events(event("Call", *WEEKLY), event("Call", *moved, "DURATION:PT30M"))
    assert starts(desk, *MARCH) == ["2027-03-15 09:00", "2027-03-23 14:00", "2027-03-29 08:00"]


def test_a_rule_that_ends_on_a_plain_date_includes_it(desk, connect_events):
    connect_events(event("Call", *WEEKLY[:2], "RRULE:FREQ=WEEKLY;UNTIL=20270322"))
    assert starts(desk, *MARCH) == ["2027-03-15 09:00", "2027-03-22 09:00"]


@pytest.mark.parametrize(
    ("until", "count"), [("20270321T230000Z", 2), ("20270321T225959Z", 1), ("20270322", 2)]
)
def test_an_all_day_rule_may_end_at_the_local_midnight_of_its_last_day(desk, connect_events, until, count):
    connect_events(event("Away", "DTSTART;VALUE=DATE:20270315", f"RRULE:FREQ=WEEKLY;UNTIL={until}"))
    assert len(starts(desk, *MARCH)) == count


def test_a_cancelled_occurrence_needs_no_start(desk, connect_events):
    connect_events(
        event("Call", *WEEKLY), event("Call", "RECURRENCE-ID:20270322T090000Z", "STATUS:CANCELLED")
    )
    assert (starts(desk, *MARCH), warnings(desk, *MARCH)) == (["2027-03-15 09:00", "2027-03-29 08:00"], "")


def test_extra_dates_count(desk, connect_events):
    extra = ("RDATE;TZID=Europe/Berlin:20270317T100000", "RDATE;VALUE=PERIOD:20270318T120000Z/PT2H")
    connect_events(event("Call", *WEEKLY[:2], *extra))
    assert starts(desk, *MARCH) == ["2027-03-15 09:00", "2027-03-17 09:00", "2027-03-18 12:00"]


THE_SECOND = [
    ";VALUE=DATE:20270322",
    ":20270322",
    ";TZID=Europe/Berlin:20270322T000000",
    ":20270322T000000",
    ":20270322T000000Z",
    ":20270321T230000Z",
]


@pytest.mark.parametrize("named", THE_SECOND)
@pytest.mark.parametrize("start", [WEEKLY[0], "DTSTART;VALUE=DATE:20270315"])
def test_a_day_or_its_midnight_names_that_days_occurrence(desk, connect_events, start, named):
    series = (start, WEEKLY[2])
    connect_events(
        event("Deleted", *series, f"EXDATE{named}"),
        event("Cancelled", *series),
        event("Cancelled", f"RECURRENCE-ID{named}", "STATUS:CANCELLED"),
        event("Moved", *series),
        event("Moved", f"RECURRENCE-ID{named}", "DTSTART:20270323T140000Z"),
    )
    days = [each["start"][5:10] for each in agenda(desk, *MARCH)["events"]]
    assert (days, warnings(desk, *MARCH)) == (["03-15"] * 3 + ["03-23"] + ["03-29"] * 3, "")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (f"{WEEKLY[0]} RDATE;VALUE=DATE:20270317,20270330", "15 09:00, 17 09:00, 30 08:00"),
        (f"{WEEKLY[0]} {WEEKLY[2]} RDATE;VALUE=DATE:20270322", "15 09:00, 22 09:00, 29 08:00"),
        (f"{WEEKLY[0]} RDATE:20270317T000000Z", "15 09:00, 17 00:00"),
        (f"{WEEKLY[0]} RDATE:20270317T150000Z EXDATE;VALUE=DATE:20270317", "15 09:00"),
        (
            f"{WEEKLY[0]} {WEEKLY[2]} RDATE:20270322T000000Z EXDATE:20270322T000000Z",
            "15 09:00, 22 09:00, 29 08:00",
        ),
        (
            f"{WEEKLY[0]} RRULE:FREQ=HOURLY;INTERVAL=12;COUNT=4 EXDATE;VALUE=DATE:20270315",
            "16 09:00, 16 21:00",
        ),
        ("DTSTART;VALUE=DATE:20270315 RDATE:20270316T230000Z", "14 23:00, 16 23:00"),
        (f"DTSTART:20270315T100000 {WEEKLY[2]} EXDATE:20270322T090000Z", "15 09:00, 29 08:00"),
        (f"DTSTART:20270315T100000 {WEEKLY[2]} EXDATE:20270322T100000Z", "15 09:00, 29 08:00"),
        (f"{EVENINGS} EXDATE;VALUE=DATE:20270303", "02 00:00, 03 00:00"),
        (f"{EVENINGS} EXDATE:20270303T000000Z", "02 00:00, 04 00:00"),
    ],
)
def test_added_and_deleted_dates_keep_to_the_hours_of_the_series(desk, connect_events, lines, expected):
    connect_events(event("Call", *lines.split()))
    assert ", ".join(each[8:] for each in starts(desk, *MARCH)) == expected


def test_a_plain_date_is_a_day_in_the_calendars_own_zone(desk, connect_events):
    connect_events(
        "X-WR-TIMEZONE:America/New_York", event("Call", "DTSTART:20270302T010000Z", "RDATE:20270320")
    )
    assert starts(desk, *MARCH) == ["2027-03-02 01:00", "2027-03-21 00:00"]


def test_later_occurrences_move_from_the_hour_of_the_day_that_is_named(desk, connect_events):
    moved = ("RECURRENCE-ID;RANGE=THISANDFUTURE:20270322", "DTSTART;TZID=Europe/Berlin:20270322T110000")
    connect_events(event("Call", *WEEKLY), event("Call", *moved, WEEKLY[1]))
    assert starts(desk, *MARCH) == ["2027-03-15 09:00", "2027-03-22 10:00", "2027-03-29 09:00"]


@pytest.mark.parametrize(
    "name", ["W. Europe Standard Time", "/mozilla.org/20070129_1/Europe/Berlin", "europe/berlin"]
)
def test_other_names_for_a_zone_are_known(desk, connect_events, name):
    connect_events(event("Call", f"DTSTART;TZID={name}:20270707T130000", "DURATION:PT1H"))
    assert (starts(desk, *JULY), warnings(desk, *JULY)) == (["2027-07-07 11:00"], "")


def test_a_zone_means_what_its_own_calendar_says_and_warns_where_none_does(desk, connect_events):
    call = event("Call", "DTSTART;TZID=Eastern Standard Time 1:20270707T130000", "DURATION:PT1H")
    connect_events(zone("Eastern Standard Time 1", "-0400"), call, name="america")
    connect_events(call, zone("Eastern Standard Time 1", "+1000"), name="australia")
    assert (starts(desk, *JULY), warnings(desk, *JULY)) == (["2027-07-07 03:00", "2027-07-07 17:00"], "")
    connect_events(call, name="bare")
    assert "2027-07-07 11:00" in starts(desk, *JULY)
    assert "“bare”, “Call” is in the unknown time zone “Eastern Standard Time 1”" in warnings(desk, *JULY)


def test_a_zone_that_changes_every_second_is_unknown(desk, connect_events):
    connect_events(
        zone("Odd", "+0100", "RRULE:FREQ=SECONDLY"), event("Call", "DTSTART;TZID=Odd:20270707T130000")
    )
    assert "unknown time zone" in warnings(desk, *JULY)


def test_all_day_events_are_busy_as_marked_unless_the_calendar_says_otherwise(desk, connect_events, cli):
    day = "DTSTART;VALUE=DATE:20270511"
    connect_events(
        event("Birthday", day, "TRANSP:TRANSPARENT"), event("Book fair", day, "TRANSP:OPAQUE"), DENTIST
    )

    def busy():
        return {each["title"]: each["busy"] for each in agenda(desk)["events"]}

    assert busy() == {"Birthday": False, "Book fair": True, "Dentist": True}
    cli("connections", "work", "--all-day", "free").ok()
    assert busy() == {"Birthday": False, "Book fair": False, "Dentist": True}
    ok(desk.call("update_integration", {"name": "Work", "all_day": "busy"}))
    assert busy() == {"Birthday": True, "Book fair": True, "Dentist": True}


def test_floating_and_all_day_times_follow_the_desk_to_another_zone(desk, connect_events):
    connect_events(
        event("Run", "DTSTART:20270511T070000", "DTEND:20270511T080000"),
        event("Fair", "DTSTART;VALUE=DATE:20270512", "DTEND;VALUE=DATE:20270512"),
    )
    week = ("2027-05-10T00:00:00Z", "2027-05-17T00:00:00Z")
    assert busy_time(desk, *week) == [
        ["2027-05-11T05:00:00Z", "2027-05-11T06:00:00Z"],
        ["2027-05-11T22:00:00Z", "2027-05-12T22:00:00Z"],
    ]
    ok(desk.call("update_settings", {"timezone": "America/Denver"}))
    assert busy_time(desk, *week) == [
        ["2027-05-11T13:00:00Z", "2027-05-11T14:00:00Z"],
        ["2027-05-12T06:00:00Z", "2027-05-13T06:00:00Z"],
    ]


def test_a_skipped_time_moves_on_and_a_repeated_one_is_the_first(desk, connect_events):
    connect_events(
        event("Spring", "DTSTART;TZID=Europe/Berlin:20270328T023000", "DURATION:PT30M"),
        event("Autumn", "DTSTART;TZID=Europe/Berlin:20271031T023000", "DURATION:PT15M"),
    )
    assert busy_time(desk, "2027-03-28T00:00:00Z", "2027-03-29T00:00:00Z") == [
        ["2027-03-28T01:30:00Z", "2027-03-28T02:00:00Z"]
    ]
    assert starts(desk, "2027-10-31", "2027-10-31") == ["2027-10-31 00:30"]


def test_a_long_event_is_found_in_its_middle(desk, connect_events):
    connect_events(event("Sabbatical", "DTSTART:20200101T000000Z", "DTEND:20300101T000000Z"))
    assert titles(desk) == ["Sabbatical"]


def test_different_events_that_share_a_uid_both_count(desk, connect_events):
    connect_events(DENTIST, event("Other", "DTSTART:20270512T090000Z", "DURATION:PT1H", uid="Dentist"))
    assert titles(desk) == ["Dentist", "Other"]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["DTEND:20270511T100000Z"], "it has no start"),
        (["DTSTART:tomorrow"], "its DTSTART cannot be read"),
        (["DTSTART:20270231T090000Z"], "its DTSTART cannot be read"),
        (["DTSTART:20270511T090000Z", "DTEND:20270511T080000Z"], "it ends before it starts"),
        (["DTSTART:20270511T090000Z", "DURATION:long"], "its DURATION cannot be read"),
        (["DTSTART:20270511T090000Z", "RRULE:FREQ=SOMETIMES"], "its repeat rule cannot be read"),
        (["DTSTART:20270511T090000Z", "RRULE:FREQ=MONTHLY;BYDAY=60MO"], "rule"),
        (["DTSTART:20270511T090000Z", "RRULE:FREQ=SECONDLY"], "the limit is once a minute"),
        (["DTSTART:20270511T090000Z", "RRULE:FREQ=MINUTELY"], "the limit of 10,000 times a year"),
        (["DTSTART:20270511T090000Z", "RRULE:FREQ=DAILY;INTERVAL=0"], "has no interval"),
        (["DTSTART:20270511T090000Z", "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"], "does not come"),
        (["DTSTART:20270511T090000Z", "RRULE:FREQ=DAILY;INTERVAL=7;BYDAY=MO"], "does not come"),
        (["DTSTART:20270511T090000Z", "RRULE:FREQ=HOURLY;BYSETPOS=2"], "picks dates by the hour"),
    ],
)
def test_a_broken_event_is_reported_and_the_rest_count(desk, connect_events, lines, reason):
    result = connect_events(event("Bad", *lines), DENTIST)
    assert "“Bad” was skipped" in " ".join(result["warnings"])
    assert titles(desk) == ["Dentist"]
    assert reason in warnings(desk)


def test_an_old_broken_event_does_not_warn_of_this_week(desk, connect_events):
    connect_events(event("Bad", "DTSTART:20090511T090000Z", "DTEND:20090511T080000Z"))
    assert warnings(desk) == ""
    assert "“Bad”" in warnings(desk, "2009-05-11", "2009-05-11")


def test_too_many_events_meet_a_limit_and_single_ones_come_first(desk, connect_events, monkeypatch):
    monkeypatch.setattr("deskhand.calendars.expansion.MAX_EVENTS_A_YEAR", 5)
    series = (event(f"Series {n}", "DTSTART:20270101T090000Z", "RRULE:FREQ=MONTHLY") for n in range(3))
    connect_events(*series, DENTIST)
    assert titles(desk) == ["Dentist"]
    assert "the limit of 5 a year" in warnings(desk)


def test_a_distant_year_is_worked_out_when_asked_for_and_warned_of_until_then(desk, connect_events):
    connect_events(event("Review", "DTSTART:19800511T090000Z", "DURATION:PT1H", "RRULE:FREQ=YEARLY"))
    with desk.executor.store.transaction("local", writable=False) as tx:
        (warning,) = calendar_warnings(tx, moment("2090-05-11T00:00Z"), moment("2090-05-12T00:00Z"))
    assert "has not been read for 2090" in warning
    for day in ("2090-05-11", "1985-05-11"):
        assert (titles(desk, day, day), warnings(desk, day, day)) == (["Review"], "")


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\r\n", b"\n"),
        lambda data: data.replace(b"\r\n", b"\r\r\n"),
        lambda data: data.replace(b"\r\n", b" \r\n\r\n"),
        lambda data: data.replace(b"\xc3\xa9", b"\xc3\r\n \xa9"),
        lambda data: data.replace(b"DTSTART", b"dtstart").replace(b"BEGIN:VEVENT", b"begin:vevent"),
        lambda data: b"\xef\xbb\xbf" + calendar().encode() + b"\xef\xbb\xbf" + data,
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(desk, tmp_path, resave):
    alarm = ("BEGIN:VALARM", "SUMMARY:Ring", "DURATION:PT5M", "END:VALARM")
    text = calendar(event("Café\\, then work", *alarm, "DTSTART:20270511T090000Z", "DURATION:PT1H"))
    (tmp_path / "a.ics").write_bytes(resave(text.encode()))
    ok(connect(desk, tmp_path / "a.ics"))
    (found,) = agenda(desk)["events"]
    assert (found["title"], found["end"]) == ("Café, then work", "2027-05-11T12:00:00+02:00")


def test_utf_16_is_refused_by_name(desk, tmp_path):
    (tmp_path / "a.ics").write_text(calendar(DENTIST), encoding="utf-16")
    assert "UTF-8" in refused(connect(desk, tmp_path / "a.ics"), "invalid_arguments")["message"]


@pytest.mark.parametrize(
    ("name", "in_utc"),
    [
        ('"(UTC-05:00) Eastern Time (US & Canada)"', "17:00"),
        ('"(GMT-08.00) Pacific Time (US & Canada); Tijuana"', "20:00"),
        ('"(UTC+00:00) Dublin, Edinburgh, Lisbon, London"', "12:00"),
        ('"(UTC+10:00) Canberra, Melbourne, Sydney"', "03:00"),
        ('"(UTC-07:00) Arizona"', "20:00"),
        ('"(UTC) Coordinated Universal Time"', "13:00"),
        ("GMT-0500", "18:00"),
        ('"UTC+05:30"', "07:30"),
        ("Pacific Daylight Time", "20:00"),
        ("America/New York", "17:00"),
        ("US-Eastern", "17:00"),
        ('"tzone://Microsoft/Utc"', "13:00"),
    ],
)
def test_a_zone_that_is_only_described_is_known(desk, connect_events, name, in_utc):
    connect_events(event("Call", f"DTSTART;TZID={name}:20270707T130000", "DURATION:PT1H"))
    assert (starts(desk, *JULY), warnings(desk, *JULY)) == ([f"2027-07-07 {in_utc}"], "")


def test_an_unknown_place_is_read_at_its_offset_with_a_warning(desk, connect_events):
    connect_events(event("Call", 'DTSTART;TZID="(UTC-03:00) Atlantis":20270707T130000'))
    assert starts(desk, *JULY) == ["2027-07-07 16:00"]
    assert "may be an hour off" in warnings(desk, *JULY)


def invitation(title, guest, *more):
    return event(title, "DTSTART:20270511T090000Z", "DURATION:PT1H", f"ATTENDEE;{guest}", *more)


def busy(desk):
    return [(each["title"], each["busy"]) for each in agenda(desk)["events"]]


@pytest.mark.parametrize("name", ["ann@example.com", "Ann Lee (ann@example.com)", "Work - ann@example.com"])
def test_an_event_that_the_owner_declined_is_free_and_no_guest_is_stored(desk, connect_events, name):
    connect_events(
        invitation("A", 'CN="Lee: Ann";PARTSTAT=DECLINED:MAILTO:Ann@example.com', "TRANSP:OPAQUE"),
        invitation("B", "PARTSTAT=DECLINED:mailto:joann@example.com"),
        invitation("C", "PARTSTAT=TENTATIVE:mailto:ann@example.com"),
        invitation("D", "EMAIL=ann@example.com;PARTSTAT=DECLINED:/123/principal/"),
        f"X-WR-CALNAME:{name}",
    )
    assert busy(desk) == [("A", False), ("B", True), ("C", True), ("D", False)]
    assert not any(b"example.com" in file.read_bytes() for file in desk.path.glob("*.*"))


def test_one_declined_occurrence_frees_only_its_own_time(desk, connect_events):
    connect_events(
        "X-WR-CALNAME:Ann Lee",
        invitation("A", "CN=Ann Lee;PARTSTAT=ACCEPTED:mailto:a@example.com", "RRULE:FREQ=DAILY;COUNT=2"),
        invitation(
            "A", "CN=Ann Lee;PARTSTAT=DECLINED:mailto:a@example.com", "RECURRENCE-ID:20270511T090000Z"
        ),
    )
    assert busy(desk) == [("A", False), ("A", True)]


@pytest.mark.parametrize(
    ("path", "login"),
    [
        ("/ical/ann%40example.com/basic.ics", {}),
        ("/a.ics", {"username": "ann@example.com", "secret": "word"}),
    ],
)
def test_the_account_says_who_the_owner_is(desk, server, system_keyring, path, login):
    server.serve(calendar(invitation("A", "PARTSTAT=DECLINED:mailto:ann@example.com")))
    ok(connect(desk, server.origin + path, **login))
    assert busy(desk) == [("A", False)]


def test_a_calendar_that_an_earlier_release_read_is_read_anew(desk, connect_events, clock):
    connect_events("X-WR-CALNAME:a@example.com", invitation("A", "PARTSTAT=DECLINED:mailto:a@example.com"))
    with desk.executor.session("local", "test").write() as tx:
        [state], [row] = tx.find(CALENDAR_STATES), tx.find(OCCURRENCES)
        tx.update(CALENDAR_STATES, state.id, version=state.file_stamp)
        tx.delete(OCCURRENCES, row.id)
    clock.advance(minutes=5)
    assert busy(desk) == [("A", False)]


def test_free_time_follows_the_events_and_the_settings(desk, connect_events, tmp_path):
    def free_minutes():
        return agenda(desk, "2027-05-11", "2027-05-11")["free_minutes"]

    trip = event("Trip", "DTSTART;VALUE=DATE:20270511", "TRANSP:TRANSPARENT")
    ok(desk.call("update_settings", {"timezone": "UTC"}))
    assert free_minutes() == 480
    connect_events(DENTIST, trip)
    assert free_minutes() == 420
    (tmp_path / "work.ics").write_bytes(calendar(DENTIST.replace("T1000", "T1100"), trip).encode())
    assert free_minutes() == 360
    ok(desk.call("update_settings", {"working_hours": "daily 0-24"}))
    assert free_minutes() == 1320
    ok(desk.call("update_settings", {"timezone": "Pacific/Honolulu"}))
    assert free_minutes() == 1380
    ok(desk.call("update_integration", {"name": "work", "all_day": "busy"}))
    assert free_minutes() == 0
