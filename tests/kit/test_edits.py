"""An edit to anything that a game uses takes effect at once, or is refused."""

import importlib
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import citadels_sim as cs
from citadels_sim import kit
from citadels_sim.catalogue import find_game
from citadels_sim.runner.packing import code_digest
from tests.kit.kuhn_poker import edited, in_a_file, line_of

PART = """
import numpy as np
from citadels_sim.kit import kernel

ANTES = np.array([1])

@kernel
def ante() -> int:
    return ANTES[0]

@kernel
def see(card: int) -> int:
    return 0

def secrets():
    return {}
"""
ANTE = "state.table.staked[1] = 1"
USING_IT = (
    ("from enum", "from part import ante, secrets, see; from citadels_sim.kit import Inputs; from enum"),
    (ANTE, "state.table.staked[1] = ante()"),
    (
        "GAME = Game(",
        "INPUTS = Inputs()\n@INPUTS.one_of(4)\n"
        "def card(table: Table, secret: Secret, rules: Rules) -> int:\n    return see(secret.card)\n"
        "GAME = Game(inputs=INPUTS, view=lambda *given: secrets(),",
    ),
)
DOUBLED = PART.replace("ANTES[0]", "2 * ANTES[0]")


@pytest.fixture(autouse=True)
def game_in_two_files():
    Path("mine").mkdir()
    Path("mine/kuhn.py").write_text(edited(*USING_IT))
    Path("mine/part.py").write_text(PART)
    yield
    sys.modules.pop("part", None)


def ante_in(game):
    return cs.simulate(game, "2xbalanced", games=100, seed=1).records().score.abs().min()


def test_an_edit_to_a_module_beside_the_file_takes_effect_at_once():
    for text, ante in [(PART, 1), (DOUBLED, 2), (PART.replace("[1]", "[3]"), 3), (PART, 1)]:
        Path("mine/part.py").write_text(text)
        assert ante_in("mine/kuhn.py") == ante
    assert "part" not in sys.modules


def test_a_package_beside_the_file_is_imported_and_its_errors_have_their_lines():
    Path("mine/part").mkdir()
    Path("mine/part.py").rename("mine/part/pieces.py")
    Path("mine/part/__init__.py").write_text("from .pieces import ante, secrets, see")
    assert ante_in("mine/kuhn.py") == 1
    Path("mine/part/pieces.py").write_text("\n1 / 0")
    with pytest.raises(cs.InputError, match=r"pieces\.py:2: ZeroDivisionError"):
        ante_in("mine/kuhn.py")


def test_a_saved_run_keeps_the_module():
    whole = cs.simulate("mine/kuhn.py", "2xbalanced", games=200, seed=1)
    cs.simulate("mine/kuhn.py", "2xbalanced", games=100, seed=1, out="run")
    shutil.rmtree("mine")
    assert cs.resume("run", games=200).tables["seats"].equals(whole.tables["seats"])


def test_learners_are_trained_again_when_only_an_input_changes():
    def score():
        result = cs.simulate("mine/kuhn.py", "learned:budget=2e4:runs=2,balanced", games=20_000, seed=1)
        rows = result.tables["strategies"].query("metric == 'score' and strategy != 'balanced'")
        return rows.estimate.item()

    assert score() < -0.1
    Path("mine/part.py").write_text(PART.replace("return 0", "return card"))
    assert score() > -0.07


def test_the_digest_follows_a_plain_function_that_the_game_is_given():
    before = code_digest(find_game("mine/kuhn.py"))
    Path("mine/part.py").write_text(f"# A comment\n{PART}")
    assert code_digest(find_game("mine/kuhn.py")) == before
    Path("mine/part.py").write_text(PART.replace("{}", "{'told': 1}"))
    assert code_digest(find_game("mine/kuhn.py")) != before


def test_a_reloaded_module_plays_in_a_file_and_is_refused_until_a_registered_game_is_reloaded(monkeypatch):
    monkeypatch.syspath_prepend("mine")
    Path("elsewhere.py").write_text(edited(*USING_IT))
    kit.register((kuhn := importlib.import_module("kuhn")).GAME)
    assert (ante_in("kuhn"), ante_in("elsewhere.py")) == (1, 1)
    Path("mine/part.py").write_text(DOUBLED)
    importlib.reload(sys.modules["part"])
    assert ante_in("elsewhere.py") == 2
    for attempt in (lambda: ante_in("kuhn"), lambda: kit.register(kuhn.GAME)):
        with pytest.raises(
            cs.InputError, match=r"part\.py:\d+: `ante`, or something that it names, has changed"
        ):
            attempt()
    kit.register(importlib.reload(kuhn).GAME)
    assert ante_in("kuhn") == 2


def test_an_array_that_is_changed_in_place_is_refused_and_cannot_reach_the_cache(monkeypatch):
    monkeypatch.syspath_prepend("mine")
    kit.register(importlib.import_module("kuhn").GAME)
    part = sys.modules["part"]
    part.ANTES[0] = 5
    with pytest.raises(cs.InputError, match="`ante`, or something that it names, has changed"):
        ante_in("kuhn")
    assert np.array_equal(part.ante.frozen.__globals__["ANTES"], [1])


@pytest.mark.parametrize(
    "decorator",
    [
        "numba.njit",
        "numba.extending.register_jitable",
        "lambda f: numba.extending.overload(f)(lambda: f) and f",
    ],
)
def test_a_helper_that_numba_would_compile_unchecked_is_refused(decorator):
    helper = f"import numba.extending; one = ({decorator})(lambda: 1); from enum"
    with pytest.raises(cs.InputError, match=rf"kuhn.py:{line_of(ANTE)}: `one` is not a kernel"):
        cs.list_rules(in_a_file(("from enum", helper), (ANTE, "state.table.staked[1] = one()")))
