"""The writer of positions."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from citadels_sim.engine.optional.positions import Known
from citadels_sim.engine.positions.fields import checksum, fields_of
from citadels_sim.engine.positions.reading import (
    FORMAT,
    HEADING,
    decision_name,
    has_plain_fields,
    read_position,
)
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.engine.writing_rules import preset_and_changes
from citadels_sim.inputs.documents import Document
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import normal
from citadels_sim.inputs.toml_writing import toml_entry


def position_text(known: Known, ruleset: Ruleset, seats: int, remark: str) -> str:
    """Write the game's own words if they say all that matters, and otherwise the records too."""
    game, table, [secret], rules = ruleset.game, known.table, known.secrets, ruleset.record(seats)
    view = game.view(table, secret, rules, ruleset.vocabularies)
    legal = ruleset.vocabularies[game.questions[table.decision].kind].listed(int(secret.legal))
    heading = {"format": FORMAT, "game": game.name, "seats": seats, "me": int(table.seat)}
    heading["decision"] = decision_name(game, table)

    def text(entries: Mapping[str, Any], *tables: str) -> str:
        lines = [
            f"# {' '.join(remark.split())}",
            *_lines({**heading, **entries}),
            *_rules_lines(ruleset),
            *tables,
        ]
        return "\n".join(lines) + "\n"

    if not game.positions and has_plain_fields(game):
        return text({"legal": legal, **view})
    if game.positions and (words := game.positions.words(dict(view), table, secret, rules)) is not None:
        with suppress(InputError):  # some rare turns of events have no words
            again = read_position(Document.parse(text(words), ""), ruleset, seats)
            if (again.description["position"], again.legal) == (view, secret.legal):
                return text(words)
    fields = {"seats": seats, "table": fields_of(table), "secret": fields_of(secret)}
    return text(
        {"legal": legal, **{key: value for key, value in view.items() if normal(key) not in HEADING}},
        "\n# The words above cannot say all of this position. So it is kept exactly, and cannot be edited.",
        "[records]",
        *_lines({"checksum": checksum(fields), **fields}),
    )


def _lines(entries: Mapping[str, Any]) -> Iterator[str]:
    return (toml_entry(key, value) for key, value in entries.items() if value is not None and value != [])


def _rules_lines(ruleset: Ruleset) -> list[str]:
    preset, changes = preset_and_changes(ruleset)
    if not changes:
        return [toml_entry("rules", preset)]
    return ["\n[rules]", toml_entry("name", ruleset.label), toml_entry("extends", preset), *changes]
