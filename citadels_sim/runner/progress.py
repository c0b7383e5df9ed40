"""Progress, shown on a terminal's standard error or in a notebook, and only for work that takes a while.

Work that will take long says so once, near its start, even if standard error is a pipe.
"""

import math
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from citadels_sim.engine import slow_work
from citadels_sim.inputs.errors import printable
from citadels_sim.jit.compile_watch import current_watch, watch_compiling

_PATIENCE_SECONDS = 0.4
_LONG_SECONDS = 60
_PACE_SECONDS = 4  # work is watched for this long before its pace is trusted


class ProgressDisplay:
    """The base display, which shows no progress."""

    def __init__(self, is_quiet: bool = False) -> None:
        self._foretold = math.inf if is_quiet else _LONG_SECONDS  # nothing shorter is announced
        self._paced_from: tuple[float, float] | None = None  # a time, and the share that was done by then
        self._share = 0.0
        self._started = time.perf_counter()
        self._compiled = 0
        self._is_over, self._lock = False, threading.RLock()

    def compiling(self) -> None:
        self._compiled += 1
        subject = watch.subject if (watch := current_watch.get()) else ""
        self.report(f"Compiling{f' {subject}' * bool(subject)}, this once only: {self._compiled} functions")

    def playing(self, done: int, games: int) -> None:
        self.report(f"Playing: {done:,} of {games:,} games", done / games)

    def report(self, text: str, share: float | None = None) -> None:
        with self._lock:
            if self._is_over:  # this is a thread that was left compiling at Ctrl-C
                raise KeyboardInterrupt
            self._follow_pace(share)
            if time.perf_counter() - self._started > _PATIENCE_SECONDS:
                self._show(printable(text), share)

    def expect(self, seconds: float, purpose: str = "") -> None:
        """Say that the rest of the work will take this long, unless that is short or no news."""
        if seconds > self._foretold:
            self._foretold = 3 * seconds
            print(f"This will take about {_duration(seconds)} {purpose}".rstrip() + ".", file=sys.stderr)

    def _follow_pace(self, share: float | None) -> None:
        now = time.perf_counter()
        if share is None:
            self._paced_from = None
        elif not self._paced_from or share < self._share:
            self._paced_from = now, share
        elif share > self._share and (watched := now - self._paced_from[0]) > _PACE_SECONDS:
            self.expect((1 - share) * watched / (share - self._paced_from[1]))
        self._share = share or 0.0

    def end(self) -> None:
        with self._lock:
            self._is_over = True
            self._clear()

    def _show(self, text: str, share: float | None) -> None:
        pass

    def _clear(self) -> None:
        pass


def _duration(seconds: float) -> str:
    if seconds < 90:
        return "a minute"
    units = (("minutes", 60, 90), ("hours", 3600, 48), ("days", 86400, math.inf))
    return next(f"{seconds / size:,.0f} {name}" for name, size, most in units if seconds / size < most)


class _TerminalDisplay(ProgressDisplay):
    _bar: Any = None
    _has_share: bool | None = None

    def _show(self, text: str, share: float | None) -> None:
        from rich import console, progress

        if self._has_share != (share is not None):
            self._clear()
            self._has_share = share is not None
            clock = progress.TimeRemainingColumn() if self._has_share else progress.TimeElapsedColumn()
            columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn(), clock
            self._bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
            self._bar.add_task(text, total=1 if self._has_share else None)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=text, completed=share)

    def _clear(self) -> None:
        if self._bar:
            self._bar.stop()


class _NotebookDisplay(ProgressDisplay):
    _output: Any = None

    def _show(self, text: str, share: float | None) -> None:
        value = "" if share is None else f' value="{share:.3f}"'
        content = {"text/html": f"<progress{value}></progress> {escape(text)}", "text/plain": text}
        if self._output:
            self._output.update(content, raw=True)
        else:
            self._output = sys.modules["IPython.display"].display(content, raw=True, display_id=True)

    def _clear(self) -> None:
        if self._output:
            self._output.update({"text/html": "", "text/plain": ""}, raw=True)


def _is_in_notebook() -> bool:
    return "IPython.display" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


@contextmanager
def show_progress(quiet: bool) -> Iterator[ProgressDisplay]:
    if quiet:
        progress = ProgressDisplay(is_quiet=True)
    elif _is_in_notebook():
        progress = _NotebookDisplay()
    else:
        progress = _TerminalDisplay() if sys.stderr and sys.stderr.isatty() else ProgressDisplay()
    token = slow_work.listener.set(progress.report)
    try:
        with watch_compiling(progress.compiling):
            yield progress
    finally:
        slow_work.listener.reset(token)
        progress.end()


def show_in_notebook(text: str) -> None:
    if _is_in_notebook():
        print(text)
