"""A card file whose columns are in doubt is refused with a mapping, and plays once that is pasted."""

import json
import re
import shlex
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.cards import CardSource
from citadels_sim.engine.rules import read_rules
from citadels_sim.store.documents import manifest_of
from citadels_sim.store.migrations import upgraded_manifest
from citadels_sim.store.specs import RunSpec
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.execution import spec_for
from tests.inputs.test_card_files import CITADELS, DISTRICTS, HUT, workbook

pytestmark = pytest.mark.usefixtures("here")

DECK = [("Shed", "green", 1, 6), ("Abbey", "blue", 4, 6), ("Fort", "red", 3, 5), ("Court", "yellow", 6, 6)]


def listed(top, row, separator=","):
    rows = [row.format(name=n, colour=c, cost=g, copies=k, id=i) for i, (n, c, g, k) in enumerate(DECK, 1)]
    return "\n".join(filter(None, [top, *rows])).replace(",", separator)


def cards_of(file="deck.csv", columns=None, game="citadels", rules=None, **more):
    tables = cs.list_rules(game, rules=rules, cards=file, columns=columns, **more).tables
    return tables["cards" if "cards" in tables else "spirits"].to_dict("records")


def mapping_for(**given):
    with pytest.raises(cs.InputError) as refusal:
        cards_of(**given)
    return shlex.split(str(refusal.value).rpartition("--columns ")[2])[0]


@pytest.mark.parametrize(
    "text",
    [
        listed("name,colour,cost,in deck", "{name},{colour},{cost},{copies}"),
        listed("name,colour,cost,# in deck", "{name},{colour},{cost},{copies}"),
        listed("name,colour,cost,copeis,id", "{name},{colour},{cost},{copies},{id}"),
        listed("Quantity,Name,Value,Type", "{copies},{name},{cost},{colour}"),
        listed("cantidad,nombre,costo,color", "{copies},{name},{cost},{colour}"),
        listed("Stadt\nNr,Anzahl,Farbe,Bezeichnung,Kosten", "{id},{copies},{colour},{name},{cost}", ";"),
        listed('name,colour,"gold, to build",,art', "{name},{colour},{cost},{copies},Ann"),
        listed("", "{name},{cost},{colour},{copies},", ";")
        + "Look, keep, return, then build, if you like, once",
        json.dumps([{"name": n, "suit": c, "cost": g, "multiplicity": k} for n, c, g, k in DECK]),
    ],
    ids=["copies", "comment", "slip", "value", "Spanish", "German", "unheaded", "no headings", "JSON"],
)
def test_the_mapping_in_a_refusal_plays_the_deck(text):
    Path("deck.csv").write_text(text)
    cards = cards_of(columns=mapping_for())
    assert [(each["name"], each["colour"], each["cost"], each["copies"]) for each in cards] == DECK


def test_a_file_with_no_headings_is_quoted_from_its_first_row():
    Path("deck.csv").write_text(
        "Hut;1;green;6;\nMill;2;red;6;Look, keep, return, then build, if you like, once"
    )
    with pytest.raises(cs.InputError, match=r'^deck\.csv:1: .* first row is "Hut", "1", "green", "6"\.'):
        cards_of()


def test_each_game_with_cards_takes_a_mapping():
    Path("deck.csv").write_text("Gast,Farbe,Rang,Geld,Anzahl\nMonk,purple,1,12,4\nMajor,police,3,26,4")
    monk, _ = cards_of(game="bloody-inn", columns=mapping_for(game="bloody-inn"))
    assert (monk["rank"], monk["money"], monk["copies"], monk["power"]) == (1, 12, 4, "room")
    Path("deck.csv").write_text("name,in deck,A,B,C,D\nW,2,1\nX,3,,1\nY,2,,,1\nZ,2,,,,1")
    fortress = {"game": "gold-fortress", "rules": "reconstruction:spirits=deck.csv", "file": None}
    assert [each["copies"] for each in cards_of(columns=mapping_for(**fortress), **fortress)] == [2, 3, 2, 2]


def test_a_column_of_effects_is_found_under_any_heading_and_prose_is_refused():
    added = {"file": None, "rules": "standard:add=new.csv"}
    Path("new.csv").write_text("name,colour,cost,ability\nCollege,purple,4,build if is_red: gain 1")
    assert cards_of(columns=mapping_for(**added), **added)[-1]["effect"] == "build if is_red: gain 1"
    Path("new.csv").write_text('name,colour,cost,effect\nCollege,red,4,"When you build, gain a gold"')
    with pytest.raises(cs.InputError, match="College would play without what it says"):
        cards_of(**added)


@pytest.mark.parametrize("columns", ["nmae=x", "name", {"cost": 3}, 7])
def test_a_wrong_mapping_is_refused(columns):
    with pytest.raises(cs.InputError, match=r"^--columns: "):
        cards_of(None, columns)


def test_a_part_of_a_file_is_named_where_another_could_hold_cards():
    hut, hall = ({"name": name, "colour": "red", "cost": 1} for name in ("Hut", "Hall"))
    Path("deck.json").write_text(json.dumps({"roles": [{"name": "Mayor"}], "basic": [hut], "more": [hall]}))
    Path("deck.xlsx").write_bytes(workbook(basic=HUT, more=[HUT[0], ["Hall", "red", 1, 1]], hidden=["more"]))
    for file in ("deck.json", "deck.xlsx"):
        with pytest.raises(cs.InputError) as refusal:
            cards_of(file)
        one, both = re.findall(r"as in (\S+\w)", str(refusal.value))
        assert [[each["name"] for each in cards_of(part)] for part in (one, both)] == [
            ["Hut"],
            ["Hut", "Hall"],
        ]


def test_the_games_own_names_play_the_games_own_deck():
    rows = DISTRICTS.built_in.read_text("utf-8").splitlines()
    Path("deck.csv").write_text("\n".join(",".join(row.split(",")[:4]) for row in rows if "true" not in row))
    named, usual = (read_rules(CITADELS, None, CardSource(file)).record(4) for file in ("deck.csv", None))
    assert named.tobytes() == usual.tobytes()


def test_only_a_card_of_the_same_colour_and_with_no_effect_takes_a_power_by_name():
    rows = "Armory,red,4\nSmithy,purple,5,turn: draw 1\nSecret Vault,unique,"
    Path("deck.csv").write_text(f"name,colour,cost,effect\n{rows}")
    assert [(each["power"], each["cost"]) for each in cards_of()] == [
        ("none", 4),
        ("none", 5),
        ("secret-vault", 0),
    ]


def test_a_purple_with_no_power_is_refused_unless_that_is_meant():
    rows = [f"{name},purple,6" for name in ("Dragon's Gate", "Magic School", "Forge")]
    nearest = (
        r"""Dragon's Gate \(did you mean "Dragon Gate"\?\), Magic School .*"School of Magic"\?\), Forge\."""
    )
    for top in ("name,colour,cost", "name,colour,cost,power"):
        Path("deck.csv").write_text("\n".join([top, *rows]))
        with pytest.raises(cs.InputError, match=nearest):
            cards_of()
    assert [each["power"] for each in cards_of(powers_by_name=False)] == ["none"] * 3
    Path("deck.csv").write_text("\n".join(["name,colour,cost,power", *(f"{row},none" for row in rows)]))
    assert [each["power"] for each in cards_of()] == ["none"] * 3


@pytest.mark.parametrize(
    ("game", "key", "top", "row", "copies"),
    [
        ("citadels", "add", "colour,cost", "red,1", 1),
        ("citadels", "add", "colour,cost", "red,1", 0),
        ("bloody-inn", "add", "colour,rank,money", "police,1,8", 0),
        ("gold-fortress", "treasures", "A,B,C,D", "1,1,1,1", 0),
    ],
)
def test_cards_that_are_not_in_play_do_not_count_towards_the_limit(game, key, top, row, copies):
    def prepared(more):
        rows = [f"Gem {n},{int(n < 12) or copies},{row}" for n in range(more)]
        Path("new.csv").write_text("\n".join([f"name,copies,{top}", *rows]))
        return read_rules(found, {key: "new.csv"}).record(found.usual_players).tobytes()

    found = find_game(game)
    if copies:
        assert prepared(32)
        with pytest.raises(cs.InputError, match="60 kinds of district at most, not 61"):
            prepared(33)
    else:
        assert prepared(70) == prepared(12)


def test_a_notice_stays_with_the_run():
    Path("new.csv").write_text("name,colour,cost,# text\nFolly,purple,4,It does nothing")
    notice = "new.csv:2: these cards have no power: Folly."
    result = cs.simulate("citadels", "2xrandom", rules="standard:add=new.csv", games=10, seed=1, out="run")
    assert json.loads(Path("run/result.json").read_text("utf-8"))["run"]["notices"] == [notice]
    Path("new.csv").unlink()
    [report, *_] = cs.report("run", format="markdown")
    for page in (repr(result), repr(cs.resume("run", games=20)), report.read_text("utf-8")):
        assert notice in " ".join(page.split())


def test_a_study_a_rules_file_and_an_environment_take_a_mapping():
    Path("deck.csv").write_text(listed("nombre,color,costo,cantidad", "{name},{colour},{cost},{copies}"))
    Path("house.toml").write_text('cards = "deck.csv"\nmax_rounds = 2')
    step = 'game = "citadels"\n[[step]]\nverb = "simulate"\nrules = "house.toml"\nplayers = "2xrandom"\ngames = 4\n'
    Path("study.toml").write_text(step)
    with pytest.raises(cs.InputError, match=r'`columns` "name=nombre,cost=costo,copies=cantidad"'):
        cs.run("study.toml", out="refused")
    columns = mapping_for()
    Path("study.toml").write_text(f'{step}columns = "{columns}"')
    assert cs.run("study.toml", out="study").steps["simulate"].run["card_files"][0]["cards"] == 23
    with pytest.raises(cs.InputError, match="--columns"):
        cs.env("citadels", rules="house.toml")
    assert cs.env("citadels", rules="house.toml", columns=columns).possible_agents


def test_a_run_of_an_early_release_keeps_its_reading_of_the_files():
    Path("deck.csv").write_text("name,colour,cost,copies\nLibrary,purple,6,9\nSecret Vault,purple,0,9")
    given = {"game": "citadels", "players": "2xrandom", "cards": "deck.csv"}
    spec = spec_for(VERBS["simulate"], given)
    manifest = manifest_of(spec, spec.job())
    early = {
        key: value for key, value in manifest.items() if key not in ("notices", "defaults", "metrics")
    } | {"version": "0.2.0"}
    del early["rules"][0]["rules"]["vaults_stack"]

    def rules_in(stored):
        return RunSpec.read(spec.verb, upgraded_manifest(stored, spec.job().game)).job().rulesets[0]

    now, then = rules_in(manifest), rules_in(early)
    assert (now.card_source.powers_by_name, now.options["vaults_stack"]) == (True, True)
    assert (then.card_source.powers_by_name, then.options["vaults_stack"]) == (False, False)
    early["files"]["deck.csv"] = {"text": "a file that cannot be read today"}
    assert rules_in(early) == then
