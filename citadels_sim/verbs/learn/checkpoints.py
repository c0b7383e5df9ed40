"""Training in short stretches, with a learning curve, and a checkpoint from which `resume` goes on."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from citadels_sim.inputs.errors import InputError
from citadels_sim.reporting.writing import write_whole
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.stopping import undisturbed
from citadels_sim.runner.training.trainer import Trainer
from citadels_sim.runs.jobs import Rows
from citadels_sim.strategies.network.player import pack, unpack

_NAME, _FORMAT = "training.npz", 1
_POINTS = 20  # of the learning curve
_STRETCH_SECONDS, _SAVE_SECONDS = 0.25, 20.0


def train(trainer: Trainer, runner: Runner, progress: Rows, glance: Callable[[], Rows]) -> None:
    """Finish the training, and add a row from `glance` to `progress` at each point of the curve."""
    path = runner.folder and runner.folder / _NAME
    if path and path.exists():
        progress += _restore(trainer, path)
    points = sorted(
        {math.ceil(trainer.updates * (point / _POINTS) ** 1.5) for point in range(1, _POINTS + 1)}
    )
    stretch, saved_at = 1, time.perf_counter()
    try:
        for point in points[len(progress) :]:
            while trainer.updates_done < point:
                _report(trainer, runner, progress)
                stretch = _advance(trainer, runner, min(stretch, point - trainer.updates_done))
                if path and time.perf_counter() - saved_at > _SAVE_SECONDS:
                    _save(trainer, runner, progress, path)
                    saved_at = time.perf_counter()
            progress += [{"trained": trainer.games_done, **row} for row in glance()]
    finally:
        runner.games = trainer.games_done
        if path and trainer.updates_done and trainer.is_at_rest:
            with suppress(OSError):  # only `resume` reads it, so it must not cost the run its player
                _save(trainer, runner, progress, path)


def _advance(trainer: Trainer, runner: Runner, updates: int) -> int:
    """Returns how many updates the next stretch should have."""
    started = time.perf_counter()
    trainer.advance(trainer.updates_done + updates)
    runner.timing.play_s += (took := time.perf_counter() - started)
    return max(round(updates * min(_STRETCH_SECONDS / max(took, 1e-6), 4)), 1)


def _report(trainer: Trainer, runner: Runner, progress: Rows) -> None:
    text = f"Learning: {trainer.games_done:,} games"
    for row in progress[-1:]:
        figure = (
            f"wins {row['estimate']:.0%}" if row["metric"] == "win_rate" else f"scores {row['estimate']:.3g}"
        )
        text += f", {figure}" + f" against {row['rival']}" * (trainer.seats > 1)
    runner.progress.report(text, trainer.updates_done / trainer.updates)


def _save(trainer: Trainer, runner: Runner, progress: Rows, path: Path) -> None:
    with undisturbed():
        header = {"format": _FORMAT, "course": trainer.digest, "progress": progress}
        write_whole(path, pack(header, **trainer.state()))
        runner.has_saved = True


def _restore(trainer: Trainer, path: Path) -> Rows:
    try:
        header, state = unpack(path.read_bytes(), most_bytes=math.inf)
        if is_same := (header["format"], header["course"]) == (_FORMAT, trainer.digest):
            trainer.restore(state)
            return list(header["progress"])
    except Exception:
        is_same = True
    fault = (
        "this file is damaged"
        if is_same
        else "another version of the game or of citadels-sim began this training"
    )
    raise InputError(f"{fault}. Delete the file, and `resume` will learn from the start.", str(path))
