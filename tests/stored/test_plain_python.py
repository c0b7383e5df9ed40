"""A game in plain Python, with a position and a learned player, as its first release had them."""

from pathlib import Path

import citadels_sim as cs

FOLDER = Path(__file__).with_name("plain_python")
GAME = FOLDER / "bazaar.py"


def test_the_file_plays_the_same_games():
    records = cs.simulate(GAME, "4xrandom", games=1000, seed=1, quiet=True).records(quiet=True)
    assert records.groupby("seat").score.sum().tolist() == [9626, 9958, 10468, 10442]


def test_the_position_is_the_same_one():
    advice = cs.advise(GAME, FOLDER / "position.toml", players="4xrandom", games=100, seed=1, quiet=True)
    assert (
        advice.run["from"]["summary"]["table"]
        == "round: 3; supply size: 21; market: Palace, Palace, Palace, Silver, Silver"
    )


def test_the_learned_player_is_as_strong():
    rows = cs.simulate(GAME, [FOLDER / "player.npz", "3xrandom"], games=2000, seed=1, quiet=True).tables[
        "strategies"
    ]
    assert rows.query("strategy == 'player' and metric == 'win_rate'").estimate.item() > 0.8
