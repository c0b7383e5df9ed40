"""Sheets of real games are read as people keep them, and set beside simulated groups."""

import re
from pathlib import Path

import openpyxl
import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.rules import read_rules
from citadels_sim.verbs.checkup.sheet import Playtest, read_playtests
from tests.checkup.support import FAIR

STORED = Path(__file__).parents[1] / "stored" / "playtests"
GAMES = [
    Playtest(2, [0], [44, 40], True, {"rounds": 6}),
    Playtest(2, [1], [38, 45], True, {"rounds": 6}),
    Playtest(2, [0], [47, 41], True, {"rounds": 6}),
    Playtest(2, [0], [43, 42], True, {}),
]
ALIKE = {
    "from zero": "winner,P0,P1,rounds\n0,44,40,6\n1,38,45,6\n0,47,41,6\n0,43,42,\n",
    "a title, dates and a total": (
        "Playtests, spring\n\nDate;Winner;Score 1;Score 2;Rounds played;Notes\n3.4.26;P1;44;40;6;fun\n\n"
        "4 April;p2;38;45;6,0;\n2026-04-05;1st;47;41;6;\n5/4;First player;43;42;-;late\nAverage;;43;42;6;\n"
    ),
    "names": (
        "Player 1\tPlayer 2\tP1 score\tP2 score\tWON BY\trounds\nAda\tBo\t44\t40\tAda\t6\nAda\tBo\t38\t45\tbo\t6\n"
        "Bo\tAda\t47\t41\tBo\t6\nBo\tAda\t43\t42\tBo\t\n"
    ),
    "who went first": (
        "Player 1,Player 2,Score 1,Score 2,First player,Winner,Rounds\nAl,Bo,44,40,Al,Al,6\nAl,Bo,45,38,Bo,Al,6\n"
        "Al,Bo,41,47,Bo,Bo,6\nAl,Bo,43,42,,Al,\n"
    ),
    "ordinals, a venue and bare totals": (
        "Date,Place,First player,Second player,Winner,Rounds,Notes\n1 May,Pub,44,40,1,6,average\n1 May,Pub,38,45,2,6,\n"
        "2 May,Home,47,41,1,6,\n2 May,Home,43,42,1,,\n,,172,168,,,\nGrand Total,,172,168,,,\n"
    ),
    "games that count from 1 each evening": (
        "Date,Game,Seat,Player,Score,Winner,Rounds\n1 May,1,1,Al,44,Al,6\n,1,2,Bo,40,Al,6\n,2,1,Al,38,Bo,6\n"
        ",2,2,Bo,45,,6\n2 May,1,1,Cy,47,Cy,6\n2 May,1,2,Di,41,Cy,6\n2 May,2,1,Cy,43,Cy,\n2 May,2,2,Di,42,Cy,\n"
    ),
    "one cell of scores": 'winner,scores,rounds\n1,44-40,6\n2,38/45,6\n1,47 - 41,6\n1,"43, 42",\n',
    "places, in any order": (
        "Game,Name,Turn order,Points,Place,Rounds\nA,Bo,2,40,2nd,6\n,Ada,1,44,1st,\nB,Ada,1,38,2,6\n,Bo,2,45,1,\n"
        "C,Bo,1,47,1,6\n,Ada,2,41,2,\nD,Bo,1,43,1,\n,Ada,2,42,2,\n"
    ),
    "no games named": "seat,score,won,rounds\n0,44,x,6\n1,40,,6\n0,38,,6\n1,45,x,6\n0,47,x,6\n1,41,,6\n"
    "0,43,x,\n1,42,,\n",
    "the winner in every row": (
        "game,seat,score,winner,rounds\n1,1,44,1,6\n1,2,40,1,6\n2,1,38,2,6\n2,2,45,2,6\n"
        "3,1,47,1,6\n3,2,41,1,6\n4,1,43,1,\n4,2,42,1,\n"
    ),
}


def read(path, game=FAIR, usual=2):
    return read_playtests(Path(path), read_rules(find_game(game), None), usual)


def sheet(text):
    Path("sheet.csv").write_text(text, "utf-8")
    return "sheet.csv"


@pytest.mark.parametrize("name", ["by_game.csv", "by_player.csv"])
def test_a_sheet_of_format_1_is_read(name):
    assert read(STORED / name) == GAMES


@pytest.mark.parametrize("name", ALIKE)
def test_a_sheet_as_people_keep_it_gives_the_same_games(name, here):
    assert read(sheet(ALIKE[name])) == GAMES


def test_a_workbook_gives_the_same_games(here):
    book = openpyxl.Workbook()
    for line in (STORED / "by_game.csv").read_text("utf-8").splitlines():
        book.active.append([int(each) if each.isdigit() else each or None for each in line.split(",")])
    book.save("sheet.xlsx")
    assert read("sheet.xlsx") == GAMES


def test_ties_tables_of_two_sizes_and_lone_players(here):
    games = read(sheet("winner,score 1,score 2,score 3\n1 & 3,9,2,9\ntie,5,5,\n"))
    assert [(each.seats, each.winners) for each in games] == [(3, [0, 2]), (2, None)]
    games = read(sheet("result,score,turns\nwon,7,40\nLost,5,44\n"), "gold-fortress", 1)
    assert [(each.winners, each.scores) for each in games] == [([0], [7]), ([], [5])]


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("Game,Player,Won,Score\n1,Al,0,3\n1,Bo,1,4\n", Playtest(2, None, [3, 4], False, {})),
        ("Winner,P1,P2,P3\n2,20,22,?\n", Playtest(3, [1], None, True, {})),
        ('Players,Winner\n"Al, Bo and Cy",3\n', Playtest(3, [2], None, True, {})),
        ("Players,Went first,Winner\n2,Bo,Al\n", Playtest(2, [1], None, False, {})),
        ("Game,Score\n1,3-1\n2,3-0\n", Playtest(2, None, [3, 1], False, {})),
    ],
)
def test_nothing_is_made_up_where_a_sheet_is_silent(text, game, here):
    assert read(sheet(text))[0] == game


def test_what_was_assumed_or_not_read_is_said(here, caplog):
    read(sheet("winner,minutes\n1,30\n1,45\n"))
    for words in ("seat 1 is read as the first player", "taken to be of 2", '"minutes"'):
        assert words in caplog.text


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("date,rounds\n1 May,6\n", "no column gives the winner's seat or the scores"),
        ("winner,rounds\nAda,6\n", r'sheet.csv:2: "Ada" is no seat'),
        ("winner,players\n0,2\n2,2\n", "seats count from 0 to 1"),
        ("winner,players\n1,7\n", "is for 2 to 3 players, not 7"),
        ("winner,players,score 1,score 2\n1,3,4,5\n", "both 2 and 3 players"),
        ("score 1,score 2\n4,lots\n", "sheet.csv:2: a score must be a number"),
        ("game,seat,score\n1,1,4\n1,1,5\n", "Each is needed once"),
        ("game,seat,score\n1,1,4\n", "Each player of a game needs a row"),
        ("date,player,score\n1 May,Al,4\n1 May,Bo,5\n", 'need a column "game"'),
        ("game,player,score\n1,Al,4\n1,Bo,5\n1,Al,6\n", "two rows in this game"),
        ("result,rounds\n1,4\n0,5\n", "could be seats, or no and yes"),
        ("winner,rounds\n", "from 1 to 2,000 games"),
        ("score 1,score 2,score 3\n1,2,3\n", "games of 3 players, and no such table is checked"),
    ],
)
def test_a_sheet_that_cannot_be_read_is_refused_before_any_work(text, problem, here):
    with pytest.raises(cs.InputError, match=problem):
        cs.checkup(FAIR, seats=2, playtests=sheet(text), out="run")
    assert not Path("run").exists()


def played_by(players, games, rules="standard"):
    records = cs.simulate(FAIR, players, rules=rules, games=games, seed=99).records()
    records[["index", "seat", "score", "win_share", "rests"]].to_csv("sheet.csv", index=False)
    return cs.checkup(FAIR, seats=2, playtests="sheet.csv", games=4000, seed=1)


@pytest.mark.parametrize(("players", "level"), [("2xbalanced", "strong"), ("2xrandom", "random")])
def test_a_group_resembles_the_level_that_played_it(players, level, here):
    result = played_by(players, 200)
    assert result.tables["resemblance"].query("is_nearest").level.item() == level
    assert not result.tables["playtests"].query("level == @level").is_unusual.any()
    assert re.search(f"Your 200 real games (most )?resemble {level} play", " ".join(repr(result).split()))


def test_a_group_that_played_other_rules_is_unusual(here):
    result = played_by("2xbalanced", 60, "standard:head_start=8")
    assert "Unusual: the wins of the first player" in " ".join(repr(result).split())
    assert "Your playtests" in result._repr_html_()


def test_a_few_games_are_said_to_tell_little():
    result = cs.checkup(FAIR, seats=2, playtests=STORED / "by_game.csv", games=1000, seed=1)
    told = " ".join(repr(result).split())
    assert "In 4 games, chance alone puts the wins of the first player anywhere from 0% to 100%." in told
    assert "To see a gap of 5 percentage points between two seats takes about 3,100 games." in told
