"""A card list plays as its owner meant, and nothing that looks like data is dropped without a word."""

import json
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.cards import CardSource
from citadels_sim.engine.rules import read_rules
from citadels_sim.games import GAMES
from tests.inputs.test_card_files import CITADELS, DISTRICTS, FILES, HUT, workbook

pytestmark = pytest.mark.usefixtures("here")

GUESTS = find_game("bloody-inn").card_files["cards"]
SPIRITS = find_game("gold-fortress").card_files["spirits"]


def read(content, file=DISTRICTS, by_name=False):
    Path("deck.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(file.read_placed(Path("deck.csv"), by_name).values())


def copies(content, file=DISTRICTS):
    return [(card["name"], card["copies"]) for card in read(content, file)]


@pytest.mark.parametrize("heading", ["# of copies", "No. of cards", "Number of Copies", "Amount"])
def test_other_headings_for_copies(heading, caplog):
    assert copies(f"{heading},name,colour,cost\n5,Hut,red,1") == [("Hut", 5)]
    assert copies(f"name,{heading},A\nSpark,5,1", SPIRITS) == [("Spark", 5)]
    assert not caplog.messages


@pytest.mark.parametrize("heading", ["#", "Number", "No."])
def test_a_column_that_may_count_or_number_the_cards_is_read_or_refused(heading, caplog):
    top = f"{heading},name,colour,cost\n"
    assert copies(f"{top}3,Hut,red,1\n3,Hall,red,2") == [("Hut", 3), ("Hall", 3)]
    assert caplog.messages == [f'deck.csv:1: the column "{heading}" is read as "copies".']
    with pytest.raises(cs.InputError, match="holds numbers"):
        read(f"{top}7,Hut,red,1\n7,Hut,red,1\n8,Hall,red,2")


def test_a_loose_synonym_gives_way_to_any_other_heading():
    (card,) = read("district,card,type,color,cost,amount,qty\n,Hut,,red,1,,9")
    assert (card["name"], card["colour"], card["copies"]) == ("Hut", "red", 9)
    (guest,) = read("name,type,rank,money,annex,power,amount\nCook,red,1,8,Oven,gardens,3", GUESTS)
    assert (guest["copies"], guest["amount"]) == (1, 3)


def test_the_rulebooks_district_types_are_colours_but_not_words_of_a_script():
    types = ["Noble", "Religious", "Trade", "Military", "Unique", "Special"]
    cards = read("name,District Type,cost\n" + "".join(f"{each},{each},1\n" for each in types))
    assert [card["colour"] for card in cards] == ["yellow", "blue", "green", "red", "purple", "purple"]
    assert (
        read_rules(CITADELS, None, CardSource("deck.csv", powers_by_name=False))
        .vocabularies["district"]
        .words["Special"]
        .bit_count()
        == 1
    )
    assert "noble" not in read_rules(CITADELS, None).vocabularies["district"].words


@pytest.mark.parametrize(
    "text",
    [
        "name,colour,cost,copies\nHut,red,1,2\n\nname,colour,cost,copies,value\nHall,blue,2,3,",
        "name,colour,cost,copies,value\nHut,red,1,2,\nQty,Cost,Card,Type\n3,2,Hall,blue",
        "Red\nname,colour,cost,copies\nHut,red,1,2\nTotal,,,2\n\nBlue\n\nname,colour,cost,copies\nHall,blue,2,3",
        "name,colour,cost,copies\nHut,red,1,2\n,name,colour,cost,copies\n,Hall,blue,2,3",
        "name,colour,cost,copies\nHut,red,1,2" + "\n" * 200 + "name,cost,colour,copies\nHall,2,blue,3",
        "name,colour,cost,copies,,name,cost,colour,copies\nHut,red,1,2,,Hall,2,blue,3",
        "name,colour,cost,copies,name,colour,cost,copies\nHut,red,1,2,Hall,blue,2,3",
        "name,colour,cost,copies\nHut,red,1,2,,name,colour,cost,copies\n,,,,,Hall,blue,2,3",
        "name,colour,cost\nits name,its colour,in gold\nname,colour,cost,copies\nHut,red,1,2\nHall,blue,2,3",
        "[Draft] deck\nname,colour,cost,copies\nHut,red,1,2\nHall,blue,2,3",
        "name,colour,cost\nHut,red,1\nHall,blue,2\nhut,Red,1\nHall,blue,2\nHall,religious,2.0",
    ],
    ids=[
        *("wider below", "reordered", "titles", "indented", "far below", "side by side", "touching"),
        *("staggered", "a legend", "a bracket", "a row for each copy"),
    ],
)
def test_other_layouts_give_the_same_cards_with_no_notice(text, caplog):
    assert read(text) == read("name,colour,cost,copies\nHut,red,1,2\nHall,blue,2,3")
    assert not caplog.messages


def test_tables_with_different_symbols_make_one_list():
    joined = read("name,A,B,C\nSpark,1,,\nCard,,1,\nMist,2,,1", SPIRITS)
    assert read("name,A,B\nSpark,1,\nCard,,1\n\nWater\nname,C,a\nMist,1,2", SPIRITS) == joined


def test_a_card_is_not_taken_for_headings_nor_a_summary_beside_it_for_a_table():
    assert copies("name,colour,rank,money,annex\nCount,green,2,18,Money", GUESTS) == [("Count", 1)]
    text = "name,colour,cost,,,\nHut,red,1\n,,,,colour,count\nHall,red,2,,red,2"
    assert copies(text) == [("Hut", 1), ("Hall", 1)]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (
            "Hall,red,2\nname,colour,cost\nHut,red,1",
            ':1: rows above the headings are not read: row 1 ("Hall")',
        ),
        ("name,cost\nHall,2\nname,colour,cost\nHut,red,1", ":2: rows above the headings"),
        ("name,colour,cost,copies,value,power,aliases,optional,n\nHut,red,1,,,,,,4", ':1: "n" holds numbers'),
        ("name,colour,cost,copies,value,#a,#b\nHut,red,1\n,,,,,Hall,2", ":3: this row has nothing"),
        (workbook(Deck=[HUT[0], ["Hut", "red", 1]], More=[["Hall", "red", 2]]), ": several sheets"),
    ],
    ids=["above", "other headings", "numbers", "shifted", "sheet"],
)
def test_what_looks_like_data_and_is_not_read_is_refused(content, why):
    with pytest.raises(cs.InputError) as refusal:
        read(content)
    assert str(refusal.value).startswith("deck.csv" + why)


def test_a_total_that_could_be_a_card_is_refused():
    with pytest.raises(cs.InputError, match=r'^deck\.csv:3: "Sum" is taken for a row of totals'):
        read("name,A\nSpark,1\nSum,2", SPIRITS)


def test_a_title_a_comment_and_notes_on_the_games_own_cards_get_notices(caplog):
    (card,) = read("Draft,2024\nname,colour,cost,text\nKeep,purple,3,It stays.\n# Hall,red,2", by_name=True)
    assert card["power"] == "keep"
    assert caplog.messages == [
        'deck.csv:1: taken for a title: row 1 ("Draft").',
        'deck.csv:4: left out by "# ": row 4 ("# Hall").',
        'deck.csv:2: taken for notes, which change no game: "text".',
    ]


@pytest.mark.parametrize("file", FILES.values(), ids=FILES)
def test_a_games_own_list_as_json(file, caplog):
    cards = list(file.read(file.built_in))
    sparse = [{key: value for key, value in card.items() if value is not None} for card in cards]
    assert read(json.dumps(cards), file) == cards
    assert read(json.dumps({"version": 2, "cards": sparse}, indent=2), file) == cards
    assert not caplog.messages


def test_json_may_list_aliases_and_keep_anything_under_a_key_that_is_not_read():
    hut = {"Name": "Hut", "type": "trade", "cost": 1.0, "aliases": ["Shed", "小屋"], "# art": {"by": "Ann"}}
    assert read(json.dumps([hut, hut])) == read("name,colour,cost,copies,aliases\nHut,green,1,2,Shed+小屋")


NAMESAKES = """name,colour,cost,power,value
Manor,yellow,3
library,purple,6,,6
大学,purple,6
Thieves’ Den,purple,6
Keep,purple,3,none
Dragon Gate,purple,6,,7
Secret Vault,purple,0,keep
"""


def test_without_powers_by_name_they_play_blank():
    assert [card["power"] for card in read(NAMESAKES)] == ["none"] * 6 + ["keep"]


def test_by_name_they_take_their_power_and_value_but_an_explicit_cell_wins(caplog):
    assert [(card["power"], card["value"]) for card in read(NAMESAKES, by_name=True)] == [
        *[("none", None), ("library", 6), ("none", 8), ("thieves-den", None)],
        *[("none", None), ("none", 7), ("keep", None)],
    ]
    assert not caplog.messages


def test_by_name_guests_take_their_annexes():
    lines = GUESTS.built_in.read_text("utf-8").splitlines()
    bare = "\n".join(",".join(line.split(",")[:5] + line.split(",")[-1:]) for line in lines)
    assert read(bare, GUESTS, by_name=True) == list(GUESTS.read(GUESTS.built_in))


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx"])
def test_a_list_written_by_new_cards_gets_no_notice(ending, caplog):
    for game in filter(lambda game: game.card_files, GAMES):
        paths = cs.new("cards", game.name, f"{game.name}.{ending}")
        for file, path in zip(game.card_files.values(), paths, strict=True):
            assert file.read(path) == file.read(file.built_in)
    assert not caplog.messages
