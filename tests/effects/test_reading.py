"""Effects as people write them, and their slips."""

import pytest

import citadels_sim as cs
from citadels_sim.jit.compile_watch import watch_compiling
from tests.lasting.support import write


def words(effect, game="citadels"):
    name = "Castle" if game == "citadels" else "Abbot"
    powers = cs.list_rules(game, rules={name: {"effect": effect}}).tables["powers"]
    return powers.set_index("name").does[name]


@pytest.mark.parametrize(
    ("effect", "told"),
    [
        ("build if is_red: gain 1", "After you build any later district, if it is red, gain 1 gold."),
        (
            "end: score hand_size // 2",
            "At the end of the game, score N points, where N is the number of cards in your hand divided by 2 and "
            "rounded down.",
        ),
        (
            "action: pay 2 and draw 1 or nothing",
            "Once in your turn, when you choose, either pay 2 gold if you can, then draw 1 card; or do nothing.",
        ),
        (
            "turn if not has_crown and gold <= 1: draw 2",
            "At the start of your turn, if you do not hold the crown and you have at most 1 gold, draw 2 cards.",
        ),
        (
            "turn if to_go > rival_to_go: gain 1",
            "At the start of your turn, if the number of districts that your city lacks is more than the number that "
            "the largest rival city lacks, gain 1 gold.",
        ),
        (
            "rival_turn if is_king and their_gold > gold: they lose 1",
            "At the start of a rival's turn, if it is the King and their gold is more than your gold, they lose up to "
            "1 gold.",
        ),
        (
            "immune: killed, robbed",
            "While you have this, the Assassin cannot kill you, and the Thief cannot rob you.",
        ),
        (
            "turn: gain has_crown or score",
            "At the start of your turn, gain N gold, where N is 1 if you hold the crown or your score is not 0, and "
            "otherwise 0.",
        ),
    ],
)
def test_an_effect_is_said_back_in_plain_words(effect, told):
    assert words(effect) == told


@pytest.mark.parametrize(
    "typed",
    [
        "Gather Gold : GAIN 1 ; END: score -2;",
        "gather-gold：gain　１；end：score −2",
        "gather_gold: gain 1\nend: score -2",
        "gather_gold:gain 1.0;\n end:score-2",
    ],
)
def test_case_width_and_spacing_do_not_matter(typed):
    assert words(typed) == words("gather_gold: gain 1; end: score -2")


@pytest.mark.parametrize(
    ("effect", "message"),
    [
        ("biuld: gain 1", 'unknown trigger "biuld". Did you mean "build"'),
        ("build: gian 1", 'unknown step "gian". Did you mean "gain"'),
        ("build if is_rde: gain 1", 'unknown feature "is_rde". Did you mean "is_red"'),
        ("rival_biuld: gain 1", 'Did you mean "rival_build"'),
        ("rival_destroyed: gain 1", 'unknown trigger "rival_destroyed". Choose from turn,'),
        ("kill: gain 1", 'unknown trigger "kill". Choose from turn,'),
        ("turn: play 1", 'unknown step "play". Choose from'),
        ("turn if rival_crown: gain 1", 'unknown feature "rival_crown". `citadels-sim rules'),
        ("turn: they pay 1", 'Write "choose rival then they pay"'),
        ("turn: choose rival then steal 1", "nothing is done to the rival"),
        ("turn: choose rival then look 2", "takes no amount"),
        ("turn if their_gold: gain 1", "there is none yet"),
        ("crown: gain 1 or draw 1", "cannot ask a question"),
        ("robbed: gain 1 then keep 2", "an effect of its own"),
        ("turn: nothing", "one side of a choice"),
        ("turn: gain rival_playable", "only one player sees"),
        ("turn if playing_witch: gain 1", "is never true"),
        ("build gain 1", "has no colon"),
        ("gain 1", "has no colon"),
        ("turn: gain 1 end: score 1", "needs a semicolon"),
        ("turn: gain", "needs an amount"),
        ("turn: gain 1 then", "a step is missing"),
        ("turn: gain 1 gold", 'Write "gain 1"'),
        ("turn: gain 31", "from 0 to 30"),
        ("turn: gain -1", "from 0 to 30"),
        ("turn: gain 1.5", "whole number"),
        ("end: gain 1", "`end` cannot `gain`. It takes score"),
        ("turn: discount 1", "`turn` cannot `discount`"),
        ("turn if is_red: gain 1", "set off by no such thing"),
        ("turn if gold = 1: gain 1", "To compare, write =="),
        ("turn: gain playable", "only one player sees"),
        ("turn: gain __import__('os').getpid()", "is not allowed"),
        ("turn: gain gold.real", "is not allowed"),
        ("action: gain 1; action: draw 1", "only one `action`"),
        ("turn: " + " then ".join(["gain 1"] * 9), "8 steps at most"),
        ("turn: gain " + "+".join(["1"] * 33), "32 numbers at most"),
    ],
)
def test_a_slip_names_its_cell_and_its_cause_before_anything_is_compiled(effect, message):
    write({"new.csv": f"name,colour,cost,effect\nHut,red,1,\nFolly,red,2,{effect}"})
    with watch_compiling() as watch, pytest.raises(cs.InputError) as refused:
        cs.simulate("citadels", rules="standard:add=new.csv")
    assert str(refused.value).startswith(
        ('new.csv:3: in the effect of "Folly", ', 'new.csv:3: the effect of "Folly"')
    )
    assert message in str(refused.value)
    assert watch.functions == 0


@pytest.mark.parametrize(
    ("game", "rules", "message"),
    [
        ("citadels", "standard:bishp.effect=turn: gain 1", 'Did you mean "bishop"'),
        ("citadels", "standard:witch.effect=turn: gain 1", "witch has an effect, but is not in this game"),
        ("citadels", "standard:castle.effect.1=2", "no effect with a number"),
        ("citadels", {"add": {"name": "castle", "colour": "red", "cost": 1}}, "already"),
        ("citadels", {"add": {"name": "Hut", "colour": "red"}}, 'nothing in the column "cost"'),
        ("citadels", {"add": {"name": "Hut", "colour": "red", "cots": 1}}, 'Did you mean "cost"'),
        ("citadels", {"Xyzzy": {"colour": "red", "cost": 1}}, "To add a card, use `add`"),
        ("bloody-inn", "standard:major.effect=bury: gain 2", "needs a name in the column `annex`"),
        ("bloody-inn", "standard:cash_cap=10:seat_3_francs=6", "over the cap"),
        ("tower-of-doubt", "standard:add=new.csv", "has no cards"),
    ],
)
def test_a_slip_in_the_rules_is_refused(game, rules, message):
    with pytest.raises(cs.InputError, match=message):
        cs.simulate(game, rules=rules)


def test_a_column_of_notes_called_effect_is_refused_until_it_is_ignored():
    notes = [
        "Cannot be destroyed.",
        "Action: pay 2 gold to draw 3 cards",
        "End: 1 point per card",
        "破壊されない",
    ]
    rows = [f"Hut {number},red,1,{note}" for number, note in enumerate(notes)]
    write({"new.csv": "\n".join(["name,colour,cost,Effect", *rows])})
    with pytest.raises(cs.InputError, match=r"Hut 0 and others would play without .* ignore=Effect$"):
        cs.list_rules("citadels", cards="new.csv")
    assert (
        cs.list_rules("citadels", cards="new.csv", columns="ignore=Effect")
        .tables["cards"]
        .effect.isna()
        .all()
    )


def test_a_note_among_effects_is_refused():
    write({"new.csv": "name,colour,cost,effect\nHut,red,1,turn: gain 1\nFolly,red,2,Cannot be destroyed."})
    with pytest.raises(cs.InputError, match=r"new\.csv:3"):
        cs.simulate("citadels", rules="standard:add=new.csv")
