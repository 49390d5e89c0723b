"""Putting the records that match a search in order.

A record's score depends on that record alone. The usual weighting of a word by its rarity would let the
order of the results tell what hidden records hold.
"""

import heapq
import json
from collections.abc import Sequence
from itertools import compress, repeat
from typing import NamedTuple

import sqlalchemy as sa

from deskhand.store.index.schema import Tokens
from deskhand.store.prepared import Query, send
from deskhand.text.search_tokens import (
    LEVELS,
    Part,
    in_name_token,
    name_token,
    parts_of,
    ranked_words,
    word_token,
)

# Each outweighs any amount of the next.
_IS_THE_NAME, _WORD_IN_NAME, _WORD_IN_TEXT, _PART_IN_NAME = 1_000_000, 10_000, 100, 10
_USUAL_LENGTH = 2_500


class _InName(NamedTuple):
    token: str
    weight: int
    is_beginning: bool = False


class Ranking:
    """Records go by their numbers in the index."""

    def __init__(self, terms: Sequence[str], lengths: dict[int, int]) -> None:
        """`lengths` has those that match."""
        self.lengths = lengths
        self._words = ranked_words(terms)
        self._in_names = [_InName(name_token(" ".join(terms)), _IS_THE_NAME)]
        for word in self._words:
            self._in_names.append(_InName(in_name_token(word, is_whole=True), _WORD_IN_NAME))
            self._in_names.append(_InName(in_name_token(word, is_whole=False), _PART_IN_NAME, True))
        self._for_names: dict[int, float] = {}
        self._counts: list[dict[int, int]] = [{} for _ in self._words]
        self._levels = [{word_token(word, times): times for times in LEVELS} for word in self._words]

    def look_up(self, connection: sa.Connection, tokens: Tokens) -> None:
        def holders(token: str, *, is_beginning: bool = False) -> Query:
            return Query(tokens.all_numbers, {"query": tokens.query(token, is_beginning=is_beginning)})

        in_names = [holders(each.token, is_beginning=each.is_beginning) for each in self._in_names]
        in_texts = [[*map(holders, levels)] for levels in self._levels]
        send(connection, [], [*in_names, *(each for found in in_texts for each in found)])
        for query, each in zip(in_names, self._in_names, strict=True):
            for number in set(_numbers_found(query)):
                self._for_names[number] = self._for_names.get(number, 0.0) + each.weight
        for counts, levels in zip(self._counts, in_texts, strict=True):
            for query, times in zip(levels, LEVELS, strict=True):
                for number in _numbers_found(query):
                    counts[number] = counts.get(number, 0) + times

    def read(self, number: int, name: Part, text: str) -> None:
        """Go by the tokens that a record will have, in place of what was looked up."""
        self.lengths[number] = len(text)
        named = f" {name.ranking_tokens(self._words)} "
        self._for_names[number] = sum(
            each.weight for each in self._in_names if f" {each.token}{' ' * (not each.is_beginning)}" in named
        )
        found = " ".join([named, *(part.ranking_tokens(self._words) for part in parts_of(text))]).split(" ")
        for counts, levels in zip(self._counts, self._levels, strict=True):
            counts[number] = sum(levels.get(token, 0) for token in found)

    def best(self, most: int | None) -> list[int]:
        """Among equals the newest leads."""
        scores: list[float] = [*map(self._for_names.get, self.lengths, repeat(0.0))]
        for counts in self._counts:
            # BM25's weight for a word's count, in a text of that length.
            scores = [
                score + _WORD_IN_TEXT + count / (count + 0.3 + 0.9 * length / _USUAL_LENGTH)
                if count
                else score
                for score, count, length in zip(
                    scores, map(counts.get, self.lengths), self.lengths.values(), strict=True
                )
            ]
        least = min(heapq.nlargest(most or len(scores), scores))
        scored = compress(zip(scores, self.lengths, strict=True), map(float(least).__le__, scores))
        return [number for _, number in sorted(scored, reverse=True)[:most]]


def _numbers_found(query: Query) -> list[int]:
    return numbers_in(",".join(row[0] for row in query.rows if row[0]))


def numbers_in(listed: str | None) -> list[int]:
    numbers: list[int] = json.loads(f"[{listed or ''}]")
    return numbers
