"""Arguments for any tool, made from its schema: valid, or nearly.

No text that is made here is an address or leads out of the current folder, except the `places` given.
"""

import json
import re
from collections import defaultdict

ODD_TEXTS = [
    *[
        "",
        " ",
        "\0",
        "a\0b",
        "\ud800",
        "\n",
        "a\r\nb",
        "\t",
        "\u202e",
        "\ufeff",
        "\u200b",
        "\u2028",
        "\x1b[2J",
    ],
    *[
        "\x85",
        "\u0301",
        "İß",
        "ﬃ",
        "👩‍👩‍👧",
        "山水",
        "²",
        "٣",
        "①",
        "\U0010ffff",
        "'",
        '"',
        "%",
        "_",
        "%s",
        "{0}",
    ],
    *[
        "*",
        "(",
        "[",
        "{",
        "[]",
        "{}",
        "null",
        "#",
        "# ",
        "---",
        "```",
        "<b>",
        "a\\",
        "a/b",
        "a/",
        ".",
        "-",
        "~x",
    ],
    *[
        "CON",
        "a.md",
        "a:b",
        "0",
        "-1",
        "1e999",
        "nan",
        "9" * 30,
        "9" * 5_000,
        "c0",
        "c-1",
        "c²",
        "c" + "9" * 30,
    ],
    *["x" * 101, "山" * 100, "山" * 499, "x" * 501, "ab " * 6_000, "😀" * 3_000],
]
ODD_NUMBERS = [0, -1, 1, 2, 1.5, 501, 1_441, 600_000, 2**31, -(2**31) - 1, 2**53 - 1, 2**63, 10**400, 1e308]
ODD_VALUES = [None, True, [], {}, [[]], [None], {"a": {}}, {"\ud800": 1}, float("nan"), float("inf"), 7, "x"]
ODD_TIMES = [
    *["0001-01-01", "0001-01-01T00:00+14:00", "9999-12-31", "9999-12-31T23:59:59-12:00", "1969-12-31"],
    *["1970-01-01", "1970-01-01T00:00+14:00", "2199-12-31", "2199-12-31T23:59", "2200-01-01", "2027-02-30"],
    *["2027-10-31T02:30", "2028-03-26T02:30", "2027-05-11T24:00", "in 99999999999 days", "999999 years ago"],
]
PROSE = ["The sea was calm.", "sea", "Low", "# Tides\n\n##Low\n\nThe sea ** was ** [calm](b.md).\n", "Proofs"]
# By a pattern for the field's name. Any other field gets what results have held under its name, or prose.
FITTING = {
    "start|not_before": ["tomorrow 10am", "tomorrow 3pm", "2027-05-12T14:00", "明天"],
    "end|deadline": ["friday", "next week", "2027-05-13T09:30"],
    "since|on|exported_on": ["today", "yesterday"],
    "find|section|query": ["Tides", "calm"],
    "to": ["blog"],
    "repeat": ["every day at 9", "every 1000 years", "every 1000 months", "FREQ=YEARLY;UNTIL=99991231"],
    "timezone": ["Europe/Berlin", "Pacific/Kiritimati", "Etc/GMT+12", "Europe", "tzdata.zi"],
    "working_hours": ["Mon-Fri 9-17", "Mon-Sun 00:00-24:00", "Sat 22:00-04:00"],
    "name": ["work", "work", "claude", "Tidal", "model"],
    "agent|actor": ["claude", "assistant", "person"],
    "key": ["tone", "max_words", "banned_phrases", "spelling"],
    "value": ["Dry", "1500", '["very"]', '{"a": "b"}'],
    "scopes": ["tasks:read", "drafts:write"],
    "waivers": ["trash_tasks"],
    "cursor": ["1", "2"],
}
# The kind of record that a field, or else its tool, is named after. An id starts with that letter.
_KINDS = {"memor|replaces": "m", "parent|before|task": "t", "draft": "d", "block": "b", "suggestion": "s"}
_TIME_FIELDS = "start|end|not_before|deadline|since|on|exported_on"
_LEADS_AWAY = re.compile(r"^\s*[/\\]|^\s*~(?!x)|\.\.|://|^\s*[a-z]:[/\\]", re.IGNORECASE)


class Generator:
    def __init__(self, chance, places):
        """`places` has the paths and addresses that fields of these names may be given."""
        self._chance, self._places = chance, places
        self._seen = defaultdict(list)
        self._oddness = 0

    def learn(self, value, name=""):
        """Keep the ids and names in a result, to use them as arguments."""
        if isinstance(value, dict):
            for key, inner in value.items():
                self.learn(inner, name.removesuffix("s") + "_id" if key == "id" else key)
                if key == "id":
                    self.learn(inner, f"{inner[0]}…")
        elif isinstance(value, list):
            for inner in value:
                self.learn(inner, name)
        elif isinstance(value, str | int) and value not in self._seen[name]:
            self._seen[name] = [*self._seen[name][-3:], value]

    def plausible(self, tool):
        self._oddness = 0
        return self._value(tool.input_schema, "", tool.name)

    def near(self, tool, good):
        """Arguments that worked, with some of them spoiled and others added."""
        self._oddness = 0.4
        return self._value(tool.input_schema, "", tool.name, good)

    def _value(self, schema, name, tool, good=None):
        chance = self._chance
        is_odd = chance.random() < self._oddness / (4 if schema["type"] in ("object", "array") else 1)
        if good is not None and not is_odd and not isinstance(good, dict | list):
            return good
        if is_odd and chance.random() < 0.15:
            return chance.choice(ODD_VALUES)
        if "enum" in schema:
            return chance.choice(schema["enum"])
        match schema["type"]:
            case "object":
                fields, share = schema.get("properties", {}), 0.15 if good else chance.choice([0.2, 0.5])
                kept = good or dict.fromkeys(schema.get("required", ()))
                given = [each for each in fields if each in kept or chance.random() < share]
                made = {each: self._value(fields[each], each, tool, kept.get(each)) for each in given}
                return json.dumps(made) if is_odd else made
            case "array":
                items = [self._value(schema["items"], name, tool, each) for each in good or [None]]
                return items * 2 if is_odd else items
            case "boolean":
                return chance.random() < (0.2 if name == "dry_run" else 0.5)
            case "integer" | "number":
                return chance.choice(ODD_NUMBERS if is_odd else self._seen[name] or [1, 30, 90])
        if name in self._places and not is_odd:
            return chance.choice(self._places[name])
        text = str(chance.choice(self._fitting(name, tool)))
        if is_odd and re.fullmatch(_TIME_FIELDS, name) and chance.random() < 0.8:
            return chance.choice(ODD_TIMES)
        if is_odd:
            odd, anything = chance.choice(ODD_TEXTS), chance.choice([*filter(None, self._seen.values())])
            text = chance.choice([odd, odd, odd, text + odd, odd + text, str(chance.choice(anything))])
        return "x" if _LEADS_AWAY.search(text) else text

    def _fitting(self, name, tool):
        if known := next((texts for names, texts in FITTING.items() if re.fullmatch(names, name)), None):
            return known
        if name in ("at", "restore_from"):
            return self._seen["change_id"] + self._seen["version"]
        subject, single = tool if name in ("id", "ids") else name, name.removesuffix("s")
        by_kind = [
            each for word, to in _KINDS.items() if re.search(word, subject) for each in self._seen[f"{to}…"]
        ]
        by_word = self._seen[f"{subject.rpartition('_')[2].removesuffix('s')}_id"]
        return by_kind or by_word or self._seen[single] + PROSE * (not single.endswith("_id")) or PROSE
