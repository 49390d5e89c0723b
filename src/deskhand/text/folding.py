"""Forms of a text under which two spellings count as the same."""

import re
import unicodedata

from deskhand.text.characters import INVISIBLE, beyond_ascii

# Accents, the vowels and ornaments of Hebrew and Arabic, and what shows as nothing. In the scripts of India
# and in Thai, a vowel's mark is as much a letter as any other.
_OPTIONAL = (
    "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    f"\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u00ad\u200f\ufe00-\ufe0f{INVISIBLE}"
)
# What Unicode does not take apart, and how it is typed on a plain keyboard.
_PLAIN = {
    **dict(zip("øłđðħŧŋıǝəٱىیکة", "olddhtnieeاييكه", strict=True)),
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
    **dict.fromkeys("‘’‚ʻʼ", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‒–—−־", "-"),
}
_FOLDED = f"[{_OPTIONAL}{''.join(_PLAIN)}]"  # Slow to compile, so that waits for its first use.
_TO_SPACE = bytes(0x20 if chr(byte).isspace() else byte for byte in range(256))
_LONG = 200
_MARKS = "*_`=~\\&<>%["


def name_key(name: str) -> str:
    """The same for names that differ only in letter case, width or spacing."""
    return _single_spaced(unicodedata.normalize("NFKC", name).casefold())


def _single_spaced(text: str) -> str:
    if len(text) < _LONG or not text.isascii():
        return " ".join(text.split())
    # This makes no string of each word.
    spaced = text.encode().replace(b"\n\n", b" ").translate(_TO_SPACE).strip()
    while b"  " in spaced:
        spaced = spaced.replace(b"  ", b" ")
    return spaced.decode()


def search_key(text: str) -> str:
    """Like `name_key`, and blind to accents, strokes and curly quotes too, so that `Lodz` finds `Łódź`."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text)
        if (unusual := beyond_ascii(text)) != (lowered := unusual.lower()):
            text, unusual = text.lower(), lowered
        for character in set(re.findall(_FOLDED, unusual)):
            text = text.replace(character, _PLAIN.get(character, ""))
    return name_key(text)


def searched_form(name: str, markdown: str) -> str:
    """The key of a text as it is written, and then of its marked paragraphs as they read.

    Columns are derived from it, so a change to what it gives needs a migration.
    """
    return search_key(f"{name}\n{markdown}\n{marked_paragraphs(markdown)}")


def marked_paragraphs(markdown: str) -> str:
    """Without their marks. The others read as they are written, so they need not be parsed."""
    marks = [mark for mark in _MARKS if mark in markdown]
    if not marks:
        return ""
    marked = [each.lstrip() for each in re.split(r"\n\r?\n", markdown) if any(map(each.__contains__, marks))]
    from deskhand.text.counting import visible_text  # Slow to load, and few commands read Markdown.

    return visible_text("\n\n|\n\n".join(["", *marked]))  # No phrase runs across a bar.
