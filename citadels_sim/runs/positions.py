"""The handling of `--from` and `--save`, for games whose positions can be saved."""

import os
from dataclasses import dataclass
from pathlib import Path

from citadels_sim.engine.game import Game
from citadels_sim.engine.optional.saves import SaveFile, SaveFormat
from citadels_sim.engine.play import MAX_STEPS
from citadels_sim.games import GAMES
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import split_spec
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import input_path, read_text, user_path, write_new_file
from citadels_sim.inputs.names import spelling
from citadels_sim.reporting.writing import check_new_file
from citadels_sim.runner.playthrough import Playthrough


def read_from(game: Game, spec: object) -> SaveFile:
    """Read the saved position that `spec` names, as `FILE` or `FILE:shuffle=false`."""
    with error_context("--from"):
        _format_of(game)
        name, changes = split_spec(spec) if isinstance(spec, str) else (spec, {})
        path, is_shuffled = input_path(_name(name)), True
        for key, value in changes.items():
            is_shuffled = values.switch(value, spelling(key, ["shuffle"], "setting"))
        return SaveFile(str(path), read_text(path), is_shuffled)


@dataclass(frozen=True)
class SaveRequest:
    format: SaveFormat
    path: Path
    turn: int

    def carry_out(self, game: Playthrough) -> None:
        """Play a new game up to the start of the requested turn, and write that position."""
        with error_context("--at"):
            latest = 0
            while (turn := self.format.turn(game.state)) != self.turn:
                latest = turn or latest
                if game.is_over:
                    raise InputError(f"this game has no turn {self.turn}: its last is turn {latest}.")
                game.new_events()
                game.apply(game.decide())
            text = self.format.write(game.state, game.rules, game.variant.ruleset.vocabularies)
        with error_context("--save"):
            write_new_file(self.path, text)


def read_save(game: Game, save: object, at: object) -> SaveRequest | None:
    if save is None and at is None:
        return None
    with error_context("--at" if save is None else "--save"):
        saves = _format_of(game)
        if save is None or at is None:
            raise InputError("--save FILE and --at TURN go together: say where to save, and when.")
        path = user_path(_name(save))
        check_new_file(path)
    with error_context("--at"):
        return SaveRequest(saves, path, values.whole_number(at, "the turn", 1, MAX_STEPS))


def _format_of(game: Game) -> SaveFormat:
    if game.saves is None:
        able = ", ".join(each.name for each in GAMES if each.saves)
        raise InputError(f"{game.title} cannot be saved or loaded. Games that can: {able}.")
    return game.saves


def _name(name: object) -> str:
    if not isinstance(name, str | os.PathLike) or name == "":
        raise InputError(f"expected the name of a file, not {values.shown(name)}.")
    return str(os.fspath(name))
