"""Effects in play. The referees check them move by move."""

from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.engine.triggers import MAX_CHAINED
from citadels_sim.jit.compile_watch import watch_compiling
from tests.kit import tribute
from tests.kit.kuhn_poker import GUIDE, in_a_file
from tests.lasting.support import tables_of, write
from tests.support.command import command

OUTCOME = ["win_share", "score", "rounds"]
PASSIVE = {
    "citadels": [
        ("map-room", "end: score hand_size"),
        ("imperial-treasury", "end: score gold"),
        ("gold-mine", "gather_gold: gain 1"),
        ("statue", "end if has_crown: score 5"),
        ("poor-house", "turn_end if gold == 0: gain 1"),
        ("park", "turn_end if hand_size == 0: draw 2"),
        ("factory", "price if is_purple: discount 1"),
        ("wishing-well", "end: score purple_districts"),
        ("ivory-tower", "end if purple_districts == 1: score 5"),
        (
            "capitol",
            "end if max(red_districts, blue_districts, green_districts, yellow_districts, purple_districts) "
            ">= 3: score 3",
        ),
    ],
    "bloody-inn": [
        ("gardens", "morning: gain 2"),
        ("greenhouse", "end: gain 2 * checks"),
        ("per-exit", "end: gain 2 * red_exits"),
        ("per-annex", "built: gain 2 * red_annexes"),
    ],
}
ASKING = '''
EFFECTS = Effects()
EFFECTS.holders(Role)
ASKED = EFFECTS.questions(Decision.TARGET, Decision.EITHER)
PAID = EFFECTS.trigger("paid", "When you are paid", has_rival=True, may_ask=True)

@EFFECTS.step("give up {} point(s)")
def give(state: State, rules: Rules, seat: int, points: int) -> None:
    state.table.scores[seat] -= points

@EFFECTS.features.of_position
def points(table: Table, secret: BaseSecret, rules: Rules) -> int:
    """Your points."""
    return table.scores[table.seat]
'''
PAYING = """\
    if not answer_effect(state, payee):
        table.scores[payee] += 1
        table.debts.owing &= ~bit(table.seat)
        fire_by(state, rules, PAID, payee, 1, 0, table.seat)
    if ask_for_effects(state, rules):
        return
"""


def outcomes(game, card, **more):
    """Three of those powers count a Haunted City in its best colour, which an effect cannot."""
    rules = {"add": card, **({"haunted city.copies": 0} if game == "citadels" else {}), **more}
    return cs.simulate(game, "4xrandom", rules=rules, games=500, seed=1).records()[OUTCOME]


@pytest.mark.parametrize(
    ("game", "power", "effect"), [(game, *each) for game in PASSIVE for each in PASSIVE[game]]
)
def test_a_built_in_power_written_as_an_effect_gives_the_same_games(game, power, effect):
    if game == "citadels":
        card, more, built_in = {"colour": "purple", "cost": 2}, {"duplicates": "allowed"}, {"power": power}
    else:
        card = {"colour": "red", "rank": 0, "money": 8, "annex": "Shed"}
        more, built_in = {}, {"power": power, "amount": 2}
    card |= {"name": "Novelty", "copies": 8}
    expected = outcomes(game, card | built_in, **more)
    assert outcomes(game, card | {"effect": effect}, **more).equals(expected)
    assert not outcomes(game, card, **more).equals(expected)


def test_a_card_may_have_two_powers_and_an_effect_besides():
    card = {"name": "Vault", "colour": "purple", "cost": 2, "copies": 8}
    both = outcomes("citadels", card | {"power": "Map Room + imperial-treasury"})
    assert both.equals(outcomes("citadels", card | {"power": "map-room", "effect": "end: score gold"}))
    assert not both.equals(outcomes("citadels", card | {"power": "map-room"}))


def test_a_replay_tells_each_step_and_a_result_says_that_scripts_cannot_judge_it():
    rules = "standard:bishop.effect=turn: gain 1; end: score gold:starting_gold=3"
    played = cs.replay("citadels", rules=rules, seed=1)
    assert played.run["rules"]["starting_gold"] == 3
    assert ", by the Bishop: gain 1 gold." in repr(played)
    step = next(each for each in played.events if each["event"] == "effect")
    assert step == {**step, "source": "bishop", "step": "gain", "amount": 1}
    assert "cannot judge the effects of bishop" in repr(cs.simulate("citadels", rules=rules, games=10))
    assert "cannot judge" not in repr(cs.simulate("citadels", games=10))


def test_scripts_take_a_free_action_and_do_not_take_a_dear_one_blindly():
    def share(effect):
        plays = (
            cs.replay("citadels", rules={"king.effect": effect}, seed=1, index=each) for each in range(8)
        )
        turns = [each for play in plays for each in play.events if "use king" in each.get("legal", ())]
        return sum(each["choice"] == "end" for each in turns), sum(
            each["choice"] == "use king" for each in turns
        )

    assert share("action: gain 1")[0] == 0 < share("action: gain 1")[1]
    assert all(share("action: pay 1 then draw 1"))


def test_learned_players_use_a_good_action_and_shun_a_bad_one():
    rules = {"king.effect": "action: gain 3", "bishop.effect": "action: lose 30"}
    cs.simulate("citadels", "learned:runs=1", rules=rules, games=10, seed=1, out="run")
    plays = [
        cs.replay("citadels", "4xrun/learned-1-1.npz", rules=rules, seed=1, index=each, views=True)
        for each in range(25)
    ]

    def share(name):
        offers = (each for play in plays for each in play.events if name in each.get("legal", ()))
        turns = [each["choice"] for each in offers if each["view"]["players"][each["seat"]]["gold"]]
        return turns.count(name) / (turns.count(name) + turns.count("end"))

    assert share("use king") > 0.8
    assert share("use bishop") < 0.2  # of the turns with any gold to lose


def test_another_number_compiles_nothing_and_can_be_swept():
    rules = "standard:castle.effect=gather_gold: gain 1"
    cs.simulate("citadels", rules=rules, games=10)
    with watch_compiling() as watch:
        swept = cs.sweep("citadels", rules=rules, vary="Castle.Effect.1=0,3", games=500, seed=1).tables[
            "sweep"
        ]
    assert watch.functions == 0
    plain = cs.simulate("citadels", rules="standard:castle.effect=gather_gold: gain 3", games=500, seed=1)
    rounds = swept.query("metric == 'rounds'").set_index("Castle.Effect.1").estimate
    assert rounds[0] > rounds[3] == plain.tables["metrics"].estimate[0]


def test_a_saved_run_replays_its_effects_and_attributes_them():
    write({"new.csv": "name,colour,cost,copies,effect\nMine,red,1,6,gather_gold: gain 1"})
    rules = ["standard", "standard:add=new.csv:bishop.effect=turn: gain 1"]
    result = cs.compare("citadels", rules=rules, attribute=True, games=200, seed=1, out="run")
    assert set(result.tables["attribution"].option) == {"cards", "bishop.effect"}
    write({"new.csv": ""})
    assert cs.load("run").records().equals(result.records())
    assert tables_of(cs.resume("run", games=300))["effects"]


def test_effects_that_would_build_for_ever_are_cut_short():
    card = {"name": "Tomb", "colour": "purple", "cost": 0, "copies": 100, "power": "necropolis"}
    effect = "built: draw 30 then builds 10 then gain 30 * 1e90 * 1e90 * 1e90 * 1e90"
    rules = {"cards": [card | {"effect": effect}], "duplicates": "allowed", "max_rounds": 3}
    for index in range(5):
        built = 0
        for event in cs.replay("citadels", "2xrandom", rules=rules, seed=1, index=index).events:
            built = 0 if event["event"] == "end_turn" else built + (event["event"] == "build")
            assert built <= 13
            assert event.get("amount", 0) <= 30


def test_play_says_what_cards_do_and_when_an_effect_acts(monkeypatch):
    typed = iter(["look", *["1"] * 25, "quit"])
    monkeypatch.setattr("builtins.input", lambda _: next(typed))
    write({"deck.csv": "name,colour,cost,copies,power,effect\nForge,red,1,60,smithy,gather_gold: gain 1"})
    out = command("play citadels --cards deck.csv --rules standard:smithy_price=1 --seed 1").out
    assert "Once a turn, you may pay 1 gold for 3 cards. After you gather gold, gain 1 gold." in out
    assert ", by the Forge: gain 1 gold" in out


def guides_edits():
    block = GUIDE.partition("## Effects")[2].split("```")[1].partition("\n")[2]
    declared, fired = block.split("# in `apply`, after a bet:\n")
    return [
        (
            "Decision = IntEnum",
            "from citadels_sim.kit import EffectRules, Effects, EffectState, fire\nDecision = IntEnum",
        ),
        ("Rules(BaseRules)", "Rules(EffectRules)"),
        ("State(BaseState)", "State(EffectState)"),
        ("@kernel\ndef draw_other", f"{declared}\n@kernel\ndef draw_other"),
        ("    if move == Move.BET:\n", f"    if move == Move.BET:\n        {fired.splitlines()[0]}\n"),
        ("    start=start,", "    start=start,\n    effects=EFFECTS,"),
    ]


def test_a_users_game_may_fire_an_effect_under_its_default_rules():
    preset = '    presets={"standard": Preset("Keen.", {"opener.effect": "bet: stake 1"})},\n    start=start,'
    game = in_a_file(
        *guides_edits(), ("import EffectRules", "import Preset, EffectRules"), ("    start=start,", preset)
    )
    events = cs.replay(game, "2xrandom:open=bet", seed=1).events
    assert [each["words"] for each in events if each["event"] == "effect"] == ["stake 1 more chip"]


def test_a_users_game_has_effects_of_its_own_and_a_chain_of_them_ends():
    chain = "    state.table.staked[seat] += chips\n"
    game = in_a_file(*guides_edits(), (chain, f"{chain}    fire(state, rules, BET, seat, bit(seat), 0)\n"))
    rules = "standard:opener.effect=bet if first: stake 1"
    events = cs.replay(game, "2xrandom:open=bet", rules=rules, seed=1).events
    assert [each["words"] for each in events if each["event"] == "effect"] == ["stake 1 more chip"] * (
        1 + MAX_CHAINED
    )
    assert (
        cs.list_rules(game, rules=rules).tables["powers"].does[0]
        == "After you bet, if you spoke first, stake 1 more chip."
    )


def test_a_users_game_can_let_its_effects_ask_and_aim_at_a_rival():
    source = Path(tribute.__file__).read_text("utf-8")
    for old, new in [
        ('"Decision", "PAY")', '"Decision", "PAY TARGET EITHER")\nRole = IntEnum("Role", "PAYER", start=0)'),
        (
            "    BaseRules,",
            "    Agenda, EffectRules, Effects, EffectState, answer_effect, ask_for_effects, fire_by,",
        ),
        ("Rules(BaseRules)", "Rules(EffectRules)"),
        ("State(BaseState)", "State(EffectState)"),
        ("    debts: Debts\n", "    debts: Debts\n    agenda: Agenda\n"),
        ("@kernel\ndef next_payer", f"{ASKING}\n@kernel\ndef next_payer"),
        ("    table.scores[payee] += 1\n    table.debts.owing &= ~bit(table.seat)\n", PAYING),
        ('a coin.")},', 'a coin."), **ASKED},\n    effects=EFFECTS,'),
        ('name="tribute"', 'name="asking-tribute"'),
    ]:
        assert old in source
        source = source.replace(old, new, 1)
    write({"asking.py": source})
    rules = "standard:payer.effect=paid if not most_points: they give 1 or choose rival then they give 2"
    events = [
        each
        for index in range(6)
        for each in cs.replay("asking.py", "3xrandom", rules=rules, seed=1, index=index).events
    ]
    assert {each.get("decision") for each in events} >= {"either", "target"}
    steps = [each for each in events if each["event"] == "effect"]
    assert {each["words"] for each in steps} >= {"P0 gives up 1 point", "P1 gives up 2 points"}
    assert all(each["rival"] != each["seat"] for each in steps)
    assert (
        cs.simulate("asking.py", "ismcts:iterations=9,2xrandom", rules=rules, games=30, seed=1).run["games"]
        == 30
    )
