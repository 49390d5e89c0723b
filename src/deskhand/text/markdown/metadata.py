"""The properties in a draft's front matter, be it YAML or TOML."""

import datetime
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import yaml

from deskhand.text.caches import text_cache
from deskhand.text.characters import NOT_TEXT, with_line_feeds
from deskhand.text.markdown.source import Source
from deskhand.text.markdown.written_dates import day_of

_UNREADABLE = "The front matter cannot be read{}, so no title, aliases, date or tags are taken from it."
_ONLY_WORDS = "The words between the first two lines of --- are read as front matter, and are left out."
_COMMENTED_TAG = "In front matter a # starts a comment, so a tag written with one is left out. Remove the #."
_UNCLEAR_DATE = "The front matter's date “{}” is not clearly one day. Write it as year-month-day."
_STARTS_WITH_HASH = re.compile(r"^(?:tags:|[ \t]*+-)[ \t]++#\w", re.IGNORECASE | re.MULTILINE)
_DATE_KEYS = ("date", "publishdate", "pubdate", "published", "created", "date created", "date_created")
_NOTHING = ("", "null", "~")
# libyaml is ten times as quick, but deep nesting would overflow its stack.
_QUICK_LOADER, _MAX_QUICK_LENGTH = getattr(yaml, "CBaseLoader", yaml.BaseLoader), 1_000


@dataclass(frozen=True)
class FrontMatter:
    title: str = ""
    tags: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """On what readers will not get as it was meant."""
    aliases: list[str] = field(default_factory=list)
    date: datetime.date | None = None
    date_notice: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    """All of them, by their keys in lower case."""

    @property
    def notice(self) -> str:
        """All that is wrong with it."""
        return " ".join([*self.notices, self.date_notice]).strip()

    def text(self, *keys: str) -> str:
        """The value of the first of these keys that holds text, on one line."""
        return _first_text(self.values, keys)


@text_cache(maxsize=2)  # A write asks for the title, and then for the rest.
def read_front_matter(block: str) -> FrontMatter:
    """`block` has its two fences, or is empty."""
    fence, _, rest = with_line_feeds(block).lstrip("\ufeff").partition("\n")
    if not (source := rest.rstrip().rpartition("\n")[0]):
        return FrontMatter()
    try:
        # The base loader leaves every value a string, so that the tags `no` and `1.10` stay as written.
        loader = _QUICK_LOADER if len(source) <= _MAX_QUICK_LENGTH else yaml.BaseLoader
        values = tomllib.loads(source) if fence.startswith("+") else yaml.load(source, loader)
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        return FrontMatter(notices=[_UNREADABLE.format(_place_of(error, source))])
    if values and not isinstance(values, dict):
        return FrontMatter(notices=[_ONLY_WORDS])
    values = {key.lower(): value for key, value in (values or {}).items()}
    tags = values.get("tags", values.get("tag"))
    has_blank_tag = "" in (tags if isinstance(tags, list) else [tags])
    day, date_notice = _date(values)
    return FrontMatter(
        title=_first_text(values, ["title"]),
        tags=_tags(tags),
        notices=[_COMMENTED_TAG] if has_blank_tag and _STARTS_WITH_HASH.search(source) else [],
        aliases=_distinct(_items(values.get("aliases", values.get("alias")), ",")),
        date=day,
        date_notice=date_notice,
        values=values,
    )


def _place_of(error: Exception, source: str) -> str:
    mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
    named = re.search(r"\(at line (\d+)", str(error))
    line = mark.line if mark else int(named[1]) - 1 if named else None
    return "" if line is None else f" at line {min(line, source.count(chr(10))) + 2}"


def _first_text(values: Mapping[str, Any], keys: Iterable[str]) -> str:
    texts = (_shown(value) for key in keys if isinstance(value := values.get(key), str))
    return next((text for text in texts if text not in _NOTHING), "")


def _shown(value: str) -> str:
    value = NOT_TEXT.sub("", value)  # An escape can spell what no file holds.
    return " ".join((Source(value).without_comments() if "%" in value or "<" in value else value).split())


def _date(values: Mapping[str, Any]) -> tuple[datetime.date | None, str]:
    for key in _DATE_KEYS:
        value = values.get(key)
        while isinstance(value, list) and len(value) == 1:  # So YAML reads a link to a daily note.
            value = value[0]
        written = _shown(str(value)) if isinstance(value, str | int | datetime.date) else ""
        if day := day_of(written):
            return day, ""
        if key == "date" and written not in _NOTHING:  # The others may be switches, or anything.
            return None, _UNCLEAR_DATE.format(written[:60])
    return None, ""


def _items(value: Any, separator: str) -> list[str]:
    if isinstance(value, str):
        value = [] if value in _NOTHING else re.split(separator, value)
    return [str(each) for each in value if isinstance(each, str | int)] if isinstance(value, list) else []


def _tags(value: Any) -> list[str]:
    # YAML does not split a list at Chinese commas.
    items = re.split("[，、]", "，".join(_items(value, r",|\s(?=#)")))
    return _distinct(_shown(each).lstrip("#") for each in items)


def _distinct(names: Iterable[str]) -> list[str]:
    found: dict[str, str] = {}
    for name in filter(None, map(_shown, names)):
        found.setdefault(name.casefold(), name)
    return list(found.values())
