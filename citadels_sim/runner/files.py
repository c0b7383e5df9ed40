"""The files that a run makes besides its tables. A run may have thousands of learners, so they spill onto the disk."""

import os
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_MOST_IN_MEMORY = 1 << 24  # bytes


class Files(Mapping[str, bytes]):
    def __init__(self, contents: Iterable[tuple[str, bytes]] = ()) -> None:
        self._spool = tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115  (it lasts as long as this object)
        weakref.finalize(self, self._spool.close)
        self._spans: dict[str, tuple[int, int]] = {}
        self._lock = threading.Lock()
        for name, content in contents:
            self[name] = content

    def __setitem__(self, name: str, content: bytes) -> None:
        with self._lock:
            self._spans[name] = self._spool.seek(0, os.SEEK_END), self._spool.write(content)

    def __getitem__(self, name: str) -> bytes:
        start, size = self._spans[name]
        with self._lock:
            self._spool.seek(start)
            return self._spool.read(size)

    def __contains__(self, name: object) -> bool:
        return name in self._spans

    def __iter__(self) -> Iterator[str]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)

    def __reduce__(self) -> tuple[Any, ...]:
        return Files, (list(self.items()),)
