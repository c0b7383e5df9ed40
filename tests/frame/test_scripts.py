"""The script language, at a pick among five characters. Each new shape of rule costs a compile."""

from collections import Counter

import pytest
from scipy import stats

import citadels_sim as cs
from citadels_sim.games.citadels.words import Character
from citadels_sim.jit.bits import mask_of
from citadels_sim.jit.compile_watch import watch_compiling
from tests.support.scenario import Scenario

OFFER = ["assassin", "thief", "king", "bishop", "warlord"]  # of ranks 1, 2, 4, 5 and 8


def script(pick, **params):
    return {"extends": "random", "pick": pick, **({"params": params} if params else {})}


def at_the_pick(strategy="random"):
    game = Scenario("citadels", [strategy] * 4)
    game.secrets[0].legal = mask_of(Character[name.upper()] for name in OFFER)
    return game


def odds(strategy):
    return at_the_pick().odds(strategy)


def evenly(*names):
    return pytest.approx(dict.fromkeys(names, 1 / len(names)))


def test_a_list_takes_its_first_legal_name():
    assert odds(script(["merchant", "warlord", "king"])) == {"warlord": 1}


def test_names_ignore_case_and_width_and_may_be_japanese():
    assert odds("ＢＡＬＡＮＣＥＤ:Pick=商人+王様") == odds(script("Merchant+ＫＩＮＧ")) == {"king": 1}


def test_what_a_script_leaves_open_goes_to_its_parent_and_at_last_to_chance():
    assert odds({"extends": "random:pick=thief", "pick": "merchant"}) == {"thief": 1}
    assert odds({"pick": "merchant"}) == odds("balanced") != evenly(*OFFER)
    assert odds(script("merchant")) == evenly(*OFFER)


@pytest.mark.parametrize(
    ("names", "liked", "least"),
    [
        (OFFER, ["king"], 0),
        (["assassin", "bishop", "warlord"], ["bishop"], 0),
        (["assassin", "warlord"], ["assassin"], 0),
        (OFFER, ["bishop"], 5),
        (OFFER, OFFER, 9),
    ],
)
def test_best_ranks_the_named_options_that_pass_when(names, liked, least):
    rule = {"choose": names, "when": "gold == 2 and rank >= least", "best": "-abs(rank - 4)"}
    assert odds(script(rule, least=least)) == evenly(*liked)


def test_a_tie_for_best_is_even_however_it_is_reached():
    rule = {"best": "is_thief * gold + bonus * is_king + is_king + 2 * (rank == 8)"}
    assert odds(script(rule, bonus=1)) == evenly("thief", "king", "warlord")
    assert odds(script(rule, bonus=2)) == {"king": 1}


def test_avoid_binds_later_rules_and_parents_unless_nothing_would_be_left():
    def avoiding(names):
        return odds({"extends": "random:pick=king+thief", "pick": {"avoid": names}})

    assert avoiding("king") == {"thief": 1}
    assert avoiding("king+thief") == evenly("assassin", "bishop", "warlord")
    assert avoiding(OFFER) == {"king": 1}


MIXED = [
    {"avoid": "assassin"},
    {"choose": ["merchant", "king", "thief"], "chance": "first"},
    {"avoid": "king"},
    {"when": "rank <= 5", "chance": 0.5},
]


@pytest.mark.parametrize(("first", "king"), [(0.4, 0.4), (0, 0), (-3, 0), (1, 1), (7, 1)])
def test_a_failed_chance_goes_on_to_the_next_rule(first, king):
    rest = {"thief": 1 / 4 + 1 / 6, "bishop": 1 / 4 + 1 / 6, "warlord": 1 / 6}
    expected = {"king": king} | {name: (1 - king) * share for name, share in rest.items()}
    assert odds(script(MIXED, first=first)) == pytest.approx({k: v for k, v in expected.items() if v})


def test_sampled_choices_follow_the_exact_odds():
    game, draws = at_the_pick(script(MIXED, first=0.4)), 10_000
    exact = game.odds(script(MIXED, first=0.4))
    seen = Counter(game.decide() for _ in range(draws))
    assert {game.vocabulary.names[option] for option in seen} == exact.keys()
    expected = [draws * exact[game.vocabulary.names[option]] for option in seen]
    assert stats.chisquare(list(seen.values()), expected).pvalue > 6.3e-5  # four standard errors


EXPRESSIONS = {
    "1 + gold * 3 - -2": 9,
    "7 / gold": 3.5,
    "-7 // gold": -4,
    "-7 % gold": 1,
    "1 / (gold - 2) + 1 // (gold - 2) + 1 % (gold - 2)": 0,
    "(1 < gold <= 2) + (1 < gold < 2)": 1,
    "(gold and 5) + (0 or gold) + (not gold)": 2,
    "(gold != 2) + 2 * (gold >= 2) + 4 * (gold > 2) + 8 * true + 16 * false": 10,
    "min(5, gold, 3) + 10 * max(1, gold) + abs(-gold)": 24,
    "3 if hand_size - 4 else 6": 6,
    "ＧＯＬＤ  # a comment\n + １": 3,
}


def test_expressions_have_their_documented_values():
    """One script holds them all, and shows the one that a parameter picks as a chance."""
    picked = " + ".join(f"(case == {case}) * ({text})" for case, text in enumerate(EXPRESSIONS))
    rules = [{"choose": "king", "chance": f"0.5 + ({picked}) / 100"}, {"choose": "thief"}]
    values = [100 * odds(script(rules, case=case))["king"] - 50 for case in range(len(EXPRESSIONS))]
    assert dict(zip(EXPRESSIONS, values, strict=True)) == pytest.approx(EXPRESSIONS)


def test_expressions_have_the_same_values_for_all_options_at_once():
    """Only for the Thief is `rank` the same as `gold`."""
    in_lanes = {text.replace("gold", "rank"): value for text, value in EXPRESSIONS.items() if "gold" in text}
    agreeing = " and ".join(f"({text}) == {value}" for text, value in in_lanes.items())
    assert odds(script({"when": agreeing})) == {"thief": 1}


def test_a_score_that_is_no_number_is_never_the_best():
    endless = "(1e99 * 1e99 * 1e99 * 1e99)"
    rule = {"best": f"rank + ({endless} - {endless} if rank > 4 else 0)"}
    assert odds(script(rule)) == {"king": 1}


@pytest.mark.parametrize(
    "text",
    [
        "open('ran', 'w')",
        "__import__('pathlib').Path('ran').touch()",
        "gold.__class__",
        "table",
        "[gold][0]",
        "(lambda: 1)()",
        "(gold := 9)",
        'f\'{open("ran", "w")}\'',
        "max(each for each in gold)",
        "max(1, 2, key=open)",
        "9 ** 9 ** 9",
        "1\nopen('ran', 'w')",
        "1); open('ran', 'w'); (1",
    ],
)
def test_nothing_runs_as_python(text, here):
    with pytest.raises(cs.InputError):
        cs.simulate("citadels", [script({"when": text}), "random"], games=1)
    assert not list(here.iterdir())


def test_a_new_option_value_card_parameter_or_list_compiles_nothing(tmp_path, monkeypatch):
    cs.replay("citadels", [script(MIXED, first=0.4), "balanced"], seed=1)
    cs.simulate("citadels", games=1)
    monkeypatch.setenv("CITADELS_SIM_CACHE", str(tmp_path))  # what is compiled now would be saved here
    renamed = [{"avoid": "thief+king"}, {**MIXED[1], "choose": "warlord"}, *MIXED[2:]]
    players = [script(renamed, first=0.9), "balanced:rich=2:pick=king+thief:build=red", "random"]
    cs.simulate("citadels", players, rules="english-2010:starting_gold=7:university.cost=1", games=30)
    assert not list(tmp_path.iterdir())
    with watch_compiling() as watch:
        odds(script({"when": "rank > 1.2345"}))
    assert watch.functions == len(list(tmp_path.iterdir())) > 0


def test_a_childs_parameter_reaches_its_parents_rules(here):
    (here / "bots").mkdir()
    (here / "bots" / "base.toml").write_text(
        'params.least = 0\npick = { when = "gold == 2 and rank >= least", best = "-abs(rank - 4)" }'
    )
    (here / "bots" / "child.toml").write_text('extends = "base.toml"\nparams.least = 5')
    assert odds("bots/base.toml") == {"king": 1}
    assert odds("bots/child.toml") == {"bishop": 1}
    assert odds("bots/child.toml:least=6") == {"warlord": 1}


def test_a_replay_names_the_line_and_reason_of_each_rule(here):
    names = ",\n".join(f'"{name}"' for name in Character.__members__)
    (here / "mine.toml").write_text(f'extends = "random"\n\n[[pick]]\nchoose = [{names}]\nwhy = "why not"')
    events = cs.replay("citadels", "4xmine.toml", seed=1).events
    reasons = {(each["decision"] == "pick", each["rule"], each["why"]) for each in events if "rule" in each}
    assert reasons == {(True, "mine.toml:3", "why not"), (False, "random", None), (False, None, None)}
