"""For work that is done again after each edit, and mostly on the same paragraphs."""

from collections.abc import Callable
from typing import Generic, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Rounds(Generic[*Arguments, T]):
    """Keeps a function's answers from one round for the next, and no longer."""

    def __init__(self, function: Callable[[*Arguments], T]) -> None:
        self._function = function
        self._answers: dict[tuple[*Arguments], T] = {}

    def next(self) -> Callable[[*Arguments], T]:
        earlier, self._answers = self._answers, {}
        answers = self._answers

        def answer(*given: *Arguments) -> T:
            answers[given] = found = earlier[given] if given in earlier else self._function(*given)
            return found

        return answer
