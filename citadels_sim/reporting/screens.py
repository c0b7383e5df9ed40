"""The rendering of a page: as text for a terminal or a pipe, and as HTML for Jupyter."""

import io
import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape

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


# The rendering of pages as HTML, for Jupyter.


_SENTENCE = 50  # a cell with more characters is given room, rather than squeezed into a tall column
_INTERVAL = re.compile(r"\([^()]{,30} to [^()]{,12}\)")


def page_html(page: Page, png: bytes | None = None, full: Page | None = None) -> str:
    """Any `full` page follows, folded away."""
    parts = [f"<p><strong>{escape(finding)}</strong></p>" for finding in page.findings]
    if png:
        source = f"data:image/png;base64,{b64encode(png).decode()}"
        parts.append(
            f'<img src="{source}" alt="A plot of the tables below" style="max-width: min(100%, 56em)">'
        )
    parts += map(table_html, page.grids)
    parts += [f"<pre>{escape(page.listing)}</pre>"] if page.listing else []
    parts += (f"<p>{escape(line)}</p>" for line in page.closing)
    if page.hint:
        parts.append(f"<p>{escape(page.hint.heading)}</p><pre>{escape(page.hint.command)}</pre>")
    parts += (f"<p><small>{escape(note)}</small></p>" for note in page.notes)
    parts += [f"<details><summary>Every table</summary>{page_html(full)}</details>"] if full else []
    return printable_lines(f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>')


def table_html(grid: Grid) -> str:
    def cell(text: str, index: int, tag: str) -> str:
        side = "right" if index in grid.right_aligned else "left"
        room = "; min-width: 16em" * (len(text) > _SENTENCE)
        unbroken = _INTERVAL.sub(r'<span style="white-space: nowrap">\g<0></span>', escape(text))
        return f'<{tag} style="text-align: {side}{room}">{unbroken}</{tag}>'

    def row(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(cell(text, index, tag) for index, text in enumerate(cells))}</tr>"

    body = "".join(row(cells, "td") for cells in grid.rows)
    head = row(grid.headings, "th")
    title = f"<h4>{escape(grid.title)}</h4>" if grid.title else ""
    return f"{title}<table><thead>{head}</thead><tbody>{body}</tbody></table>"
