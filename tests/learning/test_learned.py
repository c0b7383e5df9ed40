"""The player `learned`: where it works, what its intervals cover, and what is kept of it."""

import pickle
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from scipy import stats

import citadels_sim as cs
from citadels_sim.jit import cache
from citadels_sim.runner.progress import ProgressDisplay
from citadels_sim.training import learners
from tests.kit.kuhn_poker import in_a_file
from tests.lasting.support import tables_of, write
from tests.learning.support import BARE_KUHN, GAME, against_itself, blind_to_learners, smithy_use
from tests.support.command import command

QUICK = "learned:budget=300:runs=3"
TWO_RULES = {"rules": ["standard", "vanished"], "games": 300, "seed": 1}


@contextmanager
def own_cache():
    """Learners are cached only within the block. It yields a count of those that are trained."""
    kept, load, save = {}, cache.load, cache.save
    with (
        patch.object(
            cache, "load", lambda name: kept.get(name) if name.startswith("learner") else load(name)
        ),
        patch.object(
            cache,
            "save",
            lambda name, content: (kept.__setitem__ if name.startswith("learner") else save)(name, content),
        ),
        patch.object(learners, "_learn", wraps=learners._learn) as training,
    ):
        yield training


def row(result, table, **columns):
    rows = result.tables[table]
    [found] = rows[(rows[list(columns)] == list(columns.values())).all(axis=1)].itertuples()
    return found


@pytest.mark.parametrize(
    "line",
    [
        f"simulate --players {QUICK}",
        f"simulate --players {QUICK},greedy --precision 0.1",
        "simulate --players ismcts:iterations=5:rollout=child.toml,greedy",
        f"compare --rules standard --rules vanished:twos_win=false --attribute --players {QUICK}",
        f"compare --strategies greedy,{QUICK} --against child.toml",
        f"sweep --vary rounds_to_win=1,2 --players {QUICK}",
        f"sweep --vary budget=200,300 --players {QUICK},greedy",
        f"tournament --strategies {QUICK},master,greedy",
        "simulate --players learned:budget=300:runs=1",
    ],
)
def test_every_verb_that_measures_takes_it_and_says_what_it_gained(line):
    write({"child.toml": f'extends = "{QUICK}"\nplace = [{{ best = "expected", chance = 0.1 }}]'})
    verb, flags = line.split(" ", 1)
    finished = command(f"{verb} {GAME} {flags} --games 300 --seed 1 --out run --full")
    assert finished.status == 0, finished.err
    assert "Over master, learning changed the win rate" in finished.out
    assert "do not adapt" not in finished.out
    assert set(cs.load("run").tables["learning"].rival) == {"master", "halfway"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tune --against learned", "needs one player"),
        ("priorities --decision place --against learned", "needs one player"),
        ("learn --start learned", "needs one player"),
        ("solve --against learned", "needs one player"),
        ("simulate --players learned,learned:runs=3", "the same `runs`"),
        ("simulate --players learned:runs=0", "runs"),
        ("simulate --players learned:budge=5", 'Did you mean "budget"'),
        ("simulate --players greedy,thief --skill-levels", "a number of players"),
        ("compare --strategies greedy,thief --skill-levels", "--strategies"),
    ],
)
def test_what_cannot_work_is_refused_before_any_training(line, message):
    verb, flags = line.split(" ", 1)
    with own_cache() as training:
        finished = command(f"{verb} {GAME} {flags}")
    assert (finished.status, training.call_count) == (2, 0)
    assert message in finished.err


def test_the_one_word_fills_the_table_unless_it_has_a_count():
    def seats(players):
        return len(cs.replay("bloody-inn", players, seed=1).run["players"])

    assert (seats("Learned:budget=2:runs=1"), seats("1xlearned:budget=2:runs=1")) == (4, 1)


def test_a_games_own_script_of_that_name_keeps_its_meaning():
    game = in_a_file(('"honest":', '"learned":'))
    assert "learning" not in cs.simulate(game, "learned,balanced", games=100, seed=1).run


def test_an_interval_is_students_over_the_learners():
    result = cs.compare(GAME, QUICK, **TWO_RULES | {"games": 60_000})
    games = result.records().query("seat == 0")
    means = games.groupby(["variant", games.deal % 3], observed=True).rounds.mean()
    expected = stats.ttest_rel(means["vanished"], means["standard"]).confidence_interval()
    found = row(result, "effects", metric="rounds")
    assert (found.low, found.high) == pytest.approx(tuple(expected), rel=0.02, abs=5e-4)


def test_each_deal_is_played_by_the_learner_in_its_file():
    games = cs.simulate(GAME, f"{QUICK},greedy", games=60, seed=1, out="run").records()
    for turn in range(3):
        alone = cs.simulate(GAME, f"run/learned-1-{turn + 1}.npz,greedy", games=60, seed=1).records()
        is_same = (games.score == alone.score) & (games.placements == alone.placements)
        assert [is_same[games.deal % 3 == each].all() for each in range(3)] == [
            each == turn for each in range(3)
        ]


def test_a_game_compared_with_itself_raises_no_more_alarms_than_it_should():
    write({"kuhn.py": BARE_KUHN})

    def alarms():
        return sum("changes" in against_itself("kuhn.py", seed, 400, 100_000, runs=5) for seed in range(12))

    most = stats.binom.ppf(0.95, 12, 0.05)
    assert alarms() <= most
    with blind_to_learners():
        assert alarms() > most


def test_the_same_rules_share_their_learners_and_so_cannot_differ():
    result = cs.compare(GAME, QUICK, **TWO_RULES | {"rules": ["standard"] * 2})
    assert not result.tables["effects"][["estimate", "low", "high"]].any(axis=None)


def test_a_learner_is_trained_once_for_its_content():
    with own_cache() as training:
        first = cs.compare(GAME, QUICK, **TWO_RULES, workers=1)
        assert training.call_count == 6
        cs.simulate(GAME, f"{QUICK},greedy", rules="standard:vanished_tower=true", games=10)
        assert training.call_count == 6
        cs.simulate(GAME, "learned:budget=300:runs=4", games=10)
        assert training.call_count == 7
        cs.simulate(GAME, f"{QUICK}:seed=1", games=10)
        assert training.call_count == 10
    with own_cache():
        assert tables_of(cs.compare(GAME, QUICK, **TWO_RULES, workers=13)) == tables_of(first)


def test_a_saved_run_keeps_its_learners_and_never_trains_them_again():
    live = cs.compare(GAME, QUICK, **TWO_RULES)
    games, longer = live.records(), cs.compare(GAME, QUICK, **TWO_RULES | {"games": 400})
    live.save("run")
    with own_cache() as training:
        for each in (cs.load("run"), pickle.loads(pickle.dumps(live))):
            assert each.records().equals(games)
        for index in range(6):
            scores = games.query(f"variant == 'vanished' and index == {index}").score.tolist()
            assert cs.replay("run", index=index, variant="vanished").outcome["scores"] == scores
        assert tables_of(cs.resume("run", games=400)) == tables_of(longer)
        assert training.call_count == 0


def test_a_damaged_learner_is_named_and_can_be_trained_again():
    cs.compare(GAME, QUICK, **TWO_RULES, out="run")
    before = cs.replay("run").events
    Path("run/learned-1-1.npz").write_bytes(b"PK")
    with pytest.raises(cs.InputError, match=r"learned-1-1\.npz.*delete it"):
        cs.replay("run")
    Path("run/learned-1-1.npz").unlink()
    assert cs.replay("run").events == before


def test_ctrl_c_in_training_keeps_the_learners_that_are_done():
    def press(_, text, share=None):
        if "Learning" in text and share >= 0.5:
            raise KeyboardInterrupt

    with own_cache(), patch.object(ProgressDisplay, "report", press), pytest.raises(cs.Interrupted):
        cs.compare(GAME, QUICK, **TWO_RULES, out="run", workers=1)
    kept = len(list(Path("run").glob("learned-*.npz")))
    with own_cache() as training:
        resumed = cs.resume("run")
    assert 3 <= kept == 6 - training.call_count
    assert tables_of(resumed) == tables_of(cs.compare(GAME, QUICK, **TWO_RULES))


def test_a_draft_of_a_study_learns_little_and_keeps_the_players_name():
    write(
        {
            "mine.toml": f'game = "{GAME}"\nseed = 1\n'
            '[[step]]\nname = "one"\nverb = "simulate"\nplayers = "learned,greedy"\n'
            '[[step]]\nname = "game"\nverb = "replay"\nplayers = "learned,greedy"\n'
        }
    )
    with own_cache() as training:
        study = cs.run("mine.toml", quick=True)
    assert {call.args[0].budget for call in training.call_args_list} == {1000}
    assert study.steps["one"].run["players"] == ["learned", "greedy"]
    assert "first learns these very rules" in study._repr_html_()


def test_a_game_with_no_script_is_learned_from_its_rules():
    write({"kuhn.py": BARE_KUHN})
    result = cs.simulate("kuhn.py", "learned:budget=4e4", games=1000, seed=1)
    assert row(result, "learning", rival="random", metric="score").low > 0.05


def test_learners_that_gained_in_their_second_half_are_flagged():
    gains = iter(np.linspace(0.05, 0.06, 6))
    with own_cache(), patch.object(learners, "_gain", lambda *_: next(gains)):
        result = cs.simulate(GAME, QUICK, games=10, seed=1)
    assert result.run["learning"]["still_rising"] == ["standard"]
    assert "still added strength under standard" in " ".join(repr(result.full()).split())
    gains = iter([0.05, 0.01, 0.05, -0.01, 0.05, 0.0])
    with own_cache(), patch.object(learners, "_gain", lambda *_: next(gains)):
        assert not cs.simulate(GAME, QUICK, games=10, seed=1, workers=1).run["learning"]["still_rising"]


def test_they_stop_picking_a_useless_architect_and_using_a_useless_smithy():
    deck = "standard:smithy.copies=5:smithy.cost=2"
    rules = [deck, f"{deck}:architect_builds=0:architect_cards=0:smithy_cards=0"]
    result = cs.compare("citadels", "learned:budget=16000:runs=2", rules=rules, games=2000, seed=1, out="run")
    assert row(result, "effects", metric="pick_rate_architect").estimate < -0.3
    assert smithy_use(Path("run"), 1, 60) < smithy_use(Path("run"), 0, 60) / 4


def test_a_card_that_is_strictly_better_is_worth_more():
    rules = "standard:university.value=20"
    result = cs.cards("citadels", "learned:budget=1000:runs=4", rules=rules, games=800, seed=1)
    better, twin = (row(result, "cards", card=name, metric="worth") for name in ("University", "Dragon Gate"))
    assert better.low > twin.high


def test_variants_of_very_different_lengths_are_trained_in_the_same_way():
    rules = ["standard", "standard:districts_to_finish=1"]
    with own_cache() as training:
        cs.compare("citadels", "learned:budget=2:runs=1", rules=rules, games=2, seed=1)
    long, short = sorted(
        (call.args[0] for call in training.call_args_list), key=lambda task: -task.sample.decisions
    )
    assert short.sample.decisions < 40 < 150 < long.sample.decisions
    assert short.settings(short.start).least_advantage == long.settings(long.start).least_advantage > 0
