"""A text as a stream of words, for the UAI formats, in which line breaks mean nothing."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

from verifier.formats.text import whole_number
from verifier.model.errors import InputError


class Words:
    """`#` starts a comment."""

    def __init__(self, text: str) -> None:
        parts = [line.partition("#") for line in text.split("\n")]
        self.lines = [content.split() for content, _, _ in parts]
        self.position = 0
        self._commented = [bool(mark) for _, mark, _ in parts]
        self._words = [word for line in self.lines for word in line]
        self._ends = list(accumulate(map(len, self.lines)))

    @property
    def left(self) -> int:
        return len(self._words) - self.position

    @property
    def line(self) -> int:
        """The line of the word that was taken last."""
        return bisect_right(self._ends, self.position - 1) + 1

    @property
    def before_comment(self) -> bool:
        """Whether a comment follows the word that was taken last."""
        return self._commented[self.line - 1] and self._ends[self.line - 1] == self.position

    def take(self, count: int, what: str) -> list[str]:
        if count > self.left:
            self.position = len(self._words)
            raise InputError(f"the file ends before {what}", line=self.line)
        self.position += count
        return self._words[self.position - count : self.position]

    def number(self, what: str, *, limit: int | None = None) -> int:
        (word,) = self.take(1, what)
        try:
            return whole_number(word, what, limit=limit)
        except InputError as error:
            raise error.at(line=self.line) from None
