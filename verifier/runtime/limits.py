"""Limits of time and memory."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from contextvars import ContextVar
from math import inf
from pathlib import Path
from typing import TypeVar

from verifier.model.errors import InputError, LimitExceeded
from verifier.model.rational import rational

T = TypeVar("T")

_UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}
_SIZE = re.compile(r"(\d+\.?\d*|\.\d+)\s*([KMGT]?)(?:I?B)?", re.ASCII)
# The limit and the use of a container, under version 2 and version 1 of control groups.
_CONTROL_GROUP_FILES = (
    ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory.current"),
    ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "/sys/fs/cgroup/memory/memory.usage_in_bytes"),
)
_enforced_end: ContextVar[float] = ContextVar("enforced_end", default=inf)


class Deadline:
    """A time limit that long loops poll. `None` seconds never runs out."""

    def __init__(self, seconds: float | None = None) -> None:
        if seconds is not None and not seconds > 0:
            raise InputError(f"a time limit is a positive number of seconds, not {seconds}")
        self.seconds = seconds
        self._end = inf if seconds is None else time.time() + seconds

    @property
    def remaining(self) -> float:
        return self._end - time.time()

    @property
    def passed(self) -> bool:
        return time.time() >= self._end

    def check(self) -> None:
        if self.passed:
            raise LimitExceeded(f"no answer within the time limit of {self.seconds:g} s")

    def enforce(self, task: Callable[[], T]) -> T:
        """Run a task that may not poll, and interrupt it at this limit or an earlier outer one."""
        if self._end >= _enforced_end.get():
            return task()
        from verifier.runtime.watchdog import Watchdog

        token = _enforced_end.set(self._end)
        try:
            with Watchdog(self.seconds) as watchdog:
                return watchdog.run(task)
        finally:
            _enforced_end.reset(token)


def parse_size(size: str | int) -> int:
    """Bytes, from a number of them or from text such as "200M" or "1.5 GB"."""
    match = _SIZE.fullmatch(str(size).strip().upper())
    count = int(rational(match[1]) * _UNITS[match[2]]) if match else 0
    if count <= 0:
        raise InputError(f"{size!r} is not an amount of memory; write it like 200M or 4G")
    return count


def size_text(count: float) -> str:
    for unit in ("bytes", "KB", "MB", "GB"):
        if count < 1000:
            return f"{count:.3g} {unit}"
        count /= 1024
    return f"{count:.3g} TB"


def available_memory() -> int:
    """The bytes that this process could still take, on the machine and in its container."""
    import psutil

    room = [int(psutil.virtual_memory().available)]
    for limit_file, use_file in _CONTROL_GROUP_FILES:
        try:
            limit, use = int(Path(limit_file).read_text()), int(Path(use_file).read_text())
        except (OSError, ValueError):  # no such group, or its limit is "max"
            continue
        room.append(limit - use + _reclaimable(Path(limit_file).with_name("memory.stat")))
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        address_space = process.rlimit(psutil.RLIMIT_AS)[0]
        if address_space != psutil.RLIM_INFINITY:
            room.append(address_space - process.memory_info().vms)
    return max(min(room), 0)


def _reclaimable(statistics: Path) -> int:
    """A container's use counts cached files, which the kernel gives up on demand."""
    match = re.search(r"^inactive_file (\d+)", statistics.read_text(), re.MULTILINE)
    return int(match[1]) if match else 0
