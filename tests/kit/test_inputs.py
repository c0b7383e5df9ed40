"""A network sees every number of a user's game, and a player whose inputs are gone is refused."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import citadels_sim as cs
from citadels_sim.strategies.network.player import read_player
from tests.kit.kuhn_poker import in_a_file

PLAYER = Path(__file__).parents[1] / "learning" / "kuhn-format-1.npz"
STAKING = "    state.table.staked[0] = state"
CROWDED = (
    (
        "    staked: Row",
        "    legal: bool\n    board: Row[int] = row(40)\n    log: Row[int] = row(700)\n    staked: Row",
    ),
    ("    card: int", "    status: float\n    card: int"),
    (
        STAKING,
        "    state.table.legal, state.secrets[0].status, state.secrets[1].status = True, 1.0, 1.0\n"
        "    state.table.scores[0] = state.table.scores[1] = -8\n"
        f"    for place in range(40):\n        state.table.board[place] = (1 << 62) - 1\n{STAKING}",
    ),
)


def test_an_observation_has_every_number_of_a_crowded_table():
    environment = cs.gym_env(in_a_file(*CROWDED), "random")
    seen = dict(zip(environment.observation_names, environment.reset(seed=1)[0], strict=True))
    assert sum(value for name, value in seen.items() if "board" in name and "has bit" in name) == 40 * 62
    assert sum(seen[f"secret.card is:{card}"] for card in (1, 2, 3)) == 1
    assert (seen["table.legal is:1"], seen["secret.status"], seen["scores[me+1]"]) == (1, 1, -1)


def test_a_player_learns_its_own_card_at_a_crowded_table():
    player = cs.learn(
        file := in_a_file(*CROWDED), against="random", metric="score", budget=40_000, games=100, seed=1
    ).player
    made = cs.simulate(file, [player, "random"], games=20_000, seed=1).tables["strategies"]
    # Betting and calling with any card wins 0.375 chips. Only folding the lowest can win more.
    assert made.query("strategy == 'learned' and metric == 'score'").low.item() > 0.4


def test_a_player_is_refused_once_a_field_is_renamed():
    Path("kuhn.py").write_text(Path(in_a_file()).read_text().replace("staked", "paid"))
    with pytest.raises(cs.InputError, match=r'format-1\.npz: .* "table\.staked.* would play blind'):
        cs.simulate("kuhn.py", [PLAYER, "random"])


@pytest.mark.parametrize("game", ["kuhn.py", "tower-of-doubt"])
def test_a_player_that_matches_no_input_is_refused(game):
    in_a_file()
    player = replace(read_player(PLAYER.read_bytes()), game=game.removesuffix(".py"))
    strange = replace(player, inputs=[f"other {name}" for name in player.inputs])
    empty = replace(
        player, tables=[], inputs=[], places=np.zeros((0, 2), np.int32), weights=player.weights[:0]
    )
    for each in (strange, empty):
        with pytest.raises(cs.InputError, match="would play blind"):
            cs.simulate(game, [each, "random"])
