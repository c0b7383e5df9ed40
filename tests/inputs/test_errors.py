"""Bad input gets one line that says where, why and what to do, and the exit status 2."""

import pytest

import citadels_sim as cs
from citadels_sim.runner.runner import Runner
from tests.support.command import command

HEADING = "name,colour,cost,copies,power,aliases\n"


@pytest.fixture(autouse=True)
def _nothing_is_played(monkeypatch, here):
    monkeypatch.setattr(Runner, "_play", lambda *arguments: pytest.fail("games were played"))


def assert_refused(line, where, why):
    finished = command(line)
    assert (finished.status, finished.out, finished.err.count("\n")) == (2, "", 1), finished.err
    assert finished.err.startswith(f"{where}: " if where else why)
    assert why in finished.err


@pytest.mark.parametrize("verb", ["simulate", "compare", "replay", "rules", "strategies", "features"])
def test_a_wrong_game(verb):
    assert_refused(f"{verb} citadel", "", 'unknown game "citadel". Did you mean "citadels"?')


@pytest.mark.parametrize(
    ("flag", "value", "why"),
    [
        ("--players", "9", "Citadels is for 2 to 8 players, not 9."),
        ("--players", "-1", "Citadels is for 2 to 8 players, not -1."),
        ("--players", "999999999xrush", "not 999999999."),
        ("--players", "rush", "not 1. List every player, as in 4xbalanced."),
        ("--players", "rsh,random", 'unknown strategy "rsh". Did you mean "rush"?'),
        ("--players", "rush,,random", "a name is missing"),
        ("--players", "none.toml,random", 'cannot read "none.toml": No such file'),
        ("--players", "2xbalanced:rch=2", 'unknown parameter or decision "rch". Did you mean "rich"?'),
        ("--players", "2xbalanced:rich=13", 'rich must be a number from 0 to 12, not "13".'),
        ("--players", "2xbalanced:pick=kng", 'unknown character "kng". Did you mean "king"?'),
        ("--rules", "standrd", 'unknown preset "standrd". Did you mean "standard"?'),
        ("--rules", "duplicates=allowed", 'as in "standard:duplicates=allowed".'),
        ("--rules", "standard:duplicates", "needs a name and a value"),
        ("--rules", "standard:duplicate=allowed", 'unknown option "duplicate". Did you mean "duplicates"?'),
        ("--rules", "standard:duplicates=alowed", 'Did you mean "allowed"?'),
        ("--rules", "standard:king_face_up=2", 'must be true or false, not "2".'),
        ("--rules", "standard:max_rounds=1e99", "max_rounds must be a whole number from 1 to 1,000"),
        ("--rules", "standard:tie_break=gold+gold", "names something twice"),
        ("--rules", "standard:gather_gold=1:Gather-Gold=2", "is set twice"),
        ("--rules", "standard:univercity.cost=1", 'unknown card "univercity". Did you mean "University"?'),
        ("--rules", "standard:haunted_city.colour=red", "so it must be purple."),
        ("--rules", "standard:starting_cards=30", "need 120 cards, but the deck has 66."),
        ("--cards", "none.csv", 'cannot read "none.csv"'),
        *(
            ("--games", each, "must be a whole number from 1")
            for each in ("0", "-5", "1.5", "1,5", "nan", "1e13", "many")
        ),
        ("--seed", "-1", "the seed must be a whole number from 0"),
        ("--confidence", "95", "from 0.5 to 0.999999"),
        ("--workers", "0", "from 1 to 1,024"),
        ("--seating", "fixd", 'Did you mean "fixed"?'),
    ],
)
def test_a_wrong_flag(flag, value, why):
    assert_refused(f"simulate citadels {flag} {value}", flag, why)


@pytest.mark.parametrize(
    ("line", "flag", "why"),
    [
        ("simulate citadels --rules standard --rules standard", "--rules", "use `compare`."),
        ("compare citadels --rules standard", "--rules", "compare needs 2 to 32 sets of rules"),
        ("compare citadels --rules standard --rules standard --margin round=1", "--margin", '"rounds"?'),
        ("compare citadels --rules standard --rules standard --margin win_rate=5", "--margin", "to 1, not"),
        ("replay citadels --index -1", "--index", "a whole number from 0"),
    ],
)
def test_a_wrong_flag_of_one_verb(line, flag, why):
    assert_refused(line, flag, why)


@pytest.mark.parametrize(
    ("line", "nearest"), [("simulat", "simulate"), ("simulate citadels --player 4", "--players")]
)
def test_a_wrong_verb_or_name_of_a_flag(line, nearest):
    finished = command(line)
    assert (finished.status, finished.out) == (2, "")
    assert nearest in finished.err.splitlines()[-1]


def _short(value):
    return str(value)[:30]


@pytest.mark.parametrize(
    ("text", "line", "why"),
    [
        ('game = "bloody-inn"', 1, 'this is for the game "bloody-inn", not "citadels".'),
        ('\npick = king\nbuild = "red"', 2, "this is not valid TOML"),
        ('\npick = ["king",\n', 2, "this is not valid TOML"),
        ('\npik = ["king"]', 2, 'unknown key "pik". Did you mean "pick"?'),
        ('summary = """\nMine\n"""\npick = [\n"kng",\n]', 4, 'unknown character "kng". Did you mean "king"?'),
        ('pick = "a\\nb\\u001b"', 1, 'unknown character "a\\nb\\x1b".'),
        ("pick = []", 1, "`pick` names nothing."),
        ("pick = 3", 1, "must be a name or a list of names"),
        ('name = "\\u001b[31m"', 1, "must not hold a control character."),
        ('extends = "balancd"', 1, 'Did you mean "balanced"?'),
        ('\nextends = "mine.toml"', 2, "mine.toml extends itself: mine.toml → mine.toml."),
        (
            '[[pick]]\nchoose = "king"\n[[pick]]\nwhen = "glod > 1"',
            4,
            'unknown feature "glod" in `when`. Did you mean "gold"?',
        ),
        ('[pick]\nchose = "king"', 2, 'Did you mean "choose"?'),
        ("[pick]\nchance = 0.5", 1, "a rule needs `choose`, `avoid`, `best` or `when`."),
        ('[pick]\navoid = "king"\nchance = 0.5', 1, "may have only `when` and `why` besides."),
        ('[pick]\nchoose = "king"\nchance = 80', 3, "from 0 to 1"),
        ('[pick]\nchoose = "king"\nchance = "rank / 8"', 3, 'it cannot read "rank".'),
        ('[pick]\nbest = "cost"', 2, '"cost" describes a district, but `pick` chooses a character.'),
        ('[pick]\nwhen = "gold = 2"', 2, "To compare, write ==."),
        ('[pick]\nwhen = "gold != 2 && mine"', 2, "Write and, or and not as words."),
        ('[pick]\nwhen = "1if gold else 2"', 2, "cannot read the expression"),
        ('[pick]\nbest = "mx(1, 2)"', 2, 'Did you mean "max"?'),
        ('[pick]\nbest = "gold ** 2"', 2, '"gold ** 2" is not allowed.'),
        (f'[pick]\nbest = "0x{"f" * 3900}"', 2, "cannot read the expression"),
        (f'[pick]\nbest = "{"1" * 4001}"', 2, "4,000 characters at most."),
        (f'[pick]\nbest = "{"-" * 50}1"', 2, "50 operations at most."),
        (f'[pick]\nbest = "{"(1 < " * 40}1{" < 2)" * 40}"', 2, "too complicated."),
        (f'[pick]\nbest = "{"max(" * 45}1{(",1" * 35 + ")") * 45}"', 2, "too complicated."),
        ('[[pick]]\nchoose = "king"\n' * 101, 201, "100 rules at most."),
        ("pick = [\n" + '"king",\n' * 5000 + "]", 1, "1,000 names at most."),
        ("[params]\nrch = 3", 2, 'no rule reads it. Did you mean "rich"?'),
        ("[params]\ngold = 3", 2, "already means something"),
        ("[params]\nrich = 13", 2, "rich must be a number from 0 to 12, not 13."),
        ("[params]\nrich = { value = 20, min = 13 }", 2, "above the `max` of 12"),
    ],
    ids=_short,
)
def test_a_wrong_script(here, text, line, why):
    (here / "mine.toml").write_text(text)
    assert_refused("simulate citadels --players mine.toml,random", f"mine.toml:{line}", why)


@pytest.mark.parametrize(
    ("content", "where", "why"),
    [
        (b'game = "citadels"\nduplicate = "allowed"', "house.toml:2", 'Did you mean "duplicates"?'),
        (b"\nstarting_gold = true", "house.toml:2", "from 0 to 100, not true."),
        (b"[university]\ncost = 5\nvalu = 5", "house.toml:3", 'unknown column "valu". Did you mean "value"?'),
        (b'\ncards = "none.csv"', "house.toml:2", 'cannot read "none.csv"'),
        (b"\n[univercity]", "house.toml:2", 'unknown card "univercity".'),
        (b"\nduplicates = allowed", "house.toml:2", "Put text in quotes."),
        (b'\ncards = "C:\\Users\\deck.csv"', "house.toml:2", "Write a path with /"),
        ("\nduplicates = “allowed”".encode(), "house.toml:2", "Use straight quotes."),
        ("\nstarting_gold = ４".encode(), "house.toml:2", "no full-width"),
        ("\n大学.cost = 4".encode(), "house.toml:2", "Put this name in quotes."),
        (b'keep.cost = 1\nhaunted_city.colour = "red"\nmanor.cost = 1', "house.toml:2", "must be purple."),
        (b'\nextends = "standard:haunted_city.colour=red"', "house.toml:2", "must be purple."),
        (b"\nstarting_cards = 30\nstarting_gold = 3", "house.toml:2", "need 120 cards"),
        (b'\nkeep.aliases = "manor"\nstarting_gold = 3', "house.toml:2", "names both Manor and Keep."),
        (b"starting_gold = 0x" + b"f" * 5000, "house.toml", "not valid TOML"),
        (b"#" * 1_000_001, "house.toml", "larger than 1,000,000 bytes."),
    ],
    ids=_short,
)
def test_a_wrong_rules_file(here, content, where, why):
    (here / "house.toml").write_bytes(content)
    assert_refused("simulate citadels --rules house.toml", where, why)


@pytest.mark.parametrize("line", ["--players 0.toml,random", "--rules 0.toml"])
def test_files_that_extend_one_another_without_end(here, line):
    for number in range(30):
        (here / f"{number}.toml").write_text(f'extends = "{number + 1}.toml"')
    assert_refused(f"simulate citadels {line}", "19.toml:1", "more than 20 files extend one another.")
    (here / "2.toml").write_text('extends = "./1.toml"')
    assert_refused(
        f"simulate citadels {line}", "2.toml:1", "1.toml extends itself: 1.toml → 2.toml → 1.toml."
    )


@pytest.mark.parametrize(
    ("text", "where", "why"),
    [
        ("name,colour,cost,copeis\nHut,red,1,9", ":1", 'unknown column "copeis". Did you mean "copies"?'),
        ("My deck\nname,cost\nHut,1", ":2", 'there is no column "colour".'),
        ("name,colour,cost,Cost\nHut,red,1,2", ":1", 'two columns for "cost"'),
        ("name,colour,cost,count,qty\nHut,red,1,2,3", ":1", 'two columns for "copies": "count" and "qty".'),
        ("Hut,red,1", ":1", "no row has the headings."),
        ('name,colour,cost,#\nHut,red,1,"old\nHall,red,2', ":2", 'the " in column 4 is never closed.'),
        ("name;colour;cost\nHut;red;1,5", ":2", 'cost must be a whole number from 0 to 30, not "1,5".'),
        (f"{HEADING}#Hut,red,1", ":2", "a name cannot begin with #."),
        (f"{HEADING}Hut,red,1,3", "", "need 16 cards, but the deck has 3."),
        (f"name,colour,cost{',x' * 200}", ":1", "200 columns at most."),
        (f"{HEADING}Hut,red", ":2", 'nothing in the column "cost".'),
        (f"{HEADING}Hut,rde,1", ":2", 'Did you mean "red"?'),
        (f"{HEADING}Hut,red,1\n\nhut,red,2", ":4", 'here and at deck.csv:2, which differ in "cost".'),
        (f"{HEADING}Hut,geel,1", ":2", 'colour "geel". Choose from yellow, blue, green, red, purple.'),
        (f"{HEADING}Hut,nobel,1", ":2", 'Did you mean "noble"?'),
        (f"{HEADING}Hut", ":2", 'nothing in the column "colour" or "cost".'),
        (
            "name,Farbe,Kosten\nHut,red,1",
            ":1",
            '"colour" or "cost". These headings were not read: "Farbe", "Kosten".',
        ),
        (
            "name,colur,Kosten\nHut,red,1",
            ":1",
            'There is no column "cost". These headings were not read: "Kosten".',
        ),
        ("My deck\nNaam,Kleur\nHut,red", ":2", "name=Naam,colour=Kleur,cost=HEADING"),
        (f"{HEADING}Hut,red,1\n\nname,cost\nHall,2", ":4", 'there is no column "colour".'),
        (HEADING + "Hut,red,1,60\n" * 2, ":3", "from 0 to 100, not 120."),
        ('[\n{"name": "Hut",}]', ":2", "this is not valid JSON"),
        ("[]", "", "lists no cards."),
        ('["Hut"]', ", item 1", "expected a list with an object for each card"),
        ('{"a": [], "b": []}', "", 'any of "a", "b" could hold the cards.'),
        ('[{"name": "Hut", "cost": 1, "Cost": 2}]', "", '"Cost" is set twice'),
        ('[{"name": "Hut", "cost": {"gold": 1}}]', ", item 1", '"cost" must be text, a number'),
        ('[{"name": "Hut", "suit": "red"}]', "", 'These headings were not read: "suit".'),
        ('[{"name": "A", "color": "red", "cost": 1}, {"name": "B", "cost": 1}]', ", item 2", '"colour".'),
        ("[" * 100_000, "", "expected a list"),
        (f"{HEADING}Hut,red,1,1,,,9", ":2", "which has no heading."),
        (f"{HEADING}H\x1b[31mut,red,1", "", "not a text file"),
        (f"{HEADING}H\x7fut,red,1", ":2", "control character"),
        (f"{HEADING}Hut,red,1\nRuin,red,2,1,haunted-city", ":3", "so it must be purple."),
        (f"{HEADING}School,blue,2,1,school-of-magic", ":2", "so it must be purple."),
        (f"{HEADING}None,red,1", ":2", 'cannot be called "None"'),
        (f"{HEADING}Hut,red,1,1,,blue", ":2", 'cannot be called "blue"'),
        (f"{HEADING}Hut,red,1\nHall,red,2,1,,hut", "", '"hut" names both Hut and Hall.'),
        (HEADING + "".join(f"Hut {number},red,1\n" for number in range(61)), "", "60 kinds"),
        (HEADING + "".join(f"Hut {number},red,1,100\n" for number in range(6)), "", "500 cards"),
        (HEADING, "", "lists no cards."),
    ],
    ids=_short,
)
def test_a_wrong_card_file(here, text, where, why):
    (here / "deck.csv").write_text(text)
    assert_refused("simulate citadels --cards deck.csv", f"deck.csv{where}", why)


def test_another_games_card_file_is_blamed_too(here):
    (here / "guests.csv").write_text("name,colour,rank,money,at_once\nCook,red,1,9,4")
    assert_refused("simulate bloody-inn --cards guests.csv", "guests.csv:2", "it needs a name in the column")


@pytest.mark.parametrize(
    "arguments",
    [
        {"games": True},
        {"games": [1]},
        {"players": 4.5},
        {"players": []},
        {"players": [None, "random"]},
        {"rules": ["standard"]},
        {"rules": {"starting_gold": [1]}},
        {"cards": 3},
        {"out": 3},
    ],
    ids=str,
)
def test_python_raises_a_value_error_that_names_the_argument(arguments):
    with pytest.raises(ValueError, match=f"^--{next(iter(arguments))}: "):
        cs.simulate("citadels", **arguments)
