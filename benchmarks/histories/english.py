"""Real English prose, cut into sentences."""

import re
from random import Random

from benchmarks.prose import paragraphs, vocabulary

# Only where nobody would doubt it: not after a title, an initial or dots, nor in `“Who?” Levin asked.`
_BOUNDARY = re.compile(
    r"(?<=[a-z][.?!])(?<!Mr\.)(?<!Mrs\.)(?<!St\.)(?<!Mlle\.) (?=“?[A-Z])"
    r"|(?<=[a-z]\.”) (?=“?[A-Z])"
    r"|(?<=[a-z][?!]”) (?=“[A-Z])"
)
_WHOLE_PARAGRAPH = re.compile(r"“?[A-Z].*[a-z][.?!]”?")
_CLEAR = re.compile(r"[^.?!_]{25,}[.?!]”?")


class English:
    name = "English"
    space = " "
    widths = (60, 72, 80)
    changeable = re.compile("[a-z]+")

    def __init__(self) -> None:
        self._paragraphs = [
            _BOUNDARY.split(each)
            for each in paragraphs()
            if len(each) < 700 and _WHOLE_PARAGRAPH.fullmatch(each)
        ]
        self._sentences = [
            each for split in self._paragraphs for each in split if self.is_clear(each) and len(each) < 160
        ]
        self._words = vocabulary()

    def is_clear(self, sentence: str) -> bool:
        return bool(_CLEAR.fullmatch(sentence))

    def excerpt(self, chance: Random, length: int) -> list[list[str]]:
        start = chance.randrange(len(self._paragraphs) - length)
        return self._paragraphs[start : start + length]

    def sentence(self, chance: Random) -> str:
        return chance.choice(self._sentences)

    def word(self, chance: Random) -> str:
        return chance.choice(self._words)

    def phrase(self, chance: Random, length: int) -> str:
        return " ".join(chance.sample(self._words, length))
