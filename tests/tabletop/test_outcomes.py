"""Who wins, and what is measured."""

import pytest

import citadels_sim as cs
from tests.tabletop.support import at_random, metrics_of, refusal, small, win_rates

GO = "a.wants_to('go')\n"


def test_rivals_who_tie_share_a_win_and_the_lowest_may_win():
    assert win_rates(at_random(small(GO + "a.score = b.score = 1"))) == [0.5, 0, 0.5]
    assert win_rates(at_random(small(GO + "a.score = b.score = 1", game="lowest_wins = True"))) == [0, 1, 0]


def test_a_team_has_the_sum_of_its_scores_and_each_member_a_whole_win():
    player = "@property\ndef team(self):\n    return ['north', 'east'][self.seat % 2]"
    result = at_random(
        small(GO + "a.score = a.left.left.score = 2\nb.score = self.roll(2) * 3", player=player, seats=4), 4
    )
    north, east = (metrics_of(result)[f"team_{each}_win_rate"] for each in ("north", "east"))
    assert (north, north + east) == (pytest.approx(0.5, abs=0.03), pytest.approx(1))
    assert win_rates(result) == pytest.approx([north, east] * 2)


def test_hidden_roles_win_together_and_each_has_a_win_rate():
    top = "ROLES = Cards([{'name': 'wolf'}, {'name': 'villager', 'copies': 3}])"
    player = "identity = Zone(seen_by=OWNER)\n@property\ndef role(self):\n    return self.identity.top.name"
    rules = """
        self.roles.shuffle()
        for p in self.players:
            self.roles.deal(1, to=p.identity)
        return "villager" if a.choose("accuse", self.players).role == "wolf" else "wolf"
    """
    result = at_random(small(rules, top, player, "roles = Zone(ROLES, seen_by=NOBODY)", seats=4), 4, 20_000)
    assert metrics_of(result)["role_wolf_win_rate"] == pytest.approx(0.75, abs=0.015)
    assert metrics_of(result)["role_villager_win_rate"] == pytest.approx(0.25, abs=0.015)
    assert win_rates(result) == pytest.approx([0.375] * 4, abs=0.015)


@pytest.mark.parametrize(("seats", "game"), [(3, "cooperative = True"), (1, "")])
def test_cooperative_and_solo_games_are_won_or_lost(seats, game):
    result = at_random(small(GO + "return self.roll(4) == 1", game=game, seats=seats), seats)
    assert win_rates(result) == pytest.approx([0.25] * seats, abs=0.025)


def test_a_solo_game_that_cannot_be_lost_is_played_for_its_score():
    file = small("a.score = a.choose('number', range(5))", seats=1)
    learned = cs.learn(file, budget=30_000, games=1000, seed=1, quiet=True)
    assert learned.run["aim"] == "score"
    played = cs.simulate(file, [learned.player], games=500, seed=1, quiet=True)
    assert played.tables["seats"].query("metric == 'score'").estimate.item() > 3.7


def test_a_metric_may_be_about_the_game_or_a_player_and_may_leave_games_out():
    player = "@metric\ndef coins(self):\n    '''The coins left.'''\n    return self.gold"
    game = "@metric\ndef large(self):\n    return self.players[0].gold > 2 if self.players[0].gold else None"
    result = at_random(small("a.gold = a.choose('number', range(5))", player=player, game=game))
    assert metrics_of(result)["large"] == pytest.approx(0.5, abs=0.03)
    assert result.tables["seats"].query("metric == 'coins'").estimate.tolist() == pytest.approx(
        [2, 0, 0], abs=0.07
    )


def test_options_may_be_words_and_switches_and_may_set_each_players_field():
    game = "side = choice('Left', ['Left', 'far_right'], 'A side.')\nis_double = switch(False, 'Doubles.')"
    rules = GO + "b.score = (b.start + (self.side == 'far_right')) * (1 + self.is_double)"
    file = small(rules, game=game, player="start = number(3, 0, 9, 'Coins.')")
    results = (
        at_random(file, games=10, rules=each)
        for each in (None, "standard:side=far-right:is_double=on:start=5")
    )
    assert [each.records(quiet=True).score.max() for each in results] == [3, 12]


def test_a_cooperative_game_with_no_goal_is_played_for_its_score():
    file = small(
        "for p in self.players:\n    p.score = a.choose('number', range(5))", game="cooperative = True"
    )
    assert cs.learn(file, budget=100, games=100, seed=1, quiet=True).run["aim"] == "score"


@pytest.mark.parametrize(
    ("rules", "problem"),
    [("return a", "returns True if the players win"), ("if a.gold:\n    return True", "nothing on others")],
)
def test_a_cooperative_game_must_say_whether_it_is_won(rules, problem):
    assert problem in refusal(small(GO + rules, game="cooperative = True"))


def test_a_game_that_only_learners_can_make_endless_is_given_up_soon():
    rules = """
        for _ in self.rounds(12):
            a.score += a.choose("number", range(4))
        b.score = 30
        while a.score > 30:
            a.choose("number", range(4))
    """
    file = small(rules, seats=2)
    result = cs.simulate(file, "2xlearned:budget=2000:runs=2", games=20, seed=1, quiet=True)
    assert result.tables["metrics"].set_index("metric").estimate["unfinished"] > 0
    assert "A game is given up after 1,000 decisions" in " ".join(repr(result).split())
