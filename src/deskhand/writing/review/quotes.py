"""Finding a reviewer's quote in the draft."""

import unicodedata
from functools import cached_property

# A model retypes a passage as it reads: without its line breaks and emphasis, and with its own quotes.
_UNSEEN = "*_`>\\"
_LOOK_ALIKES = str.maketrans("‘’“”–—‑", "''\"\"---")
_AROUND = "\"'“”‘’「」….  "


class Quotable:
    def __init__(self, text: str) -> None:
        self._text = text

    def find(self, quote: str) -> tuple[int, int] | None:
        """Where these very words are. `None` for a quote that was invented, or reworded."""
        if (start := self._text.find(quote)) >= 0:
            return start, start + len(quote)
        bare, places = self._bare
        for wanted in (_bare(quote)[0], _bare(quote.strip(_AROUND))[0]):
            if wanted and (at := bare.find(wanted)) >= 0:
                return places[at], places[at + len(wanted) - 1] + 1
        return None

    @cached_property
    def _bare(self) -> tuple[str, list[int]]:
        return _bare(self._text)


def _bare(text: str) -> tuple[str, list[int]]:
    """The letters and signs of a text, and the place that each came from."""
    pairs = [
        (part, at)
        for at, character in enumerate(text.translate(_LOOK_ALIKES))
        if not character.isspace() and character not in _UNSEEN
        for part in unicodedata.normalize("NFKD", character).casefold()
    ]
    return "".join(part for part, _ in pairs), [at for _, at in pairs]
