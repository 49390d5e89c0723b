"""Lengths of work, such as 45m and 1h30."""

import re

_LENGTH = r"(?:(\d{1,4}(?:[.,]\d+)?) ?(?:h|hrs?|hours?|个?小时))? ?(?:(\d{1,6}) ?(?:m|mins?|minutes?|分钟)?)?"


def minutes_in(words: str) -> int | None:
    """`None` unless the words are a length. A bare number is minutes."""
    found = re.fullmatch(_LENGTH, " ".join(words.lower().replace("半小时", "30分钟").split()))
    if not found or not any(found.groups()):
        return None
    return round(float((found[1] or "0").replace(",", ".")) * 60) + int(found[2] or 0)
