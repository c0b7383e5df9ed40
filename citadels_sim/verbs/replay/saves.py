"""`replay --save FILE --at N`. A .toml file gets a position, and any other a game's own kind of save."""

from dataclasses import dataclass
from pathlib import Path

from citadels_sim.engine.game import Game
from citadels_sim.engine.hooks import Known, SaveFormat
from citadels_sim.engine.play import MAX_STEPS
from citadels_sim.engine.positions import position_text
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import check_ending, user_path, write_new_file
from citadels_sim.inputs.outputs import check_new_file
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.verbs.arguments import ENDING, file_name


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
        choices = []
        for made in range(1, self.at):
            choices.append(game.vocabulary.names[action := game.decide()])
            game.new_events()
            game.apply(action)
            if game.is_over:
                raise InputError(f"this game has no decision {self.at}: its last is decision {made}.")
        remark = (
            f"What seat {game.table.seat} knows before decision {self.at} of a game of {game.game.title}."
        )
        deal = {
            "seed": int(game.context.config.seed),
            "deal": int(game.context.index // game.context.rotations),
        }
        history = None if game.variant.loaded else {**deal, "choices": choices}
        return position_text(Known.of(game.state), game.variant.ruleset, len(game.players), remark, history)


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
