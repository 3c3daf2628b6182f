"""The state of a sweep in a file, so that it can go on after an interrupt or a kill."""

from __future__ import annotations

import hashlib
import json
import os
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from verifier.formats.text import located, read_json
from verifier.model.errors import InputError
from verifier.runtime.files import write_atomically
from verifier.runtime.provenance import (
    constants_digest,
    files_digest,
    package_digest,
    source_file,
    user_files,
)
from verifier.sweeping.problem import Problem
from verifier.sweeping.reduction import DECLARATIONS, Reduction
from verifier.sweeping.result import SizeResult
from verifier.sweeping.supply import Chunk, Families, Supply

_KIND = "sweep checkpoint"
_SECONDS_BETWEEN_SAVES = 0.5


class State(NamedTuple):
    chunks: int
    digest: str
    counts: tuple[SizeResult, ...]


def checkpoint_of(
    path: str, reduction: Reduction[Any, Any], supply: Supply, options: Mapping[str, Any]
) -> Checkpoint:
    definitions: list[object] = [supply.recipe.family] if isinstance(supply, Families) else []
    for link in reduction.links:
        if source_file(link.function) is None:
            raise InputError(f"only a sweep of code in a file can resume, and {link.name} is not")
        definitions += [link.function, *link.source.__mro__, *link.target.__mro__]
        definitions += [*(getattr(link, name) for name in DECLARATIONS), *link.ensures.values()]
    names = [reduction.name, *(link.name for link in reduction.links)]
    identity = {
        "code": [*names, package_digest(), files_digest(user_files(definitions))],
        "constants": constants_digest(definitions),
        "sizes": getattr(supply, "sizes", None),
        "options": {**options, "checked": reduction.checks},
    }
    return Checkpoint(path, identity)


class Checkpoint:
    """The counts after some number of chunks, all of whose instances passed.

    `sweep` identifies the code and the options, and a running digest the instances. A file that
    differs in either is refused, and is left as it is.
    """

    def __init__(self, path: str, sweep: Mapping[str, Any]) -> None:
        self.path = path
        self.state = State(0, "", ())
        self._sweep = json.loads(json.dumps(sweep))
        self._handed_out: deque[str] = deque()
        if os.path.isfile(path) and os.path.getsize(path):
            with located(file=path):
                self._load(read_json(path))
        self.save()

    def _load(self, data: Any) -> None:
        if not isinstance(data, dict) or data.get("kind") != _KIND:
            raise InputError("this is not the checkpoint of a sweep; name another file")
        if data.pop("seal", None) != _seal(data):
            raise InputError("this checkpoint is damaged; delete it to start again")
        for name, own in self._sweep.items():
            if data["sweep"].get(name) != own:
                raise self._refusal(name)
        counts = tuple(map(SizeResult.from_json, data["sizes"]))
        self.state = State(data["chunks"], data["instances"], counts)

    def _refusal(self, difference: str) -> InputError:
        message = (
            f"this checkpoint is from a sweep with other {difference}; delete it to start again"
        )
        return InputError(message, file=self.path)

    def remaining(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        """The chunks after those that are done, which must be the ones that were done."""
        done, expected, _ = self.state
        digest, number = hashlib.sha256(), 0
        for number, chunk in enumerate(chunks, 1):
            digest.update(repr([chunk.part.size, *map(_identity, chunk.codes)]).encode())
            if number == done and digest.hexdigest() != expected:
                raise self._refusal("instances")
            if number > done:
                self._handed_out.append(digest.hexdigest())
                yield chunk
        if number < done:
            raise self._refusal("instances")

    def advance(self, counts: Iterable[SizeResult]) -> None:
        """The oldest chunk that was handed out has passed, and these are the counts with it."""
        # One assignment, so that an interrupt cannot leave the counts ahead of the position.
        self.state = State(self.state.chunks + 1, self._handed_out.popleft(), tuple(counts))
        if time.monotonic() >= self._next_save:
            self.save()

    def save(self) -> None:
        data = {
            "format": 1,
            "kind": _KIND,
            "sweep": self._sweep,
            "chunks": self.state.chunks,
            "instances": self.state.digest,
            "sizes": [size.to_json() for size in self.state.counts],
        }
        write_atomically(self.path, json.dumps({**data, "seal": _seal(data)}))
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES


def _identity(code: object) -> object:
    return code.to_json() if isinstance(code, Problem) else code


def _seal(data: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True, default=str).encode()).hexdigest()
