"""The work on one chunk, which is the same in every process."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from verifier.runtime.user_code import running_user_code
from verifier.runtime.watchdog import Watchdog
from verifier.sweeping.counterexample import Counterexample, counterexample_of, shrunk
from verifier.sweeping.reduction import Reduction
from verifier.sweeping.result import SizeResult
from verifier.sweeping.supply import Chunk
from verifier.sweeping.trial import Trial

# After so many undecided instances the rest of a size is left, as it cannot hold any more.
MOST_UNDECIDED_IN_A_SIZE = 3


class ChunkResult(NamedTuple):
    """`passed` counts the instances before the counterexample, if there is one."""

    passed: SizeResult
    counterexample: Counterexample | None
    undecided: list[Counterexample]


@dataclass(frozen=True)
class ChunkRunner:
    reduction: Reduction[Any, Any]
    timeout: float | None

    def __call__(self, chunk: Chunk) -> ChunkResult:
        with running_user_code(), Watchdog(self.timeout) as watchdog:
            return self._run(chunk, watchdog)

    def _run(self, chunk: Chunk, watchdog: Watchdog) -> ChunkResult:
        passed = SizeResult(*chunk.part)
        undecided: list[Counterexample] = []
        for instance in chunk.instances():
            trial = Trial(self.reduction, instance, watchdog)
            if trial.failure is None:
                passed.record(trial.sides[-1])
                continue
            found = counterexample_of(trial, trial.failure, passed.size, watchdog)
            if not trial.failure.undecided:
                if passed.coverage == "random":
                    found = shrunk(self.reduction, trial.instance, found, watchdog)
                return ChunkResult(passed, found, undecided)
            undecided.append(found)
            if len(undecided) == MOST_UNDECIDED_IN_A_SIZE:
                break
        return ChunkResult(passed, None, undecided)
