"""A game's own sheet reads the same however it was saved."""

from pathlib import Path

import openpyxl
import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.rules import read_rules
from tests.tabletop.support import at_random, refusal, small

CLEAN = "name,copies,hit_points,kind,flies,effect\nImp,3,2,beast,no,Bites.\nRoc,2,-5,bird,yes,\n"
SAVED = {
    "semicolons": "Name;Copies;Hit Points;Kind;Flies;Effect\r\nImp;3;2,0;beast;FALSE;Bites.\r\nRoc;2;−5;bird;TRUE;\r\n",
    "a title": "My monsters\n\nCard\tQty\thit-points\tKind\tFlies\tEffect\n\n"
    "Imp\t3\t2\tbeast\t\tBites.\nRoc\t2\t-5\tbird\tYes\t-\n",
    "a row each": "\ufeffname,hit points,kind,flies,effect\n"
    + "Imp,2,beast,no,Bites.\n" * 3
    + "Roc,-5,bird,yes,\n" * 2,
    "a long heading": CLEAN.replace("copies", "Number of copies"),
}


def game_with(sheet, name="monsters.csv"):
    if sheet:
        Path(name).write_text(sheet, "utf-8")
    rules = "a.wants_to('go')\na.score = sum(c.hit_points * (1 + c.flies) + (c.kind == 'Beast') for c in self.den)"
    return small(rules, f"MONSTERS = Cards('{name}')", game="den = Zone(MONSTERS)")


def cards_of(file):
    return [dict(each) for each in read_rules(find_game(file), None).cards["den"]]


@pytest.mark.parametrize("way", SAVED)
def test_a_sheet_as_people_save_it_reads_as_a_clean_one(way):
    assert cards_of(game_with(SAVED[way])) == cards_of(game_with(CLEAN))


def test_a_workbook_plays_as_its_cells_say_and_can_be_written_out_again():
    book = openpyxl.Workbook()
    for row in CLEAN.split("\n"):
        book.active.append([int(each) if each.lstrip("-").isdigit() else each for each in row.split(",")])
    book.save("monsters.xlsx")
    file = game_with(None, "monsters.xlsx")
    assert at_random(file, games=10).records(quiet=True).score.iloc[0] == 3 * 3 - 2 * 10
    written = cs.new("cards", file, "mine.csv")
    again = read_rules(find_game(file), f"standard:deck={written[0]}:den={written[1]}")
    assert again.described() == read_rules(find_game(file), None).described()


@pytest.mark.parametrize(
    ("sheet", "problem"),
    [
        (CLEAN + "Orc,1,l,beast,no,\n", "monsters.csv:4: hit_points must be a whole number"),
        (
            CLEAN.replace("copies", "Number").replace("Roc,2", "Roc,3"),
            'If it counts the cards, call it "copies".',
        ),
        (CLEAN.replace("name", "title"), 'no column "name"'),
    ],
)
def test_a_sheet_that_would_not_play_as_meant_is_refused(sheet, problem):
    assert problem in refusal(game_with(sheet))
