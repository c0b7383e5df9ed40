"""A saved pile is the position, and play goes on from it."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import citadels_sim as cs
from citadels_sim.engine.hooks import SaveFile
from citadels_sim.games.gold_fortress.saves import SAVES
from citadels_sim.inputs.errors import InputError
from tests.gold_fortress import invariants
from tests.gold_fortress.house_rules import STRATEGIES
from tests.gold_fortress.positions import GAME, Position, position

# Version 1 of the format. Never rewrite this file: people's own saves look like it.
SAMPLE = Path(__file__).with_name("version_1.save")


def pile_of(game):
    return SAVES.write(game.state, game.rules, game.variant.ruleset.vocabularies)


def cards_in(text):
    return [" ".join(line.split()) for line in text.splitlines()[1:] if line and not line.startswith("#")]


def load_into(game, text):
    file = SaveFile("game.save", text, is_shuffled=False)
    return game.begin_from(SAVES.load(file, game.rules, game.variant.ruleset.cards).record)


def test_the_pile_is_stacked_as_the_publisher_says():
    game = position(["A B C", "", "D"], "AA BB CC", tasks="AAABB", mana="AB AC", unrevealed="CCCDD", gained=1)
    assert ", ".join(cards_in(pile_of(game))) == (
        "down CCCDD, up AAABB, down AB, down AC, up AA, up BB, up CC, "
        "down A, up C, up B, down D, up AACCB, up AA, up CC, up B"
    )


def kinds_of(places):
    return [
        "tasks" if places.tasks else "no tasks",
        f"{sum(map(bool, places.columns))} columns",
        f"{len(places.altar)} on the altar",
        *["empty treasure deck"] * (not places.treasure_deck),
        *["no tasks, and an altar"] * (bool(places.altar) and not places.tasks),
        *["no columns, and an altar"] * (bool(places.altar) and not any(places.columns)),
        *["one card of mana"] * (len(places.mana_deck) == 1),
    ]


def test_loading_a_saved_pile_restores_the_position():
    seen = Counter()

    # With fewer than four tasks at once, the treasure deck cannot run out before the game is won.
    @settings(max_examples=15, suppress_health_check=[HealthCheck.too_slow])
    @example("balanced", 10, True, 2)  # these two games hold every kind, whatever else is drawn
    @example("greedy", 2, False, 1)
    @given(st.sampled_from(STRATEGIES), st.sampled_from([2, 1, 4, 10]), st.booleans(), st.integers(0, 2**32))
    def every_turn_is_restored(strategy, max_tasks, has_opening_task, seed):
        rules = {"max_tasks": max_tasks, "opening_tasks": int(has_opening_task)}
        game, loaded = Position(GAME, strategy, rules, seed), Position(GAME, rules=rules)
        while not game.is_over and game.table.mana_left:
            if game.decision == "turn":
                saved = game.places
                load_into(loaded, pile_of(game))
                empty_last = sorted(saved.columns, key=lambda column: not column)
                assert loaded.places == replace(saved, columns=empty_last)
                assert loaded.options == game.options or game["just_revealed"]
                invariants.check(loaded.state, loaded.rules)
                seen.update(kinds_of(saved))
            game.apply(game.decide())
            game.new_events()

    every_turn_is_restored()
    assert seen.keys() == {
        *["tasks", "no tasks", "no tasks, and an altar", "no columns, and an altar"],
        *["empty treasure deck", "one card of mana"],
        *(f"{number} columns" for number in range(4)),
        *(f"{number} on the altar" for number in range(7)),
    }


def test_a_loaded_game_may_reveal_at_once():
    game = Position(GAME, rules={"opening_tasks": 0})
    while "reveal" not in game.options:
        game.apply(game.decide())
    assert "reveal" not in game.play("reveal").options
    assert "reveal" in load_into(game, pile_of(game)).options


# --save and --at


def test_a_replay_saves_the_start_of_a_turn(tmp_path):
    replay = cs.replay(GAME, seed=1, save=tmp_path / "game.save", at=12, views=True)
    view = next(each["view"] for each in replay.events if each.get("view", {}).get("turn") == 12)
    loaded = cs.replay(GAME, seed=1, from_=tmp_path / "game.save").run["from"]["position"]
    assert view["altar"]
    assert [loaded[key] for key in ["tasks", "sanctum", "altar"]] == [
        view[key] for key in ["tasks", "sanctum", "altar"]
    ]


def test_saving_with_an_empty_mana_deck_is_refused(tmp_path):
    turns = [each for each in cs.replay(GAME, "random", seed=1).events if each["event"] == "turn"]
    turn = next(each["turn"] for each in turns if each["mana"] == 0)
    with pytest.raises(InputError, match="--at: the mana deck is empty"):
        cs.replay(GAME, "random", seed=1, save=tmp_path / "game.save", at=turn)
    assert not any(tmp_path.iterdir())


def test_saving_overwrites_nothing(tmp_path):
    file = tmp_path / "game.save"
    file.write_text("mine")
    with pytest.raises(InputError, match="exists, and nothing is ever overwritten"):
        cs.replay(GAME, seed=1, save=file, at=1)
    assert file.read_text() == "mine"


@pytest.mark.parametrize(
    ("game", "name", "at", "complaint"),
    [
        (GAME, "game.save", 99, "--at: this game has no turn 99: its last is turn"),
        (GAME, "game.save", 0, "--at: the turn"),
        (GAME, "game.save", None, "go together"),
        (GAME, None, 3, "go together"),
        (GAME, "absent/game.save", 3, "--save: cannot write"),
        ("citadels", "game.save", 3, "--save: the name must end in .toml"),
    ],
)
def test_a_save_that_cannot_be_made_is_refused(tmp_path, game, name, at, complaint):
    with pytest.raises(InputError, match=complaint):
        cs.replay(game, seed=1, save=name and tmp_path / name, at=at)
    assert not any(tmp_path.iterdir())


# --from


def test_version_1_of_the_format_is_still_read_and_written():
    assert cs.replay(GAME, seed=1, from_=SAMPLE).run["from"]["summary"] == {
        "treasure deck": "6 face down",
        "tasks": "BBCCD",
        "mana deck": "18 face down",
        "sanctum": "D, AC, BD",
        "column 1, from the bottom": "D",
        "column 2, from the bottom": "DD, BB, B",
        "column 3, from the bottom": "none",
        "altar": "DDAAB (BB + AD + AD), CCDDA (A + CC + DD), AAABB (AC + AB + AB)",
    }
    text = SAMPLE.read_text(encoding="utf-8")
    written = pile_of(load_into(Position(GAME), text))
    assert (written.splitlines()[0], cards_in(written)) == (text.splitlines()[0], cards_in(text))


def mana_decks(source):
    replays = (cs.replay(GAME, seed=1, index=index, from_=source) for index in range(4))
    return {tuple(replay.events[0]["cards"]) for replay in replays}


def test_each_game_shuffles_the_face_down_cards_unless_told_not_to():
    [kept], shuffled = mana_decks(f"{SAMPLE}:shuffle=false"), mana_decks(SAMPLE)
    assert kept[:3] == ("B", "CD", "BD")
    assert [sorted(deck) for deck in shuffled] == [sorted(kept)] * 4


def test_a_run_plays_the_same_games_as_its_replays():
    records = cs.simulate(GAME, games=50, seed=2, from_=SAMPLE, workers=1).records()
    assert 3 <= records.score.min() < records.score.max() == 7
    for index in (0, 49):
        outcome = cs.replay(GAME, seed=2, index=index, from_=SAMPLE).outcome
        assert (records.score[index], records.turns[index]) == (
            *outcome["scores"],
            outcome["metrics"]["turns"],
        )


def test_every_variant_of_a_comparison_goes_on_from_the_pile():
    rules = ["reconstruction", "reconstruction:treasures_to_win=4"]
    effects = cs.compare(GAME, rules=rules, games=2000, seed=1, from_=SAMPLE, workers=1).tables["effects"]
    turns = effects.set_index("metric").loc["turns"]
    assert turns.baseline < 30
    assert turns.baseline + turns.estimate < 10
