"""The flags that several commands share, and each flag's help. A verb declares its other flags itself."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import replace

import citadels_sim as cs
from citadels_sim.inputs.verb import Flag

_SHARED = {
    "game": Flag(
        "GAME", "Such as citadels, or a .py file of your own. See `citadels-sim games`.", is_positional=True
    ),
    "folder": Flag("FOLDER", "One that --out or `run` made.", is_positional=True),
    "players": Flag(
        "P",
        "A number, or strategies: mine.toml,3xbalanced. Or learned, for players who first learn the rules.",
        separator=",",
    ),
    "strategy": Flag("S"),
    "strategies": Flag("S,S", separator=","),
    "against": Flag("P", "All the other players: 3xbalanced.", separator=","),
    "seats": Flag("N"),
    "seating": Flag("HOW"),
    "rules": Flag("R", "A preset or a file, with any changes: standard:duplicates=allowed."),
    "cards": Flag("FILE"),
    "columns": Flag(
        "C=H,C=H",
        "Which heading of a card file holds which column: name=nombre,cost=costo,ignore=notas.",
        separator=",",
    ),
    "from_": Flag("FILE", "A position or a saved game to play on from. What is hidden is drawn afresh."),
    "games": Flag("N", more="1e6 is a million. 100,000 if left out."),
    "precision": Flag("W", more="0.005 is half a point."),
    "budget": Flag("N"),
    "metric": Flag("M"),
    "seed": Flag("S"),
    "confidence": Flag("C"),
    "margin": Flag(
        "METRIC=X", "The smallest difference in a metric that matters. May be repeated.", is_repeatable=True
    ),
    "records": Flag(more="This needs --out."),
    "workers": Flag("N"),
    "scheduler": Flag("ADDRESS", "Of a Dask scheduler, to play on its workers."),
    "out": Flag("FOLDER", done="Saved the tables and the plot in {out}"),
    "full": Flag(help="Print every table, and not only the answer."),
    "json": Flag(help="Print one JSON document, and nothing else."),
}


def flags_of(function: Callable[..., object], own: Mapping[str, Flag]) -> dict[str, Flag]:
    """Return the flags of a command, each with its help. A parameter that no `Flag` describes is a switch."""
    parameters = inspect.signature(function).parameters
    flags, documented = dict.fromkeys(parameters, Flag()) | _SHARED | dict(own), _documented(function)

    def as_typed(quoted: re.Match[str]) -> str:
        if quoted[1] not in parameters:
            return quoted[0]
        return flags[quoted[1]].metavar if flags[quoted[1]].is_positional else spelt(quoted[1])

    for name, parameter in parameters.items():
        if not flags[name].help:
            text = re.sub(r"`(\w+)`", as_typed, documented.get(name, ""))
            sentences = filter(None, [text, flags[name].more, _if_left_out(parameter.default)])
            flags[name] = replace(flags[name], help=" ".join(sentences))
    return flags


def spelt(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")


def _documented(function: Callable[..., object]) -> dict[str, str]:
    """Read a docstring's `Args`, over those of the function that it refers to. `simulate` describes the rest."""
    text = inspect.getdoc(function) or ""
    items = re.findall(r"^    (\w+): (.*(?:\n {8}.*)*)", text, re.MULTILINE)
    other = re.search(r"arguments are those of `(\w+)`", text)
    rest = {} if function is cs.simulate else _documented(getattr(cs, other[1] if other else "simulate"))
    return rest | {name: " ".join(words.split()) for name, words in items}


def _if_left_out(default: object) -> str:
    if isinstance(default, bool) or not isinstance(default, str | int | float):
        return ""
    return f"{default if isinstance(default, str) else format(default, ',')} if left out."
