"""An owner can type in other cards, and is told what is wrong with them."""

import pytest

import citadels_sim as cs
from citadels_sim.inputs.errors import InputError
from tests.gold_fortress.positions import GAME, position

SPIRITS = "name,copies,火,水\n灯,4,1,\n霧,3,1,1\n"
TREASURES = "name,copies,水,火\n鏡,7,1,2\n"


def files(folder, spirits=SPIRITS, treasures=TREASURES):
    rules = {}
    for name, text in [("spirits", spirits), ("treasures", treasures)]:
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
        rules[name] = str(folder / f"{name}.csv")
    return rules


def test_the_two_files_are_matched_by_their_headings(tmp_path):
    def options(*stand):
        arranged = position(stand, "灯", tasks="鏡", mana="", unrevealed="", **files(tmp_path))
        return arranged.options

    assert "gain" in options("灯", "霧")
    assert "gain" not in options("灯", "灯")


def test_a_stand_in_is_named_after_its_symbols():
    listed = cs.list_rules(GAME).tables
    for card in [*listed["spirits"].to_dict("records"), *listed["treasures"].to_dict("records")]:
        assert sorted(card["name"]) == [symbol for symbol in "ABCD" for _ in range(card[symbol])]


@pytest.mark.parametrize(
    ("changed", "complaint"),
    [
        ({"spirits": SPIRITS + "炎,1,1,\n"}, '"灯" and "炎" have the same symbols'),
        ({"spirits": SPIRITS + "無,1,,\n"}, '"無" has no symbols'),
        ({"spirits": SPIRITS + "鏡,1,2,\n"}, '"鏡" names both a spirit card and a treasure'),
        ({"spirits": SPIRITS + "?,1,2,\n"}, 'cannot be called "\\?"'),
        ({"spirits": SPIRITS + "No #1,1,2,\n"}, 'cannot be called "No #1"'),
        ({"spirits": SPIRITS + "炎,1,10,\n"}, r"spirits\.csv:4"),
        ({"spirits": SPIRITS + "炎,100,2,\n泉,20,,2\n"}, "120 cards at most, not 127"),
        ({"spirits": "name,copies,火,水\n灯,2,1,\n"}, "more than the number of spirit cards, 2"),
        ({"treasures": "name,copies,火,風\n鏡,7,1,2\n"}, 'a column "水", but the treasures do not'),
    ],
)
def test_cards_that_make_no_game_are_refused(tmp_path, changed, complaint):
    with pytest.raises(InputError, match=complaint):
        cs.simulate(GAME, rules=files(tmp_path, **changed), games=1)
