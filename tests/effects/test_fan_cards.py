"""Fans' districts, the bonus districts and new characters, each played as it is worded."""

from collections import Counter
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.engine.rng import Stream
from citadels_sim.games.citadels.state import State
from tests.citadels.positions import DECK, SEVEN, Player, position
from tests.lasting.support import write
from tests.support.command import command
from tests.support.scenario import Scenario

SHEET = Path(__file__).with_name("fan-districts.csv").as_posix()
FANS = f"standard:add={SHEET}"
SMUGGLER = {"name": "Smuggler", "rank": 6, "income": "green", "effect": "turn: gain 1 then draw 1"}
INQUISITOR = {"name": "Inquisitor", "rank": 9, "effect": "action: choose rival then guess then gain 2"}
EVERYTHING = {"add": SHEET, "character": [SMUGGLER, INQUISITOR]}
ASKS = "action: choose rival then look"
QUESTIONS = {"target", "either", "discard", "fetch", "accuse"}


def test_a_toll_bridge_is_paid_for_a_rivals_green_district_alone():
    game = position(
        FANS, architect=Player(5, ["Tavern", "Temple"]), warlord=Player(0, ["Market"], ["Toll Bridge"])
    )
    assert game.play("gold", "build", "Temple").golds == [6, 0]
    assert game.play("build", "Tavern").golds == [4, 1]
    assert game.play("end", "gold", "build", "Market").golds == [4, 1]


@pytest.mark.parametrize(("gold", "after"), [(3, 3), (4, 5)])
def test_a_bank_pays_those_who_have_four_gold(gold, after):
    assert position(FANS, king=Player(gold, city=["Bank"])).golds[0] == after


@pytest.mark.parametrize(("city", "after"), [(["Vault"], [5, 4]), ([], [9, 0])])
def test_the_thief_takes_only_half_from_a_vault(city, after):
    game = position(FANS, thief=Player(), king=Player(7, city=city))
    assert game.play("rob", "king", "gold", "end").golds == after


def test_a_spy_tower_shows_a_hand_once_a_turn_and_to_nobody_else():
    game = position(
        FANS, king=Player(city=["Spy Tower"]), bishop=Player(hand=["Temple", "Docks"]), warlord=Player()
    )
    assert game.options_after("use Spy Tower") == ["seat 1", "seat 2"]
    game.play("use Spy Tower", "seat 1")
    assert [game.view(seat)["seen"] for seat in range(3)] == [
        {"seat": 1, "cards": ["Temple", "Docks"]},
        None,
        None,
    ]
    assert "use Spy Tower" not in game.options


def test_a_black_market_sells_a_card_or_buys_one():
    def market(gold, hand):
        return position(FANS, king=Player(gold, hand, ["Black Market"]))

    sold = market(2, ["Temple", "Docks"]).play("use Black Market", "first", "Docks")
    assert (sold[0].gold, sold[0].hand, sold.deck[-1]) == (4, ["Temple"], "Docks")
    bought = market(2, []).play("use Black Market", "second")
    assert (bought[0].gold, bought[0].hand) == (0, DECK[:1])
    assert market(1, ["Temple"]).options_after("use Black Market") == ["first"]
    assert "use Black Market" not in market(1, []).options


def test_gallows_make_the_chosen_rival_discard():
    game = position(
        FANS, king=Player(5, ["Gallows"]), bishop=Player(hand=["Temple"]), warlord=Player(hand=["Docks"])
    )
    game.play("gold", "build", "Gallows", "seat 2")
    assert (game[1].hand, game[2].hand, game.deck[-1], game.decision) == (["Temple"], [], "Docks", "turn")


@pytest.mark.parametrize(("rivals", "bonus"), [([], 3), (["Watchtower"], 0)])
def test_an_arena_scores_for_the_most_red_districts(rivals, bonus):
    game = position(FANS, king=Player(3, ["Arena"], SEVEN), bishop=Player(city=rivals))
    before = game.play("gold", "build", "Arena").scores[0]
    assert game.finish_round().scores[0] == before + bonus


def test_a_sanctuary_keeps_its_owner_alive():
    game = position(FANS, assassin=Player(), king=Player(city=["Sanctuary"]), bishop=Player())
    game.play("kill", "king", "gold", "end")
    assert (game.seat, game.view(0)["crown"], game.view(0)["killed"]) == (1, 1, None)
    assert game.play("gold").options == ["end"]
    assert not game.happened("turn_lost")


def test_a_guild_hall_makes_green_districts_cheaper():
    game = position(FANS, king=Player(0, ["Docks", "Manor"], ["Guild Hall"]))
    assert game.options_after("gold", "build") == ["Docks"]


@pytest.mark.parametrize(("character", "gold"), [("king", 1), ("bishop", 1), ("merchant", 0)])
def test_an_embassy_earns_for_the_king_and_the_bishop(character, gold):
    assert position(FANS, **{character: Player(city=["Embassy"])}).golds[0] == gold


@pytest.mark.parametrize(("rivals", "cards"), [(["Temple", "Church"], 1), (["Temple"], 0)])
def test_an_almshouse_draws_for_the_smallest_city(rivals, cards):
    game = position(FANS, king=Player(city=["Almshouse"]), bishop=Player(city=rivals))
    assert len(game.skip_turn()[0].hand) == cards


def test_a_lighthouse_searches_the_deck_and_remembers_it_until_it_changes():
    game = position(FANS, king=Player(1, ["Lighthouse"]), bishop=Player()).play("gold", "build", "Lighthouse")
    assert sorted(game.options) == sorted(game.view(0)["deck"]) == sorted(DECK)
    game.play("Fortress")
    assert game[0].hand == ["Fortress"]
    assert sorted(game.view(0)["deck"]) == sorted(game.deck) == sorted(set(DECK) - {"Fortress"})
    assert game.view(1)["deck"] is None
    assert game.play("end", "cards").view(0)["deck"] is None


def test_a_bell_tower_makes_seven_districts_a_city_while_it_stands():
    game = position(FANS, king=Player(3, ["Bell Tower"]), merchant=Player(city=SEVEN))
    game.play("gold", "build", "Bell Tower")
    assert (game.view(0)["first_finisher"], game.scores[1]) == (1, 14 + 4)
    assert game.finish_round().is_over

    game = position(FANS, king=Player(3, ["Bell Tower"]), warlord=Player(4)).play(
        "gold", "build", "Bell Tower", "end"
    )
    assert game.view(0)["city_size"] == 7
    assert game.play("destroy", "seat 0", "Bell Tower").view(0)["city_size"] == 8


def test_a_city_is_not_judged_in_the_middle_of_an_exchange():
    rules = "standard:rank_8=diplomat:districts_to_finish=3:tavern.effect=always: complete 9"
    game = position(rules, diplomat=Player(city=["Tavern"]), king=Player(city=["Temple", "Manor", "Castle"]))
    game.play("gold", "exchange", "seat 1", "Temple", "Tavern")
    assert (game.view(0)["city_size"], game.view(0)["first_finisher"]) == (9, None)


@pytest.mark.parametrize("preset", ["standard", "first-edition"])
def test_a_hospital_lets_a_victim_gather_and_nothing_more(preset):
    game = position(f"{preset}:add={SHEET}", assassin=Player(), king=Player(0, ["Temple"], ["Hospital"]))
    game.play("kill", "king", "gold", "end")
    assert (game.seat, game.options) == (1, ["gold", "cards"])
    assert game.play("gold").options == ["end"]


def at(decision, rules, seed=0, is_wanted=lambda game: True):
    """Play at random up to a decision."""
    for each in range(seed, seed + 50):
        game = Scenario("citadels", "4xrandom", rules, seed=each)
        while not game.is_over:
            if game.decision == decision and is_wanted(game):
                return game
            game.advance()
    raise AssertionError(f"{decision} was never asked")


def test_a_smuggler_takes_the_merchants_place():
    events = cs.replay("citadels", "4xbalanced", rules={"character": SMUGGLER}, seed=1, views=True).events
    assert not any(each.get("character") == "merchant" for each in events)
    reveals = [
        n for n, each in enumerate(events) if each["event"] == "reveal" and each["character"] == "Smuggler"
    ]
    turns = [events[n + 1 : n + 4] for n in reveals if events[n + 1]["event"] == "effect"]
    assert turns
    assert all([each.get("words") for each in turn] == ["gain 1 gold", "draw 1 card", None] for turn in turns)
    game = at(
        "turn",
        {"character": SMUGGLER},
        is_wanted=lambda game: game.view(0)["called"] == "Smuggler" and "income" in game.options,
    )
    greens = set(cs.list_rules("citadels").tables["cards"].query("colour == 'green'").name) | {
        "School of Magic"
    }
    city = game.view(0)["players"][game.seat]["city"]
    assert game.play("income").happened("income")[-1]["gold"] == len(greens.intersection(city))
    assert "bonus" not in game.options


def imagined(game, number=60):
    stream, secret = Stream.new(), game.secrets[game.seat]
    for _ in range(number):
        game.game.resample(state := State.new(), game.table, secret, game.rules, stream)
        yield state


def test_an_inquisitor_gains_for_a_right_guess_and_everyone_learns_from_it():
    rules, answers = {"character": INQUISITOR | {"rank": 2}}, Counter()
    for seed in range(0, 400, 50):
        game = at("accuse", rules, seed)
        seat, rival = game.seat, game.view(0)["asking"]["rival"]
        held, gold = game.view(rival)["characters"], game.view(0)["players"][seat]["gold"]
        named = held[0] if seed % 100 else next(each for each in game.options if each not in held)
        rank = game.variant.ruleset.vocabularies["character"].words[named]
        view, is_right = game.play(named).view(rival), named in held
        assert view["players"][seat]["gold"] == gold + 2 * is_right
        assert view["guesses"] == [{"seat": rival, "character": named, "right": is_right}]
        assert all(bool(each.secrets[rival].characters & rank) == is_right for each in imagined(game))
        answers[is_right] += 1
    assert answers[True] == answers[False] == 4


def test_what_a_player_has_looked_at_is_in_every_state_that_they_imagine():
    game = at("fetch", FANS)
    deck = sorted(game.state.deck[game.state.deck_top :][: game.table.deck_size])
    assert all(sorted(each.deck[each.deck_top :][: len(deck)]) == deck for each in imagined(game))

    game = at(
        "turn", FANS, is_wanted=lambda game: len((game.view(game.seat)["seen"] or {}).get("cards", ())) > 2
    )
    secret = game.secrets[game.seat]
    hands = [each.secrets[game.view(game.seat)["seen"]["seat"]].hand for each in imagined(game)]
    assert all((hand.copies >= secret.seen.copies).all() for hand in hands)


def test_every_kind_of_player_answers_the_questions():
    for players in ("4xbalanced", "4xmaster", "ismcts:iterations=20,3xrandom"):
        plays = (cs.replay("citadels", players, rules=EVERYTHING, seed=1, index=each) for each in range(25))
        asked = set()
        for play in plays:
            if (asked := asked | {each.get("decision") for each in play.events}) >= {
                "target",
                "either",
                "discard",
            }:
                break
        assert asked >= {"target", "either", "discard"}, players


def test_a_question_can_be_saved_as_a_position_and_advised_on():
    events = cs.replay(
        "citadels", "4xbalanced", rules={"character": INQUISITOR, "king.effect": ASKS}, seed=1
    ).events
    decisions = enumerate((each for each in events if each["event"] == "decision"), 1)
    number, asked = next(each for each in decisions if each[1]["decision"] in QUESTIONS and each[1]["rule"])
    rules = {"character": INQUISITOR, "king.effect": ASKS}
    cs.replay("citadels", "4xbalanced", rules=rules, seed=1, at=number, save="here.toml")
    advice = cs.advise("citadels", "here.toml", players="4xbalanced", games=50, seed=1)
    assert set(advice.tables["actions"].action) == set(asked["legal"])


def test_a_typed_position_knows_who_survives_the_assassin():
    def advise(city):
        players = [{"city": city}, {"revealed": "assassin"}, {}, {}]
        known = {
            "me": 0,
            "round": 5,
            "characters": "king",
            "killed": "king",
            "face_up": ["bishop", "warlord"],
        }
        return cs.advise(
            "citadels", known | {"players": players}, rules=FANS, players="4xbalanced", games=20, seed=1
        )

    assert advise(["Sanctuary"]).run["from"]["position"]["killed"] is None
    assert advise(["Hospital"]).run["from"]["position"]["killed"] == "king"
    with pytest.raises(cs.InputError, match="you are killed"):
        advise(["Temple"])


def test_an_outside_agent_meets_the_new_decisions_only_where_an_effect_asks_them():
    def decisions(rules):
        return {name.partition(":")[0] for name in cs.gym_env("citadels", rules=rules).unwrapped.action_names}

    assert decisions(EVERYTHING) - decisions("standard:castle.effect=turn: gain 1") == QUESTIONS


def test_new_characters_come_from_a_file_or_a_sheet_and_are_listed_first():
    write(
        {
            "mine.toml": '[[character]]\nName = "Smuggler"\nrank = 6\nincome = "Trade"\neffect = "turn: gain 1"',
            "cast.csv": "Name;Rank;Income;Effect\nSmuggler;6;green;turn: gain 3",
        }
    )
    one, other = (
        cs.list_rules("citadels", rules=each)
        for each in ("mine.toml:smuggler.effect.1=3", "standard:character=cast.csv")
    )
    assert one.tables["changes"].equals(other.tables["changes"])
    assert (
        "Smuggler  a new character: rank 6, income green  At the start"
        in command("rules citadels --rules mine.toml").out[:400]
    )


def test_a_run_with_a_new_character_is_saved_whole():
    result = cs.compare("citadels", rules=["standard", {"character": SMUGGLER}], games=200, seed=1, out="run")
    assert result.tables["metrics"].query("metric == 'pick_rate_new_rank_6'").estimate.max() > 0.2
    assert "pick rate of the Smuggler" in result.run["metrics"]["pick_rate_new_rank_6"]["help"]
    assert cs.load("run").records().equals(result.records())


@pytest.mark.parametrize(
    ("characters", "players", "message"),
    [
        ([SMUGGLER, INQUISITOR | {"rank": 6}], 4, "both have rank 6"),
        ([INQUISITOR], 2, "needs 3 players or more"),
        ([SMUGGLER | {"name": "Queen"}], 4, 'the name "Queen" is taken'),
        ([SMUGGLER | {"rank": 10}], 4, "from 1 to 9"),
        ([{"name": "Smuggler"}], 4, 'nothing in the column "rank"'),
        ([SMUGGLER | {"effect": "built: gain 1"}], 4, "a character is never built"),
    ],
)
def test_a_character_that_cannot_play_is_refused(characters, players, message):
    with pytest.raises(cs.InputError, match=message):
        cs.simulate("citadels", players, rules={"character": characters})
