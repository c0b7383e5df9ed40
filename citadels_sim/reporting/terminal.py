"""The rendering of pages as text, for a terminal or a pipe."""

import io

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from citadels_sim.inputs.errors import printable_lines
from citadels_sim.reporting.pages import Grid, Page

_PIPED_WIDTH = 120


def print_page(page: Page) -> None:
    console = Console()
    if console.is_terminal:
        _draw(page, console)
    else:
        print(page_text(page))


def _draw(page: Page, console: Console) -> None:
    for finding in page.findings:
        console.print(_text(finding, "bold"))
    for place, grid in enumerate(page.grids):
        if place or page.findings:
            console.print()
        if grid.title:
            console.print(_text(grid.title, "bold"))
        console.print(_table(grid))
    if page.listing:
        console.print(_text(f"\n{page.listing.rstrip()}"), soft_wrap=True)
    if page.notes or page.closing or page.hint:
        console.print()
    for line in page.closing:
        console.print(_text(line))
    if page.hint:
        console.print(_text(page.hint.heading))
        console.print(_text(f"  {page.hint.command}"), soft_wrap=True)
    for note in page.notes:
        console.print(_text(note, "dim"))


def _text(words: str, style: str = "") -> Text:
    return Text(printable_lines(words), style)


def page_text(page: Page) -> str:
    text = io.StringIO()
    _draw(page, Console(file=text, width=_PIPED_WIDTH, force_jupyter=False, force_terminal=False))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _table(grid: Grid) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        header_style="",
        show_header=bool(grid.headings),
    )
    for index, heading in enumerate(grid.headings):
        table.add_column(
            _text(heading), justify="right" if index in grid.right_aligned else "left", overflow="fold"
        )
    for row in grid.rows:
        table.add_row(*map(_text, row))
    return table
