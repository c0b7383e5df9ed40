"""A position that is saved from a replay is the same position when it is read back."""

import shutil
import tomllib
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.positions import position_text, read_position, rules_in
from citadels_sim.engine.rng import Stream
from citadels_sim.games import GAMES
from citadels_sim.inputs.documents import Document
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.verbs.arguments import Setup
from tests.kit.kuhn_poker import in_a_file
from tests.support.command import command

TRIBUTE = Path(__file__).parents[1] / "kit" / "tribute.py"
WITH_EFFECTS = {
    "add": [
        {"name": "Mint", "colour": "purple", "cost": 1, "copies": 9, "effect": "turn: gain 1 then score 1"}
    ],
    "thief.effect": "action: draw 1",
}
TABLES = [
    *(
        (game.name, preset, seats)
        for game in GAMES
        for number, preset in enumerate(game.presets)
        for seats in (
            [game.player_counts[number % len(game.player_counts)]] if number else game.player_counts
        )
    ),
    ("citadels", WITH_EFFECTS, 4),
    ("citadels", "standard:killed_gathers=true:duplicates=allowed:University.cost=2", 5),
    ("gold-fortress", "reconstruction:columns=5", 1),
]


def played_on(plan, table, secret):
    """Return a digest of every choice in one game from here, and the scores."""
    game, rules, state = plan.game, plan.variants[0].rules, plan.game.state.new()
    context = Playthrough(plan, plan.variants[0], 0).context
    game.resample(state, table, secret, rules, Stream.new())
    game.play_out(context, state, rules)
    return int(context.steps_digest), list(state.table.scores)


def round_trip(plan, game):
    """Check the position at hand, and return whether its words alone were enough."""
    known, seats = game.known(), plan.seats
    text = position_text(known, plan.variants[0].ruleset, seats, "")
    document = Document.parse(text, "saved.toml")
    ruleset = rules_in(plan.game, document).at_table(seats)
    again = read_position(document, ruleset, seats)
    [secret] = again.known.secrets
    assert again.description["position"] == game.view(game.table.seat), text
    assert (again.seat, again.decision, again.legal) == (
        game.table.seat,
        game.table.decision,
        known.secrets[0].legal,
    )
    assert played_on(plan, again.known.table, secret) == played_on(plan, known.table, known.secrets[0]), text
    return "[records]" not in text


@pytest.mark.parametrize(("name", "rules", "seats"), TABLES, ids=str)
@settings(max_examples=2)
@given(seed=st.integers(0, 10**6), first=st.integers(0, 28))
def test_it_has_the_same_view_and_legal_actions_and_plays_on_alike(name, rules, seats, seed, first):
    plan = Setup(find_game(name), rules, seed).plan(["master"] * seats)
    game, number = Playthrough(plan, plan.variants[0], 0), 0
    while not game.is_over:
        if number % 29 == first:
            round_trip(plan, game)
        game.advance()
        number += 1


@pytest.mark.parametrize(
    ("name", "typed"),
    [("citadels", {"pick"}), ("bloody-inn", {"action"}), ("tower-of-doubt", None), ("gold-fortress", None)],
)
def test_the_decisions_that_can_be_typed_are_saved_in_words_alone(name, typed):
    plan = Setup(find_game(name), seed=1).plan()
    game, in_words, latest = Playthrough(plan, plan.variants[0], 0), Counter(), None
    while not game.is_over:
        is_new_turn = (
            name == "citadels" and game.decision == "turn" and latest != (latest := game.view(0)["called"])
        )
        if typed is None or game.decision in typed or is_new_turn:
            in_words[round_trip(plan, game)] += 1
        game.advance()
    assert in_words[True] > 20
    assert in_words[False] <= 3 * (name == "citadels")  # in the round in which a Haunted City is built


@pytest.mark.parametrize("name", [*(game.name for game in GAMES), "kuhn", "tribute"])
def test_replay_saves_the_position_before_the_nth_decision_and_play_goes_on_from_it(name):
    name = {"kuhn": in_a_file(), "tribute": shutil.copy(TRIBUTE, "tribute.py")}.get(name, name)
    told = cs.replay(name, seed=2, views=True)
    decisions = [event for event in told.events if event["event"] == "decision"]
    for number in {1, 2, len(decisions) // 2 + 1, len(decisions)}:
        assert command(f"replay {name} --seed 2 --at {number} --save at{number}.toml").status == 0
        first = next(
            each for each in cs.replay(name, from_=f"at{number}.toml", views=True).events if "legal" in each
        )
        for key in ("seat", "decision", "legal", "view"):
            assert first[key] == decisions[number - 1][key]
    refused = command(f"replay {name} --seed 2 --at {len(decisions) + 1} --save late.toml")
    assert f"its last is decision {len(decisions)}." in refused.err
    assert not Path("late.toml").exists()


def test_a_saved_position_brings_its_rules_and_its_number_of_players():
    cs.replay(
        "citadels", 6, rules={"extends": "edition-2016", "Keep.cost": 1}, seed=1, at=3, save="mine.toml"
    )
    run = cs.simulate("citadels", from_="mine.toml", games=10, seed=1).run
    assert len(run["players"]) == 6
    assert run["rules"] == cs.simulate("citadels", rules="edition-2016:Keep.cost=1", games=1).run["rules"]


def test_a_position_with_records_refuses_edits_and_other_rules():
    decisions = [each["decision"] for each in cs.replay("citadels", seed=1).events if "legal" in each]
    cs.replay("citadels", seed=1, at=decisions.index("build") + 1, save="mid.toml")
    text = Path("mid.toml").read_text("utf-8")
    assert "records" in tomllib.loads(text)
    Path("words.toml").write_text(text.replace("round = 1", "round = 2"), "utf-8")
    Path("records.toml").write_text(text.replace("round_number = 1", "round_number = 2"), "utf-8")
    for line in ("words.toml", "records.toml", "mid.toml --rules standard:colour_bonus=5"):
        assert (
            "cannot be changed or played under other rules" in command(f"simulate citadels --from {line}").err
        )


@pytest.mark.parametrize(
    "file", sorted((Path(__file__).parent / "format-1").glob("*.toml")), ids=lambda path: path.stem
)
def test_positions_of_format_1_still_open(file):
    saved = tomllib.loads(file.read_text("utf-8"))
    game = in_a_file() if file.stem == "kuhn" else saved["game"]
    told = cs.replay(game, from_=file, seed=1, views=True)
    first = next(each for each in told.events if "legal" in each)
    assert (first["seat"], first["decision"]) == (saved["me"], saved["decision"])
    plain = {key: value for key, value in saved.items() if isinstance(value, int) and key in first["view"]}
    assert plain
    assert plain.items() <= first["view"].items()
