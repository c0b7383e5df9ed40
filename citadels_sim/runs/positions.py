"""The handling of `--from` and `--save`. A .toml file is a position, and any other is a game's own kind of save."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.optional.positions import Known
from citadels_sim.engine.optional.saves import SaveFile, SaveFormat
from citadels_sim.engine.play import MAX_STEPS
from citadels_sim.engine.positions.writing import position_text
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Document, Place, split_spec
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import check_ending, input_path, read_text, user_path, write_new_file
from citadels_sim.inputs.names import spelling
from citadels_sim.reporting.writing import check_new_file
from citadels_sim.runner.playthrough import Playthrough

PositionSpec = str | os.PathLike[str] | Mapping[str, Any]
ENDING = ".toml"


def read_from(game: Game, spec: object, flag: str = "--from") -> SaveFile | Document:
    """Read a mapping, a position's file, or a saved game as `FILE` or `FILE:shuffle=false`."""
    if isinstance(spec, Mapping):
        return Document(values.as_builtin(spec), Place("the position"))
    with error_context(flag):
        name, changes = split_spec(spec) if isinstance(spec, str) else (spec, {})
        path, is_shuffled = input_path(file_name(name)), True
        for key, value in changes.items():
            is_shuffled = values.switch(value, spelling(key, ["shuffle"], "setting"))
        text = read_text(path)
        # Version 0.1.0 wrote and read saved games under any name, so the content counts too.
        if game.saves and not (path.suffix.lower() == ENDING and re.search(r"^[^#\n]*=", text, re.MULTILINE)):
            return SaveFile(str(path), text, is_shuffled)
        if not is_shuffled:
            raise InputError("a position does not hold what is hidden, so that is always drawn afresh.")
        return Document.parse(text, str(path), path.parent)


@dataclass(frozen=True)
class SaveRequest:
    path: Path
    at: int
    format: SaveFormat | None  # None for a position

    def carry_out(self, game: Playthrough) -> None:
        """Play a new game up to the moment that was asked for, and write it."""
        with error_context("--at"):
            text = self._saved_game(game, self.format) if self.format else self._position(game)
        with error_context("--save"):
            write_new_file(self.path, text)

    def _saved_game(self, game: Playthrough, saves: SaveFormat) -> str:
        latest = 0
        while (turn := saves.turn(game.state)) != self.at:
            latest = turn or latest
            if game.is_over:
                raise InputError(f"this game has no turn {self.at}: its last is turn {latest}.")
            game.advance()
        return saves.write(game.state, game.rules, game.variant.ruleset.vocabularies)

    def _position(self, game: Playthrough) -> str:
        for made in range(1, self.at):
            game.advance()
            if game.is_over:
                raise InputError(f"this game has no decision {self.at}: its last is decision {made}.")
        remark = (
            f"What seat {game.table.seat} knows before decision {self.at} of a game of {game.game.title}."
        )
        return position_text(Known.of(game.state), game.variant.ruleset, len(game.players), remark)


def read_save(game: Game, save: object, at: object) -> SaveRequest | None:
    if save is None and at is None:
        return None
    with error_context("--at" if save is None else "--save"):
        if save is None or at is None:
            raise InputError("--save FILE and --at N go together: say where to save, and when.")
        path = user_path(file_name(save))
        saves = None if path.suffix.lower() == ENDING else game.saves
        if not saves:
            check_ending(path, ENDING)
        check_new_file(path)
    with error_context("--at"):
        return SaveRequest(
            path, values.whole_number(at, "the turn" if saves else "the decision", 1, MAX_STEPS), saves
        )


def file_name(name: object) -> str:
    if not isinstance(name, str | os.PathLike) or name == "":
        raise InputError(f"expected the name of a file, not {values.shown(name)}.")
    return str(os.fspath(name))
