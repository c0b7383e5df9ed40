"""Players who do not adapt are flagged, and `--skill-levels` sets them beside those who do."""

import pytest

import citadels_sim as cs
from citadels_sim.reporting.document import findings_in
from citadels_sim.reporting.players import figures
from tests.learning.support import GAME
from tests.support.command import command

QUICK = "learned:budget=300:runs=4"
FLAG = "These players do not adapt to the rules"
USELESS_ARCHITECT = ["standard", "standard:architect_builds=0:architect_cards=0"]


@pytest.mark.parametrize(
    ("line", "is_flagged"),
    [
        ("compare --rules standard --rules vanished", True),
        ("compare --rules standard --rules standard:twos_win=false --players master,greedy", True),
        ("compare --rules standard --rules vanished --players 2xmaster", False),
        ("sweep --vary rounds_to_win=1,2", True),
        ("compare --rules standard --rules vanished --players ismcts:iterations=5,greedy", False),
        ("compare --strategies greedy,thief", False),
        ("simulate", False),
    ],
)
def test_a_change_of_rules_among_fixed_players_is_flagged(line, is_flagged):
    verb, _, flags = line.partition(" ")
    assert (FLAG in command(f"{verb} {GAME} {flags} --games 50 --seed 1").out) == is_flagged


def test_a_scripts_pick_rate_is_in_the_table_but_never_in_the_findings():
    margins = {name: 1 for name in cs.list_rules("citadels").tables["metrics"].metric if "pick" not in name}
    compared = cs.compare("citadels", rules=USELESS_ARCHITECT, games=20_000, seed=1, margin=margins)
    swept = cs.sweep("citadels", vary="architect_cards=0,6", games=5000, seed=1)
    changed = compared.tables["effects"].query("verdict == 'changes'").metric
    assert changed.str.startswith("pick_rate").any()
    for result in (compared, swept):
        assert "pick rate" not in " ".join([*findings_in(result._page), result.plot().get_suptitle()])


def test_each_level_has_the_figures_of_a_run_of_its_own():
    options = {"rules": ["standard", "vanished"], "games": 20_000, "seed": 1}
    result = cs.compare(GAME, QUICK, skill_levels=True, **options)
    for level, players in (("random", "2xrandom"), ("balanced", 2), ("learned", QUICK)):
        tables = cs.compare(GAME, players, **options).tables
        alone, listed = tables["effects"], result.tables["levels"].query(f"level == '{level}'")
        assert listed.estimate.tolist()[-len(alone) :] == alone.estimate.tolist()
    assert result.tables["effects"].equals(alone)
    disagrees = {
        each.name: each.disagrees for each in figures(result.run, result._figures, result._source.verb.tables)
    }
    assert (
        disagrees["rounds won by their starter"],
        disagrees["unfinished games"],
    ) == (True, False)
    assert "the change in rounds won by their starter" in " ".join(result.plot().get_suptitle().split())
    skill = result.tables["skill"].query("variant == 'standard' and level == 'learned'").set_index("rival")
    assert skill.low["random"] > skill.high["balanced"] > skill.low["balanced"] > 0.5


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (f"simulate {GAME}", "seat_gap"),
        (f"sweep {GAME} --vary rounds_to_win=1,2", "at rounds_to_win"),
        ("cards gold-fortress", "worth of"),
        ("simulate gold-fortress", "win rate"),
    ],
)
def test_other_questions_take_the_flag_too(line, shown):
    finished = command(f"{line} --skill-levels --players {QUICK} --games 400 --seed 1 --out run --full")
    assert finished.status == 0, finished.err
    assert shown in " ".join(finished.out.partition("Across skill levels")[2].split())
    assert list(cs.load("run").tables["levels"].level.unique()) == ["random", "balanced", "learned"]
