"""Whether `checkup` finds planted flaws and leaves sound games alone, and how long it takes over Night Market."""

import tempfile
from pathlib import Path

import citadels_sim as cs
from benchmarks.measuring import from_the_shell
from benchmarks.prototypes import PAIRS

HEADINGS = ("measure", "figure", "aim")
NIGHT_MARKET = Path(cs.__file__).with_name("examples") / "night_market.py"
CHECKS = {
    "role": ("role", "team"),
    "rule": ("option", "effect"),
}  # for any other kind of flaw, it has that name


def problems(game):
    return cs.checkup(game, seed=1, quiet=True).tables["checks"].query("verdict == 'problem'")


def is_found(pair, found):
    """The flaw must be called a problem, by the check of its own kind, and under its own name."""
    own = found[found.check.isin(CHECKS.get(pair.kind, [pair.kind]))]
    return own.subject.str.contains(pair.subject, case=False).any()


def of_prototypes():
    missed = [pair for pair in PAIRS if not is_found(pair, problems(pair.flawed))]
    blamed = {pair.sound.__name__: found for pair in PAIRS if len(found := problems(pair.sound))}
    kinds = len({pair.kind for pair in PAIRS})
    yield (
        f"planted flaws of {kinds} kinds that are called a problem, of {len(PAIRS)}",
        str(len(PAIRS) - len(missed)),
        "18",
    )
    yield (
        "those that are not",
        ", ".join(f"{pair.flawed.__name__} ({pair.kind})" for pair in missed) or "none",
        "",
    )
    yield f"sound games in which it reports a problem, of {len(PAIRS)}", str(len(blamed)), "1 at most"
    yield (
        "those games",
        ", ".join(f"{name} ({found.check.iloc[0]})" for name, found in blamed.items()) or "none",
        "",
    )


def of_night_market():
    with tempfile.TemporaryDirectory() as name:
        line = f"checkup {NIGHT_MARKET} --out {name}/run"
        seconds, _ = from_the_shell(f"{line} --seed 1 --quiet", Path(name) / "cache")
        found = cs.load(f"{name}/run").tables["checks"].query("verdict == 'problem'")
    named = dict.fromkeys(found.subject.where(found.subject != "", found.check))
    yield "Night Market's problems", ", ".join(named), "its two cards, and its seats"
    yield "its whole command, with nothing in the cache", f"{seconds:.0f} s", "about 120 s"


def rows():
    yield from of_prototypes()
    yield from of_night_market()
