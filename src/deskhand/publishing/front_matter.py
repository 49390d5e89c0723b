"""The little that publishing takes from a draft's front matter."""

import re
import tomllib
from dataclasses import dataclass, field
from typing import Any

import yaml

_UNREADABLE = "The front matter cannot be read, so no title or tags are taken from it."
_ONLY_WORDS = "The words between the first two lines of --- are read as front matter, and are left out."


@dataclass(frozen=True)
class FrontMatter:
    title: str = ""
    tags: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def read_front_matter(block: str) -> FrontMatter:
    """`block` has its two fences, or is empty."""
    fence, _, rest = block.lstrip("\ufeff").partition("\n")
    source = rest.rstrip().rpartition("\n")[0]
    try:
        # The base loader leaves every value a string, so that the tags `no` and `1.10` stay as written.
        values = tomllib.loads(source) if fence.startswith("+") else yaml.load(source, yaml.BaseLoader)
    except (ValueError, yaml.YAMLError, RecursionError):
        return FrontMatter(notices=[_UNREADABLE])
    if values and not isinstance(values, dict):
        return FrontMatter(notices=[_ONLY_WORDS])
    values = {key.lower(): value for key, value in (values or {}).items()}
    title = values.get("title")
    return FrontMatter(" ".join(title.split()) if isinstance(title, str) else "", _tags(values.get("tags")))


def _tags(value: Any) -> list[str]:
    if isinstance(value, str):
        value = [] if value in ("null", "~") else re.split(r"[,，、]|\s(?=#)", value)
    tags: dict[str, str] = {}
    for each in value if isinstance(value, list) else ():
        if isinstance(each, str | int) and (tag := " ".join(str(each).split()).lstrip("#")):
            tags.setdefault(tag.casefold(), tag)
    return list(tags.values())
