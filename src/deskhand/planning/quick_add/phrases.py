"""Whether some words are one field of a task.

The desk's readers of dates and repeats accept much that is also ordinary language: "Tom", "May", "the Sun",
"24/7". So words reach them only if they begin as a date or a repeat plainly does.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from deskhand.dates.phrases import read_stretch
from deskhand.dates.vocabulary import MONTH, ORDINAL, WEEKDAY, plain
from deskhand.planning.days import MINUTE, day_of, start_of
from deskhand.planning.repeats import read_repeat
from deskhand.planning.repeats.from_words import AFTER_COMPLETION
from deskhand.planning.tasks.lists import MAX_NAME_LENGTH
from deskhand.text.folding import name_key
from deskhand.text.lengths import minutes_in
from deskhand.toolkit import Refusal

FieldName = Literal[
    "list", "deadline", "not_before", "estimate_minutes", "remind_minutes", "priority", "tags", "repeat"
]

_PRIORITIES = {
    **dict.fromkeys(["high", "h", "1", "高"], "high"),
    **dict.fromkeys(["medium", "med", "m", "2", "中"], "medium"),
    **dict.fromkeys(["low", "l", "3", "低"], "low"),
}
_MAX_BARE_MINUTES = 180  # "Run 400m" is a distance.
# In a title, a number is a length only with its unit, as in 45m, or straight after the hours, as in 1h30.
_HAS_UNIT = r"[^\d ]$|h\d\d$"
# "Friday 17h30" is a time, but "Friday 1h30" is a day and a length.
_LENGTH_LIKE_A_TIME = r"(?<!\bat)(?<!\bin) [0-6]h\d\d\b"
_LEAD_IN = r"(?:(?:due:?|deadline:) (?:on |by )?|by |on |before )"
DAY_AND_MONTH = r"(?!24/7\b)[0-3]?\d/[0-3]?\d\b"
_DATE = (
    rf"(?:today|tonight|tomorrow|tmrw?|eo[dwm]|{WEEKDAY})\b|(?:next|this|end of|in|at) "
    rf"|(?:the )?day after|(?:start|last day|first day) of|(?:a|\d+) \w+ from |{MONTH} ?\d"
    rf"|\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH}\b|\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{{4}}"
    rf"|{DAY_AND_MONTH},? (?:at |from |[\d:.-]+ ?[ap]m\b|\d\d?:\d\d)"
    r"|\d\d?(?:[:.]\d\d)? ?[ap]m\b|\d\d:(?:00|15|30|45)|(?:noon|midnight|\d\d?:\d\d) (?=\w)"
    r"|(?:from |between )?(?:[\d:.]+|noon) ?(?:[ap]m ?)?(?:-|to|until|and) ?[\d:.]+ ?[ap]m\b"
    r"|(?:from )?\d\d?:(?:00|15|30|45) ?(?:-|to|until) ?\d\d?:(?:00|15|30|45)"
)
_DATE_AFTER_LEAD_IN = rf"{WEEKDAY}|the |noon|midnight|{ORDINAL}|\d\d?[:/.]\d"
_BARE_TIME = r"(?:(?:at|from|between|to|until|and|noon|midnight|[ap]m|o'clock)|[\d:. -])+"
_REPEAT = (
    rf"every|each |daily|(?:bi)?weekly|fortnightly|monthly|quarterly|yearly|annually|(?:on )?weekdays"
    rf"|(?:on )?{WEEKDAY}s\b(?<!tues)(?<!thurs)(?<!weds)|\d+ \w+ {AFTER_COMPLETION}"
    rf"|(?:on )?(?:the )?(?:last|first|second|third|fourth|end|{ORDINAL}) "
    r".*\b(?:every|each|the) (?:month|quarter)"
)
_CHINESE_DATE = (
    r"[今明][天日晚早]|大?[后後]天|下?[下这這本]?[个個]?(?:周|週|星期|礼拜|禮拜)[一二三四五六日天末]|下[个個]?[周週月]"
    r"|[这這本]?[个個]?[月年]底|[\d一二两三四五六七八九十]+(?:年|月.|个?(?:天|周|月|小时)[后後])"
    r"|(?:[上中下]午|[早晚]上)[\d一二两三四五六七八九十]"
)
_LENGTHS_IN_WORDS = {"half an hour": "30m", "an hour": "1h", "an hour and a half": "90m"}


class Phrase(NamedTuple):
    field: FieldName
    value: str | int
    """As add_tasks takes it."""
    meaning: str
    is_bare_time: bool = False
    is_plain_date: bool = False


@dataclass(frozen=True)
class PhraseReader:
    now: datetime
    zone: ZoneInfo
    lists: Sequence[str]

    def unmistakable(self, words: str) -> Phrase | None:
        """A priority, or a list that exists."""
        mark, name = words[0], name_key(words[1:])
        if mark in "!！" and name in _PRIORITIES:
            return Phrase("priority", _PRIORITIES[name], _PRIORITIES[name])
        named = (each for each in self.lists if mark in "#＃" and name_key(each) == name)
        return next((Phrase("list", each, each) for each in named), None)

    def read(self, words: str) -> Phrase | None:
        if found := re.fullmatch(r'([#＃@])(?:["“]([^"“”]*\w[^"“”]*)["”]|([^\W\d][\w&/.-]*(?<!\.)))', words):
            name = (found[2] or found[3]).strip()
            field: FieldName = "tags" if found[1] == "@" else "list"
            return self.unmistakable(found[1] + name) or (
                Phrase(field, name, name) if len(name) <= MAX_NAME_LENGTH else None
            )
        if minutes := _minutes(words):
            return Phrase("estimate_minutes", minutes, str(minutes))
        return self.time(words)

    def time(self, words: str) -> Phrase | None:
        """A deadline, a first day or a repeat."""
        text = plain(words)
        if re.search(_LENGTH_LIKE_A_TIME, text):
            return None
        if found := re.fullmatch(r"(?:not before|starting) (.+)", text):
            return self.moment("not_before", found[1])
        bare = re.sub(f"^{_LEAD_IN}", "", text)
        is_date = re.match(f"{_DATE}|{_CHINESE_DATE}", bare) or (
            bare != text and re.match(_DATE_AFTER_LEAD_IN, bare)
        )
        if is_date and (deadline := self.moment("deadline", bare)):
            return deadline
        if re.match(f"{_REPEAT}|每|工作日", text):
            with suppress(Refusal):
                return self._repeat(text)
        return None

    def day_with_time(self, one: Phrase, other: Phrase) -> Phrase:
        day, time = (other, one) if one.is_bare_time else (one, other)
        return self.moment("deadline", f"{day.meaning} {time.value}") or day

    def together(self, deadline: Phrase, repeat: Phrase) -> tuple[Phrase, Phrase]:
        """A repeat takes the weekday and the time that it lacks from the deadline, where it then starts."""
        start, minutes = read_stretch(str(deadline.value), now=self.now, zone=self.zone, field="text")
        with suppress(Refusal):
            repeat = self._repeat(str(repeat.value), start, minutes)
        return (deadline._replace(meaning=self.iso(start)) if minutes else deadline), repeat

    def _repeat(self, text: str, start: date | None = None, minutes: int | None = None) -> Phrase:
        rule, _, own_minutes = read_repeat(text, now=self.now, zone=self.zone, field="text", start=start)
        minutes = own_minutes or minutes
        return Phrase("repeat", text, rule.words + (f", for {minutes} min" if minutes else ""))

    def iso(self, moment: date, minutes_later: int | None = None) -> str:
        later = start_of(moment, self.zone).astimezone(UTC) + (minutes_later or 0) * MINUTE
        return later.astimezone(self.zone).isoformat(timespec="minutes")

    def moment(self, field: FieldName, text: str) -> Phrase | None:
        try:
            moment, minutes = read_stretch(
                text, now=self.now, zone=self.zone, field="text", is_start=field == "not_before"
            )
        except Refusal:
            return None
        if day_of(moment, self.zone) < day_of(self.now, self.zone) or (minutes and field != "deadline"):
            return None
        if isinstance(moment, datetime):
            is_bare = field == "deadline" and bool(re.fullmatch(_BARE_TIME, text))
            return Phrase(field, text, self.iso(moment, minutes), is_bare_time=is_bare)
        # A place after a plain date is read as a zone that changes nothing: "Friday in London".
        ends_as_a_date = re.search(
            rf"\d|(?:day|tomorrow|tmrw?|eo[dwm]|now|{WEEKDAY}|{MONTH})$", text.split()[-1]
        )
        is_period = re.search(r"(?:day|week|weekend|month|quarter|year|fortnight)s?$", text)
        is_date = ends_as_a_date or is_period or not text.isascii()
        return Phrase(field, text, str(moment), is_plain_date=True) if is_date else None


def _minutes(words: str) -> int:
    """0 unless the words are a length of work."""
    length = re.sub("^(for |~)", "", words)
    length = _LENGTHS_IN_WORDS.get(length, length)
    # With a capital it is a name or a sum: 3M, $5M.
    if length != length.lower() or not re.search(_HAS_UNIT, length := plain(length)):
        return 0
    minutes = 0 if re.search(r"\d{4}|\d m$", length) else minutes_in(length) or 0
    return 0 if re.fullmatch(r"\d+m", length) and minutes > _MAX_BARE_MINUTES else minutes
