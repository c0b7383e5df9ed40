"""The command, made to wait for a signal at a known point: `python stalling.py POINT ARGUMENTS…`."""

import resource
import sys
import time
from itertools import count
from pathlib import Path

from citadels_sim.cli import main
from citadels_sim.runner import progress, runner
from citadels_sim.store import journal


def stall():
    Path("stalled").touch()
    while True:
        time.sleep(0.01)


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))


def on_call(number, owner, name, act):
    usual, calls = getattr(owner, name), count(1)

    def method(*arguments):
        if next(calls) == number:
            act()
        return usual(*arguments)

    setattr(owner, name, method)


def once_saved(act):
    def playing(self, done, games):
        if done > 10:
            act()

    progress.ProgressDisplay.playing = playing


runner._SAVE_SECONDS = -1
match sys.argv.pop(1):
    case "playing":
        once_saved(stall)
    case "waiting":  # for a batch that is slow to come back
        progress.ProgressDisplay.report = lambda self, text, *_: (
            text.startswith("Playing") and Path("asked").touch()
        )
    case "committing":  # the records then hold more than the journal counts
        on_call(5, journal.Journal, "commit", stall)
    case "full":
        once_saved(fill_the_disk)
    case "full-at-once":
        fill_the_disk()
    case "compiling":
        from citadels_sim.jit.native import compiler

        # As LLVM does, this ignores Ctrl-C.
        def optimise(library):
            while True:
                try:
                    stall()
                except KeyboardInterrupt:
                    continue

        compiler._InlinedLibrary._optimize_final_module = optimise
        compiler._EntryLibrary._optimize_final_module = optimise
main()
