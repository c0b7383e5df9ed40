"""A learned player as a strategy, and its file."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import citadels_sim as cs
from citadels_sim.games import GAMES
from citadels_sim.store.migrations import EARLIER_MASTERS
from citadels_sim.strategies.network.player import pack, read_player, unpack
from tests.lasting.support import GIVE_UP_SECONDS, started, tables_of, write
from tests.learning.support import BARE_KUHN, GAME, SMALL, decisions_of, kuhn_exploitability, kuhn_strategy
from tests.support.command import command

# The second has rows for situations, and all that it knows is in a specialist for two players.
SAMPLES = [Path(__file__).with_name(f"kuhn-format-{each}.npz") for each in (1, 2)]


@pytest.fixture
def mine(learned):
    learned.player.save("mine.npz")
    return Path("mine.npz")


def win_rate(game, players, games=4000, **more):
    return cs.simulate(game, players, games=games, seed=1, **more).tables["strategies"].iloc[0]


def test_a_file_plays_as_the_player_did_and_goes_by_its_name(learned, mine):
    from_file, live = (win_rate(GAME, [each, "greedy"]) for each in (mine, learned.player))
    assert (from_file.strategy, live.strategy) == ("mine", "learned")
    assert from_file.estimate == live.estimate
    assert pickle.loads(pickle.dumps(learned)).player == learned.player
    with pytest.raises(cs.InputError, match="nothing is ever overwritten"):
        learned.player.save(mine)


@pytest.mark.parametrize(
    "line",
    [
        "compare --rules standard --rules vanished --players mine.npz,greedy --games 100",
        "compare --strategies mine.npz,master --against greedy --games 100",
        "sweep --vary rounds_to_win=1,2 --players mine.npz,greedy --games 100",
        "tournament --strategies mine.npz,master,greedy --games 300",
        "tune --against mine.npz --budget 500 --games 100",
        "simulate --players ismcts:iterations=20:rollout=mine.npz,greedy --games 10",
        "replay --players mine.npz,greedy --seed 1 --index 0",
    ],
)
def test_every_verb_takes_one(mine, line):
    verb, flags = line.split(" ", 1)
    finished = command(f"{verb} {GAME} {flags}")
    assert finished.status == 0, finished.err
    assert "mine" in finished.out


def test_a_script_may_leave_decisions_to_one(mine):
    write({"child.toml": 'extends = "mine.npz"\nplace = [{ best = "expected", chance = 0.5 }]'})
    chosen = [each for index in range(3) for each in decisions_of(GAME, "2xchild.toml", index)]
    assert {each["rule"] for each in chosen} == {"mine", "child.toml:2"}


def test_it_never_takes_what_a_script_avoids():
    cautious = {"extends": "master", "pick": {"avoid": "king"}}
    picks = [
        each
        for index in range(3)
        for each in decisions_of("citadels", [cautious] * 4, index)
        if each["decision"] == "pick"
    ]
    assert any("king" in each["legal"] for each in picks)
    assert all("king" not in (each["choice"], *each["odds"]) for each in picks)


@pytest.mark.parametrize("is_file", [True, False])
def test_a_saved_run_keeps_its_own_copy(learned, mine, is_file):
    players = [mine if is_file else learned.player, "greedy"]
    cs.simulate(GAME, players, games=200, seed=1, out="run")
    longer = cs.simulate(GAME, players, games=400, seed=1)
    mine.unlink()
    assert tables_of(cs.resume("run", games=400)) == tables_of(longer)
    assert cs.report("run", out="report")


def test_a_replay_shows_the_odds_and_the_estimate_of_winning():
    games = [decisions_of(GAME, "2xmaster", index) for index in range(40)]
    for each in games[0]:
        assert sorted(each["odds"]) == sorted(each["legal"])
        assert sum(each["odds"].values()) == pytest.approx(1, abs=0.001)
    wins = [
        cs.replay(GAME, "2xmaster", seed=1, index=index, seating="fixed").outcome["win_shares"]
        for index in range(40)
    ]
    errors = [
        (game[-1]["win_estimate"] - won[game[-1]["seat"]]) ** 2 for game, won in zip(games, wins, strict=True)
    ]
    assert np.mean(errors) < 0.2  # a constant half scores 0.25
    assert "expects to win" in command(f"replay {GAME} --players 2xmaster --seed 1 --index 0").out


def test_solve_finds_its_exact_best_response():
    solution = cs.solve(GAME, against="master", gap=0.1).tables["solution"].set_index("metric")
    assert 0 < solution.estimate["exploitability"] < 0.2


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_master_beats_expert(game):
    if game.usual_players == 1:
        assert win_rate(game.name, "master", 20_000).low > 0.88
    else:
        rivals = game.usual_players - 1
        assert win_rate(game.name, f"master,{rivals}xexpert", 2000).low > 1.1 / game.usual_players


@pytest.mark.parametrize("game", EARLIER_MASTERS)
def test_a_new_master_beats_the_one_before(game):
    assert win_rate(game, ["master", *[EARLIER_MASTERS[game]] * 3], 12_000).low > 0.255


def test_master_is_not_beaten_by_always_taking_the_emperor():
    habit, rules = {"extends": "master", "pick": ["emperor"]}, "edition-2016:rank_4=emperor"
    assert win_rate("citadels", [habit, "4xmaster"], rules=rules).high < 0.23


def test_a_specialist_plays_only_at_its_own_size_of_table():
    first, second = (cs.learn("bloody-inn", budget=64, games=2, seed=seed).player for seed in (1, 2))
    first.with_specialist(second, 3).save("both.npz")

    def scores(player, seats):
        return tables_of(cs.simulate("bloody-inn", [player] * seats, games=20, seed=1))["seats"]

    assert scores("both.npz", 3) == scores(second, 3) != scores(first, 3)
    assert scores("both.npz", 4) == scores(first, 4)


def test_only_a_player_that_needs_format_2_has_it(learned):
    long_game = cs.learn("bloody-inn", budget=64, games=2, seed=1).player
    assert [unpack(each.packed())[0]["format"] for each in (learned.player, long_game)] == [2, 1]


def test_an_input_that_has_no_name_gets_no_weights():
    """A killed Emperor gives the crown away after the last call, when no character is playing."""
    rules = "edition-2016:rank_4=emperor"
    player = cs.learn("citadels", rules=rules, start="random", budget=300, games=2, seed=1).player
    assert "crown" in player.tables
    assert win_rate("citadels", [player, "3xrandom"], 8, rules=rules).strategy == "learned"


def test_it_plays_with_cards_that_it_never_saw():
    cards = "\n".join(
        f"hall {cost} {colour},{colour},{cost},4"
        for cost in range(1, 6)
        for colour in ("red", "blue", "green", "yellow")
    )
    write({"deck.csv": f"name,colour,cost,copies\n{cards}"})
    assert win_rate("citadels", "master,3xbalanced", 2000, cards="deck.csv").low > 0.3


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_player_of_each_format_outlives_a_new_field_and_a_new_decision(sample):
    grown = BARE_KUHN.replace("    staked: Row", "    pot: int\n    staked: Row").replace(
        '"OPEN ANSWER"', '"CHAT ANSWER OPEN"'
    )
    grown = grown.replace("questions={", 'questions={Decision.CHAT: Question.among(Move, "Never asked."),')
    write(
        {
            "kuhn.py": BARE_KUHN,
            "later/kuhn.py": grown.replace(
                "    note(state, Event.MOVE", "    table.pot += 3\n    note(state, Event.MOVE"
            ),
        }
    )
    odds = kuhn_strategy("kuhn.py", sample)
    assert kuhn_exploitability(odds) < 0.02
    assert kuhn_strategy("later/kuhn.py", sample) == odds


def test_a_player_for_another_game_is_refused(mine):
    finished = command("simulate citadels --players mine.npz,3xbalanced")
    assert finished.status == 2
    assert "mine.npz" in finished.err
    assert GAME in finished.err


def repacked(content, header=(), **arrays):
    old_header, old_arrays = unpack(content)
    return pack(
        old_header | dict(header),
        **old_arrays | {name: change(old_arrays[name]) for name, change in arrays.items()},
    )


def with_a_pickle(content):
    np.savez(file := io.BytesIO(), header=np.array([{"format": 1}], object))
    return file.getvalue()


DAMAGE = {
    "empty": lambda content: b"",
    "text": lambda content: b"pick = 1",
    "cut short": lambda content: content[:-50],
    "one bit": lambda content: content[:3000] + bytes([content[3000] ^ 1]) + content[3001:],
    "pickle": with_a_pickle,
    "row out of range": lambda content: repacked(content, places=lambda places: places + 5000),
    "negative row": lambda content: repacked(content, places=lambda places: -places),
    "narrow": lambda content: repacked(content, weights=lambda weights: weights[:, :32]),
    "floats": lambda content: repacked(content, weights=lambda weights: weights / 2),
    "no names": lambda content: repacked(content, {"inputs": None}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_refused(mine, damage):
    mine.write_bytes(DAMAGE[damage](mine.read_bytes()))
    with pytest.raises(cs.InputError, match=r"mine\.npz: .*damaged"):
        cs.simulate(GAME, "mine.npz,random")


def test_a_later_format_asks_for_a_later_release(mine):
    mine.write_bytes(repacked(mine.read_bytes(), {"format": 3}))
    with pytest.raises(cs.InputError, match="needs a newer citadels-sim"):
        cs.simulate(GAME, "mine.npz,random")


def test_a_processor_with_no_avx_learns_the_same_player(learned):
    flags = " ".join(f"--{name} {value}" for name, value in SMALL.items())
    line = f"-m citadels_sim learn {GAME} {flags} --save plain.npz --json"
    with started(*line.split(), NUMBA_CPU_NAME="generic") as process:
        assert process.wait(GIVE_UP_SECONDS) == 0, process.log.read_text()
    assert read_player(Path("plain.npz").read_bytes()) == learned.player
    assert json.loads(process.output.read_text())["tables"] == tables_of(learned)
