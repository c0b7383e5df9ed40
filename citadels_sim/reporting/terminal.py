"""Pages as text."""

import io

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from citadels_sim.reporting.pages import Grid, Page

_PIPED_WIDTH = 120


def print_page(page: Page, console: Console | None = None) -> None:
    console = console or Console()
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    for finding in page.findings:
        console.print(Text(finding, "bold"))
    for grid in page.grids:
        console.print(Text(f"\n{grid.title}", "bold"))
        console.print(_table(grid))
    if page.notes:
        console.print()
    for note in page.notes:
        console.print(Text(note, "dim"))


def page_text(page: Page) -> str:
    text = io.StringIO()
    print_page(page, Console(file=text, force_jupyter=False, force_terminal=False))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _table(grid: Grid) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, header_style=""
    )
    for index, heading in enumerate(grid.headings):
        table.add_column(
            Text(heading), justify="right" if index in grid.right_aligned else "left", overflow="fold"
        )
    for row in grid.rows:
        table.add_row(*map(Text, row))
    return table
