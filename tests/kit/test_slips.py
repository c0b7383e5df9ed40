"""A wrongly written game is refused with its reason, by registering or by the conformance suite."""

import pytest

import citadels_sim as cs
from citadels_sim import kit
from tests.kit.kuhn_poker import in_a_file, in_a_notebook, line_of

OPENING = "ask(state, 0, Decision.OPEN, bit(Move.CHECK) | bit(Move.BET))"
ANSWER = '        Decision.ANSWER: Question.among(Move, "Whether to match a bet."),\n'
IMAGINING = "out.secrets[1 - table.seat].card = draw_other(out, rules, secret.card)"
ENDING = "end_game(state, Status.FINISHED, bit(winner))"

# What is written, what is written by mistake, and what the author is told.
SLIPS = [
    ("GAME =", "game =", "kuhn.py: a game's file has one class"),
    ("    table: Table\n", "", "State needs the field `table: Table`"),
    ("    secrets: Row[Secret] = row(2)\n", "", "State needs the field `secrets"),
    ("Row[Secret] = row(2)", "Row[Secret] = row(1)", "a secret for every seat"),
    ("Row[int] = row(2)", "Row[int]", "Table.staked needs both"),
    ("    card: int", "    card: str", "Secret.card is <class 'str'>, and a field must be"),
    ("    card: int", "    card: int = 1", "Secret.card would start at 0"),
    ("Secret(BaseSecret)", "Secret(BaseTable)", "Secret must extend BaseSecret"),
    ("bet: int = number", "bet = number", "the option bet needs a type"),
    ("bet: int = number", "bet: bool = number", "which its type cannot hold"),
    ("number(3, 2,", "number(1, 2,", "the default of cards"),
    ("range(2, 3)", "range(2, 2)", "`player_counts` is a range"),
    (ANSWER, "", "no Question for Decision.ANSWER"),
    ("Question.among(Move,", "Question(Move,", "write `Question.among"),
    ("Question.among(Move,", 'Question("bid",', 'the kind "bid"'),
    ('"CHECK BET FOLD CALL"', '"CHECK BET FOLD CALL", start=60', "numbers from 0 to 62"),
    ("@entry\n", "@kernel\n", f"kuhn.py:{line_of('@entry')}: `start` needs @entry"),
    (
        "state: State, rules: Rules, key",
        "rules: Rules, state: State, key",
        "`def start(state: State, rules",
    ),
    ("taken: int) -> int", "taken: int)", "`draw_other` must say what it returns"),
    ("@kernel\ndef draw_other", "def draw_other", "A function of your own needs @kernel"),
    (
        "    rng: Stream\n",
        "\n",
        f"kuhn.py:{line_of('card = 1 + draw')}: `draw_other` does not compile: the record has no",
    ),
    ("state.secrets[0].card =", "state.secrets[0].cart =", "the record has no field `cart`"),
    (
        "return table.seat == 0",
        "return table.place == 0",
        f"kuhn.py:{line_of('return table.seat')}: `first` does",
    ),
    ("first(table: Table, secret: Secret,", "first(table: Table,", "takes (table, secret, rules)"),
    ("of_position\ndef first", 'of("moves")\ndef first', 'Did you mean "move"?'),
    ("folded(state: State, rules: Rules) -> bool", "folded(state: State) -> bool", "takes (state, rules)"),
    ('-> bool:\n    """The share of hands', '-> float:\n    """The share of hands', "a whole number"),
    ("{seat}: {move}", "{seat}: {moves}", 'unknown field "moves"'),
    ('Event.MOVE: Telling("seat move", "{seat}: {move}."),', "", "event 2 is noted"),
    ("strength >= 0.5", "strenght >= 0.5", 'Did you mean "strength"?'),
    ('"params.bluff = 0"', "'extends = \"honest\"'", "honest.toml extends itself"),
    ('"honest":', '"random":', 'cannot be named "random"'),
    (
        OPENING,
        "ask(state, 0, Decision.OPEN, 0)",
        f"kuhn.py:{line_of(OPENING)}: the seat that is asked has no legal",
    ),
    (OPENING, "ask(state, 2, Decision.OPEN, 0)", "`ask` is given a seat that is not at the table"),
    (OPENING, "ask(state, 0, 9, 6)", "is not in `questions`"),
    (OPENING, "ask(state, 0, Decision.OPEN, Move.CHECK)", "that this decision does not have"),
    ("    clear(out)\n", "", "must begin with `clear(out)`"),
]

# These register, and only the suite finds them.
FLAWS = [
    (IMAGINING, f"{IMAGINING}; out.table.staked[0] = 9", "`resample` changes the table"),
    (IMAGINING, f"{IMAGINING}; out.secrets[table.seat].card += 3", "changes the secret of the seat"),
    (IMAGINING, "out.secrets[1 - table.seat].card = secret.card", "one card in two hands"),
    (IMAGINING, "out.secrets[1 - table.seat].card = secret.card % 3 + 1", "always imagines the same"),
    (IMAGINING, f"{IMAGINING}; restart(out.rng, 0)", "with a `fresh_key`"),
    (ENDING, OPENING, "the game does not end"),
    (
        ENDING,
        "end_game(state, Status.FINISHED, bit(winner) * (move != Move.FOLD))",
        "a finished game has no winner",
    ),
    (ENDING, "end_game(state, Status.UNFINISHED, 0)", "balanced leaves 100% of its games unfinished"),
]


def invariants(state, rules):
    assert state.secrets[0].card != state.secrets[1].card, "one card in two hands"


@pytest.mark.parametrize(("right", "wrong", "reason"), SLIPS, ids=range(len(SLIPS)))
def test_a_slip_is_refused_before_the_play_loop_gets_the_game(right, wrong, reason):
    with pytest.raises(cs.InputError) as refusal:
        cs.list_rules(in_a_file((right, wrong)))
    assert reason in str(refusal.value)
    assert str(refusal.value).startswith(("kuhn.py", "balanced.toml", "honest.toml"))


def test_a_game_that_is_refused_leaves_the_earlier_one_registered():
    kit.register(in_a_notebook())
    with pytest.raises(cs.InputError, match=r"line \d+ of its cell: `first` does not compile"):
        kit.register(in_a_notebook(("table.seat == 0", "table.chair == 0")))
    assert cs.simulate("kuhn", games=10).run["games"] == 10


@pytest.mark.parametrize(("right", "wrong", "reason"), FLAWS, ids=range(len(FLAWS)))
def test_the_suite_catches_a_flaw(right, wrong, reason):
    with pytest.raises(AssertionError) as failure:
        kit.check_game(in_a_notebook((right, wrong)), invariants, games=2)
    assert reason in str(failure.value)
    assert failure.value.__notes__[0].startswith("While checking that")


def test_the_suite_catches_a_decision_with_no_legal_option_under_other_rules():
    no_way_out = ("bit(Move.FOLD) | bit(Move.CALL)", "bit(Move.FOLD) * (rules.bet == 1)")
    high_stakes = (
        "    start=",
        '    presets={"low": Preset(""), "high": Preset("", {"bet": 2})},\n    start=',
    )
    game = in_a_notebook(no_way_out, high_stakes, ("import Features,", "import Preset, Features,"))
    with pytest.raises(cs.InputError, match="has no legal option") as failure:
        kit.check_game(game)
    assert "under high rules" in failure.value.__notes__[0]
