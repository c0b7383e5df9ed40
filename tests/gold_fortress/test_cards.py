"""An owner can type in other cards, and is told what is wrong with them."""

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.rules import read_rules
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
    ("changed", "where", "complaint"),
    [
        ({"spirits": SPIRITS + "炎,1,1,\n泉,1,,1"}, "spirits.csv:4", '"灯" and "炎" have the same symbols'),
        ({"spirits": SPIRITS + "無,1,,\n"}, "spirits.csv:4", '"無" has no symbols'),
        (
            {"spirits": SPIRITS + "鏡,1,2,\n"},
            "treasures.csv:2",
            '"鏡" names both a spirit card and a treasure',
        ),
        ({"spirits": SPIRITS + "?,1,2,\n"}, "spirits.csv:4", 'cannot be called "\\?"'),
        ({"spirits": SPIRITS + "No #1,1,2,\n"}, "spirits.csv:4", 'cannot be called "No #1"'),
        ({"spirits": SPIRITS + "炎,1,10,\n"}, "spirits.csv:4", "火 must be a whole number from 0 to 9"),
        ({"spirits": SPIRITS + "炎,1,l,1\n"}, "spirits.csv:4", "火 must be a whole number from 0 to 9"),
        ({"spirits": SPIRITS + "炎,100,2,\n泉,20,,2\n"}, "spirits.csv", "120 cards at most, not 127"),
        (
            {"spirits": "name,copies,火,水\n灯,2,1,\n"},
            "spirits.csv",
            "more than the number of spirit cards, 2",
        ),
        ({"spirits": SPIRITS.replace("copies", "copeis")}, "spirits.csv:1", 'Did you mean "copies"'),
        ({"treasures": "name,copies,火,風\n鏡,7,1,2\n"}, "treasures.csv", '"水", but the treasures do not'),
    ],
)
def test_cards_that_make_no_game_are_refused(tmp_path, changed, where, complaint):
    with pytest.raises(InputError, match=complaint) as refusal:
        cs.simulate(GAME, rules=files(tmp_path, **changed), games=1)
    assert refusal.value.where == str(tmp_path / where)


def test_an_edit_that_spoils_the_cards_is_blamed_on_its_line(tmp_path):
    (tmp_path / "house.toml").write_text("sanctum = 2\nAA.A = 1\nAB.copies = 1")
    with pytest.raises(InputError, match=r'house\.toml:2: the spirit cards "A" and "AA" have the same'):
        cs.simulate(GAME, rules=tmp_path / "house.toml", games=1)


def test_notes_and_empty_columns_are_not_symbols(tmp_path):
    noted = "# id,name,copies,火,memo,水,later\n41,灯,4,1,weak,,\n42,霧,3,1,,1,\n"
    plain = read_rules(find_game(GAME), files(tmp_path)).record(1)
    assert read_rules(find_game(GAME), files(tmp_path, noted)).record(1).tobytes() == plain.tobytes()
