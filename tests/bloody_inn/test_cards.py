"""Decks of the user's own."""

import pytest

import citadels_sim as cs

HEADINGS = "name,colour,rank,copies,money,annex,at_once,power,amount\n"


@pytest.fixture
def play(tmp_path):
    def play(rows):
        deck = tmp_path / "deck.csv"
        deck.write_text(HEADINGS + rows)
        return cs.simulate("bloody-inn", "balanced,killer,builder,briber", cards=deck, games=200, seed=1)

    return play


def test_the_scripts_play_with_a_deck_that_has_none_of_their_cards(play):
    records = play("Tinker,red,1,40,15,Shed,5,,\nSpy,police,0,10,2,,,,\n").records()
    assert records.burials.mean() > 1


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Tinker,red,1,29,15,,,,\n", "needs 30 guests, but the deck has 29"),
        ("Tinker,red,1,40,15,,5,,\n", "needs a name in the column `annex`"),
        ("Tinker,red,1,40,15,Shed,,cellar,2\n", "has an `amount`, but its power is cellar"),
        ("Peasant,red,1,40,15,,,,\n", 'cannot be called "Peasant"'),
        ("".join(f"Guest {number},red,1,1,9,,,,\n" for number in range(61)), "60 kinds of guest at most"),
        ("".join(f"Guest {number},red,1,100,9,,,,\n" for number in range(3)), "250 guests at most"),
    ],
    ids=["too few", "no annex", "idle amount", "reserved name", "too many kinds", "too many cards"],
)
def test_a_deck_that_cannot_be_played_is_refused_with_the_reason(play, rows, message):
    with pytest.raises(ValueError, match=message):
        play(rows)
