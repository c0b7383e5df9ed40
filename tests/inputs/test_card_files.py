"""However a card list is saved, it gives the cards of the clean file, or a message that says why not."""

import csv
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.cards import CardSource
from citadels_sim.engine.rules import read_rules
from citadels_sim.games import GAMES
from citadels_sim.inputs import sheets as workbooks

pytestmark = pytest.mark.usefixtures("here")

CITADELS = find_game("citadels")
DISTRICTS = CITADELS.card_files["cards"]
HUT = [["name", "colour", "cost", "copies"], ["Hut", "red", 3, 20]]


def separated(rows, encoding="utf-8", delimiter=",", lineterminator="\r\n", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=lineterminator, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(merged=(), hidden=(), **sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(content)
    return content.getvalue()


def with_xml(content, old, new):
    """Change the first sheet into something that openpyxl would not write."""
    changed, first = io.BytesIO(), "xl/worksheets/sheet1.xml"
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(changed, "w", 8) as target:
        assert old in source.read(first)
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new if name == first else old))
    return changed.getvalue()


def read(content, name="deck.csv", file=DISTRICTS):
    Path(name.partition("#")[0]).write_bytes(content)
    return file.read(Path(name))


def each_number(change):
    return lambda rows: separated(
        [[change(cell) if cell.isdigit() else cell for cell in row] for row in rows]
    )


WAYS = {
    **{
        encoding: lambda rows, encoding=encoding: separated(rows, encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932")
    },
    "semicolons": lambda rows: b"sep=;\n" + separated(rows, delimiter=";"),
    "Excel's Unicode text": lambda rows: separated(rows, "utf-16", "\t"),
    "CR": lambda rows: separated(rows, lineterminator="\r"),
    "quotes": lambda rows: separated(rows, quoting=csv.QUOTE_ALL),
    "a title": lambda rows: separated([["Name", "My deck; v2"], [], *rows]),
    "empty rows and comments": lambda rows: separated([*rows[:3], [""] * 9, [], ["# new", "x"], *rows[3:]]),
    "headings repeated": lambda rows: separated([*rows[:3], rows[0], *rows[3:]]),
    "a total": lambda rows: separated([*rows, ["合計", *(9 if c == "copies" else "" for c in rows[0][1:])]]),
    "a margin": lambda rows: separated([["", *row, "", ""] for row in rows]),
    "notes": lambda rows: separated([[*rows[0], "notes"], *([*row, 'a "b",\nc'] for row in rows[1:])]),
    "reordered": lambda rows: separated([[*row[1:], row[0]] for row in rows]),
    "Name, COPIES": lambda rows: separated(
        [["Name", *(c.replace("copies", "COPIES") for c in rows[0][1:])], *rows[1:]]
    ),
    "spaces": lambda rows: separated([[f"\u3000{cell}\xa0\u200b " for cell in row] for row in rows]),
    "dashes": lambda rows: separated([[cell or "-" for cell in row] for row in rows]),
    "3.0": each_number("{}.0".format),
    "3,00": each_number("{},00".format),
    "full-width": each_number(lambda digits: "".join(chr(ord("０") + int(digit)) for digit in digits)),
    "xlsx": lambda rows: workbook(
        Notes=[["To do"]],
        Deck=[["My deck"], [], *([float(c) if c.isdigit() else c for c in r] for r in rows)],
    ),
}
FILES = {f"{game.name}-{name}": file for game in GAMES for name, file in game.card_files.items()}


@pytest.mark.parametrize("way", WAYS)
def test_each_games_own_list_saved_another_way(way):
    for file in FILES.values():
        rows = list(csv.reader(file.built_in.read_text("utf-8").splitlines()))
        assert read(WAYS[way](rows), file=file) == file.read(file.built_in)


@pytest.mark.parametrize(
    ("game", "japanese", "english"),
    [
        (
            "citadels",
            "カード名,色,コスト,枚数\n塔,黄色,３,２\n城,ﾚｯﾄﾞ,1,",
            "NAME,Color,Cost,Qty\n塔,YELLOW,3,2\n城,Red,1,1",
        ),
        (
            "bloody-inn",
            "名前,色,ランク,money\n客,紫,1,8\n巡査,警察,0,8",
            "name,colour,rank,money\n客,purple,1,8\n巡査,police,0,8",
        ),
    ],
)
def test_japanese_headings_and_colours(game, japanese, english):
    file = find_game(game).card_files["cards"]
    assert read(japanese.encode("cp932"), file=file) == read(english.encode(), file=file)


def test_a_new_card_with_an_old_power_plays_as_the_old_card_did():
    Path("deck.csv").write_bytes(DISTRICTS.built_in.read_bytes().replace(b"Smithy,", "鍛冶場,".encode()))
    renamed, usual = (read_rules(CITADELS, None, CardSource(cards)).record(4) for cards in ("deck.csv", None))
    assert renamed.tobytes() == usual.tobytes()


def test_a_synonym_gives_way_to_the_proper_heading():
    assert read(b"card,name,colour,cost,count,copies\n,Hut,red,1,,9")[0]["copies"] == 9


NAMES = {
    "cp1252": "Château|Café|Butcher’s Shop|Große Mauer|Église|“Old” Mill|Ação|Ölmühle|Évêque|Señorío",
    "cp932": "塔|大学|幽霊屋敷|ドラゴン|髙橋の館|表通り|砦|兵士|墓地|見張り台",
    "cp1251": "Замок|Храм|Рынок|Таверна|Тюрьма|Крепость|Дворец|Собор",
    "gb18030": "城堡|神庙|市场|酒馆|监狱|要塞|宫殿|港口|教堂|图书馆",
}


@pytest.mark.parametrize("code_page", NAMES)
def test_a_list_in_its_languages_code_page_or_in_unicode(code_page, caplog):
    names = NAMES[code_page].split("|")
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", code_page):
        content = separated([HUT[0], *([name, "red", 1, 1] for name in names)], encoding)
        assert [card["name"] for card in read(content)] == names
    [notice] = caplog.messages
    assert f"is read as {code_page}." in notice


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_one_foreign_name_in_an_english_list(encoding):
    english = [[f"Great Hall {number}", "yellow", 5, 1] for number in range(30)]
    for name in [*NAMES["cp1252"].split("|"), "Keep™"]:
        assert read(separated([*HUT, *english, [name, "red", 1, 1]], encoding))[-1]["name"] == name


def test_a_sheet_is_named_where_several_could_be_meant():
    book = workbook(Old=HUT, New=[HUT[0], ["Hall", "red", "x"]], Draft=HUT, hidden=["Draft"])
    with pytest.raises(cs.InputError, match=r"could be meant: Old, New, Draft \(hidden\)\. Name one"):
        read(book, "deck.xlsx")
    with pytest.raises(cs.InputError, match=r"^deck\.xlsx#New:2: cost must be"):
        read(book, "deck.xlsx#new")
    assert read_rules(CITADELS, "standard:cards=deck.xlsx#old").cards["cards"] == read(separated(HUT))


def test_a_merged_cell_belongs_to_each_row_and_a_note_may_stand_beside_the_table():
    book = workbook(Deck=[*HUT, ["Hall", None, 4, None, None, "new"]], merged=["B2:B3", "D2:D3"])
    assert [(card["colour"], card["copies"]) for card in read(book)] == [("red", 20)] * 2


def test_a_sheet_takes_only_its_own_merged_cells_and_a_vast_range_costs_nothing():
    rows = [*HUT, ["Hall", "red", 4]]
    vast = b'</sheetData><mergeCells><mergeCell ref="D2:XFD1048576"/></mergeCells>'
    book = with_xml(workbook(Merged=rows, Plain=rows), b"</sheetData>", vast)
    assert [read(book, f"deck.xlsx#{sheet}")[1]["copies"] for sheet in ("Merged", "Plain")] == [20, 1]


def test_a_formula_gives_its_value_and_one_never_calculated_is_not_taken_for_empty():
    book = workbook(Deck=[HUT[0], ["=1+1", "red", 3, "=2*4"]])
    with pytest.raises(cs.InputError, match=r'copies must be a whole number .* not "=2\*4"'):
        read(book)
    card = read(with_xml(book, b"<f>2*4</f><v />", b"<f>2*4</f><v>7.9999999999999996</v>"))[0]
    assert (card["name"], card["copies"]) == ("=1+1", 8)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (b"<sheetData>", b"<sheetData>" + b" " * 100_000, "unpacks to more than"),
        (b'<row r="2"', b'<row r="999999999"', "cells and characters"),
        (
            b"</sheetData>",
            b'<row><c r="XFD3"><v>1</v></c></row>' * 200 + b"</sheetData>",
            "cells and characters",
        ),
        (b"<worksheet", b'<!DOCTYPE a [<!ENTITY a "b">]><worksheet', "it is damaged"),
        (b"</sheetData>", b"", "it is damaged"),
    ],
    ids=["padding", "far row", "far column", "entities", "broken"],
)
def test_a_small_workbook_cannot_swell(old, new, why, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 100_000)
    monkeypatch.setattr(workbooks, "MAX_CONTENT", 10_000)
    with pytest.raises(cs.InputError, match=rf"^deck\.xlsx: .*{why}"):
        read(with_xml(workbook(Deck=HUT), old, new), "deck.xlsx")


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "this is an xls file"),
        (b"PK\x03\x04 and no more", "not an xlsx file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\0", "not a text file"),
        (b"", "no row has the headings"),
    ],
)
def test_what_is_no_card_list(content, why):
    with pytest.raises(cs.InputError, match=rf"^deck\.csv: .*{why}"):
        read(content)
