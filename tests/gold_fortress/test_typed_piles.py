"""A pile typed from real cards is read kindly. One that cannot be a position names the card at fault."""

from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.inputs.errors import InputError
from tests.gold_fortress.positions import GAME

PILE = """gold-fortress save pile 1
7 down ?
up BBCCD
21 down ?
up D
up AC
up BD
down C
down DD
up B
up BB
up DDAAB
up BB
up AD
up AD
up CCDDA
up A
up CC
up DD
"""


@pytest.fixture
def load(tmp_path):
    def loaded(text, settings="", rules=None):
        (tmp_path / "my.save").write_bytes(text.encode())
        return cs.replay(GAME, seed=1, rules=rules, from_=f"{tmp_path / 'my.save'}{settings}")

    return loaded


def changed(*pairs):
    text = PILE
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new, 1)
    return text


def test_the_decks_need_not_be_looked_at(load):
    replay = load(PILE)
    assert replay.run["from"]["position"]["columns"] == [["C"], ["DD", "BB", "B"], []]
    mana, treasures = (event["cards"] for event in replay.events[:2])
    assert sorted(treasures) == ["AAABB", "AABBC", "AACCB", "BBBCC", "BBDDC", "CCCDD", "DDDAA"]
    assert (len(mana), mana.count("AB"), mana.count("AD"), mana.count("BB")) == (21, 3, 1, 0)


def test_with_no_task_the_two_decks_are_told_apart_by_counting(load):
    summary = load(changed(("7 down ?\nup BBCCD\n21", "29"))).run["from"]["summary"]
    assert (summary["treasure deck"], summary["mana deck"]) == ("8 face down", "21 face down")


@pytest.mark.parametrize(
    "typed",
    [
        pytest.param("\ufeff" + PILE, id="byte-order mark"),
        pytest.param(PILE.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(PILE.lower(), id="lower case"),
        pytest.param(PILE.upper(), id="upper case"),
        pytest.param("# mine\n\n" + PILE.replace("\n", " \t# a note\n\n  "), id="comments and spaces"),
        pytest.param(PILE.replace("up ", "表\u3000").replace("7 down ?", "７ 裏 ？"), id="Japanese"),
        pytest.param(changed(("up AD\nup AD", "2 up AD")).strip(), id="a count, and no last newline"),
        pytest.param(changed(("21 down ?", "down CD\n19 down ?\ndown AB")), id="some hidden cards named"),
    ],
)
def test_however_it_is_typed_the_game_is_the_same(load, typed):
    assert load(typed).events == load(PILE).events


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        # The file
        ("", 'my.save: a save file begins with the line "gold-fortress save pile 1"'),
        (changed(("pile 1", "pile 2")), ":1: this is version 2 of the save pile, but only 1 can be read"),
        (changed(("up AC", "AC")), ':6: expected "up NAME" or "down NAME"'),
        (changed(("up BBCCD", "up BBCDC")), ':3: unknown card "BBCDC". Did you mean'),
        (changed(("up AC", "up ?")), ':6: "?" is face up'),
        # The box
        (changed(("up AC", "up BB")), ':13: "BB" is one too many: the game has 2 of that name'),
        (changed(("21 down", "22 down")), ':4: "?" makes too many: the pile has 45 cards, not 44'),
        (changed(("21 down", "20 down")), "the pile has 43 of the game's 44 cards"),
        # The decks and the tasks
        (changed(("7 down ?", "6 down ?\ndown AB")), ':3: "AB" is a spirit card, but falls in the treasure'),
        (changed(("21 down ?", "20 down ?\ndown AAABB")), ':5: "AAABB" is a treasure, but falls in the mana'),
        (changed(("7 down", "6 down"), ("21 down", "22 down")), ':3: "BBCCD" is the first task, so the 7'),
        (changed(("7 down ?", "5 down ?\nup AAABB\nup CCCDD")), ':5: "BBCCD" is one task too many'),
        (changed(("21 down ?", "up AB\n20 down ?")), ':4: "AB" is a spirit card, face up among the tasks'),
        # The sanctum
        (changed(("up AC", "down AC")), ':6: "AC" is face down, but falls in the sanctum'),
        (changed(("down C\n", "up C\n")), ':8: "C" has no place: the sanctum has its 3 already'),
        ("gold-fortress save pile 1\n43 down ?\nup A", ':3: "A" ends the pile too soon for the sanctum'),
        # The stand
        (changed(("down C\n", "down ?\n")), ':8: "?" is the bottom of a column'),
        (changed(("down DD", "down B")), ':10: "B" is in its column twice'),
        (changed(("up B\nup BB", "down B\ndown BB")), ':11: "BB" is face down, so it would begin column 4'),
        (changed(("down C\n", "down AAABB\n")), ':8: "AAABB" is a treasure, but falls in a column'),
        # The altar
        (changed(("up CC\n", "down CC\n")), ':18: "CC" is face down on the altar'),
        (changed(("up CC\n", "up CD\n")), ':16: "CCDDA" is on the altar with A + CD + DD, which does not'),
        (changed(("21 down", "20 down")) + "up AB", ':20: "AB" is one card too many for "CCDDA"'),
    ],
    ids=lambda value: "" if "save pile" in value.partition("\n")[0] else value.lstrip(":"),
)
def test_a_pile_that_cannot_be_a_position_is_refused(load, text, complaint):
    with pytest.raises(InputError) as refusal:
        load(text)
    assert complaint in str(refusal.value)


def test_a_lost_card_is_named(load, tmp_path):
    cs.replay(GAME, seed=1, save=tmp_path / "whole.save", at=1)
    whole = (tmp_path / "whole.save").read_text(encoding="utf-8")
    with pytest.raises(InputError, match=r'44 cards\. It lacks "CD"'):
        load(whole.replace("down CD\n", "", 1))


def test_a_pile_with_no_mana_deck_is_refused(load):
    spirits = list(cs.list_rules(GAME).tables["spirits"].name)
    stand = [spirits, spirits, spirits[-6:-3]]
    columns = "".join(f"down {bottom}\n" + "".join(f"up {c}\n" for c in rest) for bottom, *rest in stand)
    with pytest.raises(InputError, match=':3: "BC" begins the sanctum, but a saved game has a mana deck'):
        load(f"gold-fortress save pile 1\n10 down ?\nup BC\nup BD\nup CD\n{columns}")


def test_the_counts_follow_the_options(load):
    with pytest.raises(InputError, match=':16: "CCDDA" would be treasure 2 on the altar'):
        load(PILE, rules={"treasures_to_win": 2})
    with pytest.raises(InputError, match=':8: "C" is face down, but falls in the sanctum, which has 4'):
        load(PILE, rules={"sanctum": 4})
    assert load(changed(("up B\nup BB", "down B\ndown BB")), rules={"columns": 4}).events


def test_decks_that_keep_their_order_must_be_named(load):
    with pytest.raises(InputError, match=r':2: "\?" must be named, because shuffle=false'):
        load(PILE, ":shuffle=false")


def test_the_manuals_example_loads(load):
    page = (Path(__file__).parents[2] / "docs" / "games" / f"{GAME}.md").read_text(encoding="utf-8")
    example = page.split("```text\n")[1].partition("```")[0]
    assert load(example).run["from"]["position"]["columns"] == [["C"], ["DD", "BB", "B"], []]
