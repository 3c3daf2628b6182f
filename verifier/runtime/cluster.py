"""The workers of a Dask cluster, behind the same interface as a local pool."""

from __future__ import annotations

import pickle
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import lru_cache
from typing import Any

from verifier.model.errors import InputError, LimitExceeded
from verifier.runtime.executors import pickled
from verifier.runtime.provenance import package_digest

_CONNECT_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 60
_POLL_SECONDS = 5


class Cluster:
    """Dask itself runs the chunks of a worker that dies again."""

    def __init__(self, address: str, function: Callable[[Any], Any]) -> None:
        try:
            import distributed
        except ImportError:
            advice = "pip install 'bayes-verifier[cluster]'"
            raise InputError(f"a scheduler needs Dask: {advice}") from None
        self._dask: Any = distributed
        self._pending: deque[Any] = deque()
        self._function = function
        try:
            self._client = self._dask.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._pickled_function: bytes | None = None
        self._threads, self._next_count = 0, 0.0

    @property
    def count(self) -> int:
        """Asked again now and then, as workers come and go."""
        if time.monotonic() >= self._next_count:
            self._threads = sum(self._client.nthreads().values())
            self._next_count = time.monotonic() + _POLL_SECONDS
        return max(self._threads, 1)

    def submit(self, chunk: bytes) -> None:
        self._pickled_function = self._pickled_function or pickled(self._function)
        arguments = (package_digest(), self._pickled_function, chunk)
        self._pending.append(self._client.submit(_run_on_worker, *arguments, pure=False))

    def oldest_result(self) -> bytes:
        future = self._pending.popleft()
        last_seen = time.monotonic()
        while time.monotonic() - last_seen < _SECONDS_WITHOUT_WORKERS:
            try:
                return bytes(future.result(timeout=_POLL_SECONDS))
            except TimeoutError:
                if self._client.status == "running" and self._client.nthreads():
                    last_seen = time.monotonic()
            except self._dask.KilledWorker:
                raise LimitExceeded(
                    "workers keep dying; they may be running out of memory"
                ) from None
            except (CancelledError, OSError) as error:
                raise LimitExceeded(f"the connection to the cluster was lost: {error}") from None
        raise LimitExceeded(f"the cluster has had no worker for {_SECONDS_WITHOUT_WORKERS} s")

    def close(self) -> None:
        self._client.close()


_loaded_function = lru_cache(maxsize=1)(pickle.loads)


def _run_on_worker(digest: str, function: bytes, chunk: bytes) -> bytes:
    if digest != package_digest():
        raise InputError("a worker has another version of bayes-verifier; install the same on all")
    try:
        run, work = _loaded_function(function), pickle.loads(chunk)
    except ImportError as error:
        raise InputError(f"a worker lacks a module that the work needs: {error}") from None
    return pickled(run(work))
