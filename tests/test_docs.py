"""The manual's tables come from the code. `make update` rewrites them."""

import re
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.engine.cards import REQUIRED
from citadels_sim.games import GAMES
from citadels_sim.reporting.document import Grid
from citadels_sim.reporting.wording import written_value
from tests.support.api_page import GROUPS, api_page
from tests.support.recorded import assert_is_current

ROOT = Path(__file__).parents[1]
# The pages tell of these options in prose, since they differ only in a number.
NUMBERED = re.compile(r"seat_[1-9]_\w+|rank_\d")


def markdown(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(cell.replace('|', '&#124;') for cell in line)} |" for line in lines)


def listed_table(game, name):
    page = cs.list_rules(game.name)._page
    grid = next(each for each in page if isinstance(each, Grid) and each.title.lower() == name)
    rows = [[f"`{first}`", *rest] for first, *rest in grid.rows if not NUMBERED.fullmatch(first)]
    return markdown(grid.headings, rows)


def columns_table(game, name):
    rows = [
        [
            f"`{key}`",
            "required" if each.default is REQUIRED else written_value(each.default),
            each.allowed,
            each.help,
        ]
        for key, each in game.card_files[name].columns.items()
    ]
    return markdown(["column", "if empty", "values", "help"], [["`name`", "required", "any text", ""], *rows])


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_a_games_page_has_its_current_tables(game):
    """They stand between `<!-- rules: TABLE, … -->` or `<!-- columns: CARD FILE -->` and `<!-- end -->`."""

    def filled(block):
        source, names = block[1], block[2].split(", ")
        table = columns_table if source == "columns" else listed_table
        tables = (table(game, name) for name in names)
        return "\n\n".join([f"<!-- {source}: {block[2]} -->", *tables, "<!-- end -->"])

    page = ROOT / "docs" / "games" / f"{game.name}.md"
    text, blocks = re.subn(
        r"<!-- (\w+): (.*?) -->.*?<!-- end -->", filled, page.read_text("utf-8"), flags=re.S
    )
    assert blocks >= 1
    assert_is_current(page, text)


def test_the_page_of_effects_has_its_current_tables():
    def filled(block):
        game = find_game(block[1])
        tables = [listed_table(game, name) for name in ("triggers", "steps")]
        extras = markdown(
            ["only for effects", "is"],
            [[f"`{name}`", each.help] for name, each in game.effects.features.items()],
        )
        return "\n\n".join([f"<!-- effects: {block[1]} -->", *tables, extras, "<!-- end -->"])

    page = ROOT / "docs" / "effects.md"
    text, blocks = re.subn(
        r"<!-- effects: (.*?) -->.*?<!-- end -->", filled, page.read_text("utf-8"), flags=re.S
    )
    assert blocks == 2
    assert_is_current(page, text)


def test_the_python_reference_has_its_current_tables():
    assert sorted(" ".join(GROUPS.values()).split()) == [name for name in cs.__all__ if name != "__version__"]
    assert_is_current(ROOT / "docs" / "api.md", api_page())


def headings_of(page):
    headings = re.findall("^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_within_the_project_leads_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("reports/**/*.md")]
    links = [
        (page, page.parent / file if file else page, heading)
        for page in pages
        for file, heading in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8"))
    ]
    assert len(links) > 100
    broken = [
        f"{page.name}: {target.name}#{heading}"
        for page, target, heading in links
        if not target.exists() or (heading and heading not in headings_of(target))
    ]
    assert not broken
