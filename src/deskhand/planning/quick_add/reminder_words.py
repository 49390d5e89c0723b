"""Finding "remind me at 3" and its relatives in a line."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from deskhand.dates.chinese import in_english
from deskhand.dates.vocabulary import plain
from deskhand.planning.quick_add.phrases import Phrase, PhraseReader
from deskhand.settings.values import MAX_REMIND_MINUTES
from deskhand.text.lengths import minutes_in

MINUTES_IN_A_DAY = 24 * 60
_UNTITLED, _UNTITLED_IN_CHINESE = "Reminder", "提醒"
_MAX_TIME_LENGTH = 60
_GAP = " ,，;；:：-–—"
_ASKS = (
    r"(?i)(?:\b(?:please|can you) )?\b(?:remind me|set a reminder(?: for(?= \w))?)\b"
    r"|(?<=[,;(] )remind(?:er)?\b|(?<=\()remind(?:er)?\b"
    r"|(?:请|請|记得|記得)?提醒(?:一下我|我一下|我(?![们們])|$)"
)
_LEADS_TO_THE_TASK = r"(?i)[ ,，]*(?:(?:to|about|that|of) |[:：] ?|的[时時]候)"
# "Ask Ann to remind me", "Songs that remind me".
_IS_SOMEONE_ELSES = (
    r"(?i)\b(?:to|that|which|who|they|you|will|would|should|can|could|not|and|always)$"
    r"|n['’]t$|[让讓叫请請].{1,4}$"
)
_BEFORE = r"(.+?) (?:before(?:hand)?|early|earlier|ahead|in advance)|提前(.+)"
_BEFORE_AT = r"(.+? before) (at .+)|the (morning|afternoon|evening|night) before"
# With one of these next, only part of the time has been read.
_TIME_GOES_ON = r"(?i)(?:(?:and |or |at )?\d+(?::\d\d)? ?(?:[ap]m )?to|and at|hours|minutes|mins)\b"
_NUMBERS = {"half an hour": "30m", "an?|one|the": "1", "two": "2", "three": "3", "five": "5", "ten": "10"}


class Request(NamedTuple):
    words: str
    rest: str
    """The line without them."""
    when: Phrase | None = None
    """A time, a day or a repeat."""
    minutes_before: int | None = None
    """With `when` too, these are whole days, and that is the time of day."""
    is_a_statement: bool = False
    """Whether the rest is what they are to be told, so that its dates are not the reminder's."""


def may_ask_for_a_reminder(text: str) -> bool:
    return bool(re.search(_ASKS, " ".join(text.split())))


def find_request(text: str, reader: PhraseReader) -> Request | None:
    text = " ".join(text.split())
    requests = (_request(text, found, reader) for found in re.finditer(_ASKS, text))
    return next(filter(None, requests), None)


def _request(text: str, asks: re.Match[str], reader: PhraseReader) -> Request | None:
    start, end = asks.span()
    is_chinese = not asks[0].isascii()
    if re.search(_IS_SOMEONE_ELSES, text[:start].rstrip()):
        return None
    said = None
    for stop in _word_ends(text, end):
        if said := _read(text[end:stop], reader):
            end = stop + (text[stop - 3 : stop + 1].lower() in ("a.m.", "p.m."))
            break
    else:
        # English puts a time before "remind me" only at the start of the line; elsewhere it is the deadline.
        for begin in range(max(0, start - _MAX_TIME_LENGTH), start) if is_chinese else [0]:
            is_set_off = not begin or text[begin - 1] in _GAP or text.startswith("提前", begin)
            if is_set_off and (said := _read(text[begin:start], reader)):
                start = begin
                break
    before = text[:start].rstrip(_GAP + "(（")
    if joins := not before and re.compile(_LEADS_TO_THE_TASK).match(text, end):
        end = joins.end()
    after = text[end:].lstrip(_GAP + ")）").rstrip(".!。?？")
    # With no time, it has to lead to the task, or end the line.
    if not (said or joins or (bool(before) != bool(after) and (is_chinese or before))):
        return None
    if not joins and re.match(_TIME_GOES_ON, after):
        return None
    if not (said or re.search("(?i)me$|我", asks[0]) or joins):
        return None
    if not before and after.partition(" ")[0].islower():
        after = after[0].upper() + after[1:]
    rest = f"{before} {after}".strip()
    if not before and (not after or after[0] in "#@!"):
        rest = f"{_UNTITLED_IN_CHINESE if is_chinese else _UNTITLED} {after}".strip()
    when, minutes = said or (None, None)
    is_a_statement = bool(when and joins and joins[0].lower().endswith("that "))
    return Request(text[start:end].strip(_GAP), rest, when, minutes, is_a_statement)


def _word_ends(text: str, start: int) -> Iterator[int]:
    """The furthest first. In Chinese a time ends in its unit, since a numeral may begin the next word."""
    ends = re.compile(
        r"[a-zA-Z0-9](?![a-zA-Z0-9'’/]|[:.]\d)|[天晚早上午点點时時半分钟鐘刻日号號后後]|[周週期][一二三四五六]"
    )
    found = [each.end() for each in ends.finditer(text, start) if each.end() <= start + _MAX_TIME_LENGTH]
    return reversed(found)


def _read(words: str, reader: PhraseReader) -> tuple[Phrase | None, int | None] | None:
    words = plain(words.strip(_GAP)).removeprefix("在")
    if found := re.fullmatch(_BEFORE_AT, words):
        _, minutes = _read(found[1] or "the day before", reader) or (None, None)
        hour = reader.moment("deadline", found[2] or _clock_time(found[3], reader))
        is_whole = hour and hour.is_bare_time and minutes and not minutes % MINUTES_IN_A_DAY
        return (hour, minutes) if is_whole else None
    if found := re.fullmatch(_BEFORE, words):
        minutes = _minutes(found[1] or found[2])
        return (None, minutes) if minutes is not None and minutes <= MAX_REMIND_MINUTES else None
    words = re.sub(r"^(?:(?:at )?(?:around|about) |by |@ ?)(?=\d)", "at ", words)
    words = re.sub(r"^(at .+?) ((?:every|each) .+|daily|on weekdays)$", r"\2 \1", words)
    # After "remind me", these can only be times, which they need not be in a title.
    if re.fullmatch(r"\d\d?(?::\d\d)?|noon|midnight", words):
        words = f"at {words}" if not words.isdigit() else ""
    when = words and (reader.time(words) or (not words.isascii() and reader.moment("deadline", words)))
    return (when, None) if when and when.field != "not_before" else None


def _clock_time(part_of_day: str, reader: PhraseReader) -> str:
    found = reader.moment("deadline", f"tomorrow {part_of_day}")
    assert found
    return f"at {datetime.fromisoformat(found.meaning):%H:%M}"


def _minutes(length: str) -> int | None:
    length = length if length.isascii() else in_english(length)
    for words, number in _NUMBERS.items():
        length = re.sub(rf"^(?:{words})\b", number, length)
    if found := re.fullmatch(r"(\d{1,3}) ?(?:(d|days?|天)|w|weeks?|个?周)", length):
        return int(found[1]) * MINUTES_IN_A_DAY * (1 if found[2] else 7)
    return minutes_in(length)
