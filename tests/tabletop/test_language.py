"""The compiled form of a game means what Python means. Loading a game plays both forms side by side."""

from pathlib import Path

import pytest

from citadels_sim import InputError
from citadels_sim.catalogue import find_game
from tests.tabletop.programs import program
from tests.tabletop.support import at_random, metrics_of, playthroughs, refusal, small


@pytest.fixture(autouse=True)
def never_tried_before(monkeypatch):
    monkeypatch.setattr("citadels_sim.tabletop.assembly.disk.has", lambda name: False)


@pytest.mark.parametrize("seed", range(4))
def test_a_generated_program_agrees_with_cpython(seed):
    Path("generated.py").write_text(program(seed, length=30))
    assert "show" in find_game("generated.py").decisions


def test_a_game_whose_forms_disagree_is_refused():
    rules = """
        order = ORDER if a.wants_to("swap") else [0]
        order.reverse()
        a.choose("show", [tuple(ORDER)])
    """
    assert "disagree on the options for show of P0" in refusal(small(rules, top="ORDER = [1, 2]"))


def test_a_power_is_a_method_that_a_card_names_and_it_may_ask():
    game = """
        def red(self, player, card):
            player.score += player.choose("bonus", [10, 20])

        def do_blue(self, player):
            player.score += 1
    """
    rules = """
        card = a.choose("play", a.hand)
        card.move_to(self.pile)
        getattr(self, card.suit, lambda player, card: None)(a, card)
        if hasattr(self, f"do_{card.suit}"):
            getattr(self, "do_" + card.suit)(a)
        if power := POWERS.get(card.rank):
            power(a)
    """
    top = "def double(player):\n    player.score *= 2\nPOWERS = {3: double}"
    scores = at_random(small(rules, top, game=game)).records(quiet=True).query("seat == 0").score
    assert set(scores) == {1, 2, 10, 20, 40}


def test_match_nonlocal_subclasses_and_enums_work():
    top = """
        from enum import IntEnum, StrEnum
        Size = IntEnum("Size", "SMALL LARGE")
        class Suit(StrEnum):
            RED = "red"
            BLUE = "blue"
    """
    rules = """
        total = 0
        def add(number):
            nonlocal total
            total += number
        match a.choose("suit", Suit):
            case Suit.RED | "green":
                add(Size.LARGE)
            case other if other != "red":
                add(sum(Size))
        a.score = total + self.extra()
    """
    file = small(rules, top, game="def extra(self):\n    return 10")
    with Path(file).open("a") as text:
        text.write("class Larger(Small):\n    def extra(self):\n        return super().extra() + 100\n")
    assert find_game(file).name == "larger"
    assert set(at_random(file).records(quiet=True).query("seat == 0").score) == {112, 113}


def test_noughts_and_crosses_on_a_grid_has_the_known_odds_of_random_play():
    top = """
        CELLS = [(row, column) for row in range(3) for column in range(3)]
        LINES = [CELLS[3 * n : 3 * n + 3] for n in range(3)] + [CELLS[n::3] for n in range(3)]
        LINES += [[(n, n) for n in range(3)], [(n, 2 - n) for n in range(3)]]
    """
    rules = """
        player = a
        for _ in self.rounds(9):
            row, column = player.choose("mark", [(r, c) for r, c in CELLS if self.board[r][c] is None])
            self.board[row][column] = player
            if any(all(self.board[r][c] is player for r, c in line) for line in LINES):
                self.first_won = player is a
                return player
            player = player.left
    """
    game = (
        "board = [[None] * 3] * 3\nfirst_won = False\n@metric\ndef crosses(self):\n    return self.first_won"
    )
    file = small(rules, top, game=game, seats=2)
    assert metrics_of(at_random(file, 2, 40_000))["crosses"] == pytest.approx(737 / 1260, abs=0.008)
    played = next(playthroughs(file, 1))
    assert played.vocabulary.listed(0b11) == ["0 0", "0 1"]
    played.apply(4)
    assert played.view(1)["board"] == [["none"] * 3, ["none", "P0", "none"], ["none"] * 3]


def test_zones_may_stand_in_lists_and_be_chosen():
    rules = """
        for card in a.hand:
            card.move_to(a.choose("row", self.rows + [a.piles["left"]]))
        a.score = 10 * len(self.rows[1]) + len(a.piles["left"])
    """
    file = small(rules, game="rows = [Zone() for _ in range(2)]", player='piles = {"left": Zone()}')
    assert set(at_random(file).records(quiet=True).query("seat == 0").score) == {0, 1, 2, 10, 11, 20}


def test_like_cards_in_two_zones_are_two_options():
    rules = """
        self.deck.move_all(to=self.pile)
        announce(a.hand)
        a.choose("take", [*a.hand, *self.pile]).move_to(b.hand)
    """
    played = next(playthroughs(small(rules), 1))
    names = [played.vocabulary.names[each] for each in played.legal]
    view = played.view(0)
    assert set(names) == {f"{each} in the pile" for each in view["pile"]} | {
        f"{each} in P0's hand" for each in view["players"][0]["hand"]
    }


CORNERS = {
    "max(self.bonuses(a)), min(self.bonuses(b))": (5, 1),
    "self.after_a_deal(a, (card for card in a.hand)), len(a.hand)": (2, 4),
    "self.without_repeats([1, 1, 2])": 2,
    "sum(getattr(a, each, 7) for each in ('gold', 'wood', 'wool'))": 10,
    "self.raised(b, 'wood'), self.raised(b, 'gold')": (4, 1),
    "sum(self.deck[0][each] > 0 for each in ('rank', 'copies'))": 2,
    "self.summed({'x': 1, 'y': 1})": 4,
    "[p.seat for _, p in zip(range(4), cycle(self.players))], [n for (n,) in zip([8])]": ([0, 1, 2, 0], [8]),
    "[y for n in range(4) if n > 1 and (y := 2 * n)]": [4, 6],
    "a.choose('bid', [], optional=True) in range(3), START[self.pick(['b'])]": (False, 0),
    "isinstance(a.gold, KINDS), len(a.ROWS[0]), a.hand.index(a.hand.top)": (True, 0, 3),
}


def test_corners_of_python_have_pythons_values():
    game = """
        def bonuses(self, player):
            yield 5
            if player.gold:
                yield 9
            yield 1
            return None

        def after_a_deal(self, player, cards):
            self.deck.deal(2, to=player.hand)
            return len(list(cards))

        def without_repeats(self, numbers):
            seen = []
            seen.extend(each for each in numbers if each not in seen)
            return len(seen)

        def raised(self, player, name):
            for each in [name]:
                setattr(player, each, getattr(player, each) + 1)
            return getattr(player, name)

        def summed(self, numbers):
            for _, each in numbers.items():
                numbers["y"] += each
            return numbers["y"]
    """
    top = "from collections import Counter\nfrom itertools import cycle\nSTART, KINDS = Counter('a'), (int, str)"
    rules = "\n".join(f"assert ({code}) == {value}" for code, value in CORNERS.items())
    assert "bid" in find_game(small(rules, top, "wood = 3\nROWS = [Zone()]", game)).decisions


def test_the_two_forms_are_compared_under_each_new_set_of_rules():
    rules = """
        a.wants_to("go")
        order = ORDER if self.reverses else [0]
        order.reverse()
        self.first = ORDER[0]
    """
    game = "reverses = switch(False, 'Help.')\nfirst = 0\n@metric\ndef leader(self):\n    return self.first"
    file = small(rules, top="ORDER = [1, 2]", game=game)
    assert metrics_of(at_random(file))["leader"] == 1
    with pytest.raises(InputError, match="disagree on the metric leader"):
        at_random(file, rules="standard:reverses=true")
