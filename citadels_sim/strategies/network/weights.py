"""Weights laid out for compiled code. Rows are found by name, so a player outlives new inputs, cards and decisions."""

from collections.abc import Iterable, Iterator

import numpy as np

from citadels_sim.engine.game import Game
from citadels_sim.engine.reading_rules import read_rules
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.layers import LAYER_BYTES, WIDTH
from citadels_sim.jit.records import aligned_zeros
from citadels_sim.strategies.network.derived import encoder_of
from citadels_sim.strategies.network.forward import Network
from citadels_sim.strategies.network.learning import ROWS_IN_A_GROUP
from citadels_sim.strategies.network.player import CRITIC, MAX_ROWS, LearnedPlayer

OUTPUT = " (output)"  # ends the name of a row of output weights


def row_names(ruleset: Ruleset) -> Iterator[str]:
    for _, name, is_identity in encoder_of(ruleset.game).inputs.named(ruleset.vocabularies):
        yield from (name, name + OUTPUT) if is_identity else (name,)


def check_inputs(player: LearnedPlayer, game: Game) -> None:
    """Refuse a player that would not see what it learned to play by. In a built-in game, the cards may be others."""
    inputs, learned = encoder_of(game).inputs, [name.removesuffix(OUTPUT) for name in player.inputs]
    if game.observation:
        blocks = {block.name.partition(":")[0] for block in inputs.blocks.values()}
        lost = [name for name in learned if name.partition(":")[0] not in blocks]
    else:
        known = {name for _, name, _ in inputs.named(read_rules(game, None).vocabularies)}
        lost = [name for name in learned if name not in known]
    lost += [name for name in player.tables if name not in (CRITIC, *game.decisions)]
    if lost or not learned:
        fault = (
            f'learned to play by "{lost[0]}", which {game.title} does not have' if lost else "has no inputs"
        )
        raise InputError(f"this player {fault}, so it would play blind. Make a new one with `learn`.")


class Weights:
    """`array` is indexed by table, row and unit. Row 0 stays zero, and serves every input that has no row."""

    def __init__(self, game: Game, names: Iterable[str]) -> None:
        self.game, self.names = game, ["", *dict.fromkeys(names)]
        self._rows = {name: number for number, name in enumerate(self.names)}
        self._tables = {name: int(number) for name, number in game.decisions.items()}
        self._tables[CRITIC] = max(self._tables.values()) + 1
        shape = self._tables[CRITIC] + 1, -(-len(self.names) // ROWS_IN_A_GROUP) * ROWS_IN_A_GROUP
        if shape[0] * shape[1] > MAX_ROWS:
            raise InputError(
                f"{game.title} has too many decisions and numbers in its state for a network. "
                "Give it `Inputs` that say what matters."
            )
        self.array = aligned_zeros(shape[0] * shape[1] * LAYER_BYTES).view(np.int16).reshape(*shape, WIDTH)

    def take_from(self, player: LearnedPlayer) -> np.ndarray:
        """Copy its rows, less those of any decision that the game lacks. Returns which rows were copied."""
        tables = np.array([self._tables.get(name, -1) for name in player.tables], int)[player.places[:, 0]]
        rows = np.array([self._rows.get(name, 0) for name in player.inputs], int)[player.places[:, 1]]
        is_known, copied = (tables >= 0) & (rows > 0), np.zeros(self.array.shape[:2], bool)
        self.array[tables[is_known], rows[is_known]] = player.weights[is_known]
        copied[tables[is_known], rows[is_known]] = True
        return copied

    def player(self, is_kept: np.ndarray, summary: str) -> LearnedPlayer:
        tables, rows = np.nonzero(is_kept)
        (used_tables, table_places), (used_rows, row_places) = (
            np.unique(each, return_inverse=True) for each in (tables, rows)
        )
        table_names = {number: name for name, number in self._tables.items()}
        return LearnedPlayer(
            self.game.name,
            summary,
            [table_names[number] for number in used_tables],
            [self.names[number] for number in used_rows],
            np.column_stack([table_places, row_places]).astype(np.int32),
            self.array[tables, rows],
        )

    def network(self, ruleset: Ruleset) -> Network:
        """It is good for as long as these weights are kept. The first call for a game compiles its observation."""
        network, encoder = Network.new(), encoder_of(self.game)
        network.observe, network.weights = encoder.observe.address, self.array.ctypes.data
        network.table_bytes, network.critic = self.array.strides[0], self._tables[CRITIC]
        rows, output_rows = network.rows, network.output_rows
        for number, name, is_identity in encoder.inputs.named(ruleset.vocabularies):
            rows[number] = self._rows.get(name, 0) * LAYER_BYTES
            if is_identity:
                output_rows[number] = self._rows.get(name + OUTPUT, 0) * LAYER_BYTES
        return network
