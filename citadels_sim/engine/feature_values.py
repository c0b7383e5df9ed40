"""An entry that writes the values of some features, for work that records decisions."""

from collections.abc import Sequence
from functools import cache

from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.jit.kernels import Entry, generated_entry
from citadels_sim.jit.records import Record, Row, row

MOST_FEATURES = 256  # of one kind
OF_POSITION = -1  # in place of an action


class Values(Record):
    of: Row[float] = row(MOST_FEATURES)


def decisions_by_kind(game: Game) -> dict[str, list[int]]:
    kinds: dict[str, list[int]] = {}
    for decision, question in game.questions.items():
        kinds.setdefault(question.kind, []).append(int(decision))
    return kinds


def of_kind(features: Sequence[Feature], kind: str | None) -> list[Feature]:
    return [each for each in features if each.kind == kind][:MOST_FEATURES]


@cache
def values_reader(game: Game, features: tuple[Feature, ...]) -> Entry[..., None]:
    """Return `read(table, secret, rules, action, out)`, which gives the features of the position or of one action."""
    names: dict[str, object] = {
        "Table": game.table,
        "Secret": game.secret,
        "Rules": game.rules,
        "Values": Values,
    }
    lines = ["def read(table: Table, secret: Secret, rules: Rules, action: int, out: Values) -> None:"]
    tests: dict[str | None, str] = {None: f"action == {OF_POSITION}"}
    tests |= {
        kind: " or ".join(f"table.decision == {each}" for each in asked)
        for kind, asked in decisions_by_kind(game).items()
    }
    for kind, test in tests.items():
        lines.append(f"    if {test}:")
        for place, feature in enumerate(of_kind(features, kind)):
            names[name := f"feature_{len(names)}"] = feature.compute
            lines.append(
                f"        out.of[{place}] = {name}(table, secret, rules{', action' if kind else ''})"
            )
        lines.append("        return")
    return generated_entry("\n".join(lines), "read", names)
