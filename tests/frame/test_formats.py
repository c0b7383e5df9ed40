"""Programs read these documents, so a format may gain keys but never lose one.

The samples were written by the commands below. They are never rewritten: a new format gets new ones.
"""

import json
from pathlib import Path

import pytest

from tests.support.command import command

SAMPLES = {
    "simulate-1.json": "simulate citadels --players rush,random --games 100",
    "compare-1.json": (
        "compare citadels --players rush,random --rules standard --rules first-edition --games 100"
    ),
    "replay-1.json": "replay citadels --players 2 --rules standard:max_rounds=1 --views",
}


def keys_of(value, path=""):
    """Such as `.tables.seats[].low`. Events are told apart by kind, as in `.events[build].gold`."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from keys_of(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from keys_of(item, f"{path}[{item.get('event', '') if isinstance(item, dict) else ''}]")


@pytest.mark.parametrize("name", SAMPLES)
def test_todays_output_has_every_key_of_the_stored_sample(name):
    stored = json.loads((Path(__file__).parent / "samples" / name).read_text("utf-8"))
    line = SAMPLES[name].replace(":max_rounds=1", "")  # whole games, so that each kind of event turns up
    todays = [json.loads(command(f"{line} --seed {seed} --json").out) for seed in (1, 2)]
    assert stored["format"] == todays[0]["format"]
    assert len(set(keys_of(stored))) > 100
    assert set(keys_of(stored)) - {key for document in todays for key in keys_of(document)} == set()
