"""Pages as HTML, for Jupyter."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from citadels_sim.reporting.pages import Grid, Page


def page_html(page: Page, png: bytes | None = None) -> str:
    parts = [f"<p><strong>{escape(finding)}</strong></p>" for finding in page.findings]
    if png:
        source = f"data:image/png;base64,{b64encode(png).decode()}"
        parts.append(
            f'<img src="{source}" alt="A plot of the tables below" style="max-width: min(100%, 56em)">'
        )
    parts += map(_table, page.grids)
    parts += [f"<pre>{escape(page.listing)}</pre>"] if page.listing else []
    parts += (f"<p><small>{escape(note)}</small></p>" for note in page.notes)
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(grid: Grid) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        sides = ("right" if index in grid.right_aligned else "left" for index in range(len(cells)))
        inner = (
            f'<{tag} style="text-align: {side}">{escape(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{''.join(inner)}</tr>"

    body = "".join(row(cells, "td") for cells in grid.rows)
    head = row(grid.headings, "th")
    return f"<h4>{escape(grid.title)}</h4><table><thead>{head}</thead><tbody>{body}</tbody></table>"
