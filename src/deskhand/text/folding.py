"""Forms of a text under which two spellings count as the same."""

import unicodedata

_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def name_key(name: str) -> str:
    """The same for names that differ only in letter case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def search_key(text: str) -> str:
    """Like `name_key`, and blind to accents and curly quotes too, so that `cafe` finds `café`."""
    if text.isascii():
        return " ".join(text.lower().split())
    bare = unicodedata.normalize("NFKD", text).translate(_ACCENTS)
    return name_key(bare).replace("’", "'").replace("‘", "'").replace("“", '"').replace("”", '"')
