"""The text of docs/api.md, from the public names' signatures and docstrings."""

import inspect
import re
import textwrap
from functools import cached_property

import citadels_sim as cs

GROUPS = {
    "Asking a question": (
        "checkup simulate compare sweep tournament cards balance priorities tune solve learn advise guide"
    ),
    "One game": "replay play",
    "Saved runs and studies": "load resume run report",
    "Listings and new files": "list_games list_rules list_strategies list_features new",
    "Players and environments": "strategy env gym_env vector_env",
    "What they return and raise": "Result Listing Replay Study InputError Interrupted",
}
OPENING = """# Python reference

This page lists every public name in `citadels_sim`. It is made from the docstrings by `make update`.
An argument has the same name as its command's flag. `simulate` describes the arguments that most functions share.
[Adding a game](adding-a-game.md#the-kit) describes `citadels_sim.kit`."""


def call_of(name, function):
    signature = inspect.signature(function)
    listed = [
        each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"
    ]
    return f"{name}{inspect.Signature(listed)}"


def described(thing):
    """Turn each section such as `Args:` into a list."""
    opening, *sections = re.split(r"^(Args|Raises|Attributes):\n", inspect.getdoc(thing), flags=re.M)
    yield opening.strip()
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        items = re.findall(r"^    (\w+): (.*(?:\n {8}.*)*)", body, re.M)
        yield from [f"{title}:"] * (title != "Args")
        yield "\n".join(f"- `{name}`: {' '.join(text.split())}" for name, text in items)


def members_of(name, kind):
    for member, value in vars(kind).items():
        if not member.startswith("_"):
            is_attribute = isinstance(value, property | cached_property)
            yield f"**`{name}.{member if is_attribute else call_of(member, value)}`**"
            yield from described(value)


def api_page():
    blocks = [OPENING]
    for title, names in GROUPS.items():
        blocks.append(f"## {title}")
        for name in names.split():
            thing = getattr(cs, name)
            blocks.append(f"### `{name}`")
            if isinstance(thing, type):
                blocks += [*described(thing), *members_of(name, thing)]
            else:
                call = textwrap.fill(call_of(name, thing), 110, subsequent_indent="    ")
                blocks += [f"```text\n{call}\n```", *described(thing)]
    return "\n\n".join(blocks) + "\n"
