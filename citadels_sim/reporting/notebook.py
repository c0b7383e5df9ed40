"""The rendering of pages as HTML, for Jupyter."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape

from citadels_sim.inputs.errors import printable_lines
from citadels_sim.reporting.pages import Grid, Page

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
