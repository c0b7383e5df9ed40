"""Pages as HTML, for Jupyter."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from citadels_sim.reporting.pages import Grid, Page

_MOST_UNWRAPPED, _LONG = 50, ' class="long"'  # a report keeps a figure on one line, and wraps a sentence


def page_html(page: Page, png: bytes | None = None) -> str:
    parts = [f"<p><strong>{escape(finding)}</strong></p>" for finding in page.findings]
    if png:
        source = f"data:image/png;base64,{b64encode(png).decode()}"
        parts.append(
            f'<img src="{source}" alt="A plot of the tables below" style="max-width: min(100%, 56em)">'
        )
    parts += map(table_html, page.grids)
    parts += [f"<pre>{escape(page.listing)}</pre>"] if page.listing else []
    parts += (f"<p><small>{escape(note)}</small></p>" for note in page.notes)
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def table_html(grid: Grid) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        sides = ("right" if index in grid.right_aligned else "left" for index in range(len(cells)))
        inner = (
            f'<{tag}{_LONG * (len(cell) > _MOST_UNWRAPPED)} style="text-align: {side}">{escape(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{''.join(inner)}</tr>"

    body = "".join(row(cells, "td") for cells in grid.rows)
    head = row(grid.headings, "th")
    title = f"<h4>{escape(grid.title)}</h4>" if grid.title else ""
    return f"{title}<table><thead>{head}</thead><tbody>{body}</tbody></table>"
