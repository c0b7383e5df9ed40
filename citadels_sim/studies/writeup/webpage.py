"""The writer of reports as one HTML page, which needs no other file and no network."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from markdown_it import MarkdownIt

from citadels_sim.inputs.errors import printable, printable_lines
from citadels_sim.reporting.notebook import table_html
from citadels_sim.reporting.pages import Grid
from citadels_sim.studies.writeup.article import (
    MARK,
    Article,
    Block,
    Code,
    Fold,
    Heading,
    Note,
    Notice,
    Picture,
    Prose,
)

# Images in prose are disabled, since they would be fetched from elsewhere.
_PROSE = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")

_STYLE = """
body { font: 1rem/1.55 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 58rem;
       margin: 0 auto; padding: 0.5rem 1rem 3rem; overflow-wrap: break-word }
h1, h2 { line-height: 1.25 }
h2 { margin-top: 2.2rem; padding-bottom: 0.2rem; border-bottom: 1px solid #ddd }
h4 { margin: 1.2rem 0 0.3rem }
li { margin: 0.35rem 0 }
li em, small { color: #555 }
table { display: block; overflow-x: auto; border-collapse: collapse; margin: 0.6rem 0; font-size: 0.9rem;
        font-variant-numeric: tabular-nums }
th, td { padding: 0.25rem 0.7rem; border-bottom: 1px solid #e4e4e4; vertical-align: top }
figure { margin: 1rem 0; overflow-x: auto }
img { width: 100%; min-width: 36rem }
pre { overflow-x: auto; padding: 0.7rem; background: #f5f5f5; font-size: 0.85rem }
summary { cursor: pointer; margin: 0.6rem 0; color: #0060a0 }
.notice { padding: 0.5rem 0.8rem; border-left: 4px solid #d55e00; background: #fdf2e9; font-weight: 600 }
"""


def article_html(article: Article) -> str:
    return f"""<!DOCTYPE html>
<!-- {MARK}, which will replace it. -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(printable(article.title))}</title>
<style>{_STYLE}</style>
</head>
<body>
{article_body(article)}
</body>
</html>
"""


def article_body(article: Article) -> str:
    appendix = [Fold("Appendix: every table, the rules and the players", article.appendix)] * bool(
        article.appendix
    )
    return printable_lines(_blocks([Heading(1, article.title), *article.blocks, *appendix]))


def _blocks(blocks: Sequence[Block]) -> str:
    return "\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Prose(markdown):
            return str(_PROSE.render(markdown))
        case Notice(text):
            return f'<p class="notice">{escape(text)}</p>'
        case Note(text):
            return f"<p><small>{escape(text)}</small></p>"
        case Code(text):
            return f"<pre>{escape(text)}</pre>"
        case Picture(_, description, png):
            source = f"data:image/png;base64,{b64encode(png).decode()}"
            return f'<figure><img src="{source}" alt="{escape(description)}"></figure>'
        case Fold(title, blocks):
            return f"<details><summary>{escape(title)}</summary>\n{_blocks(blocks)}\n</details>"
        case Grid():
            return table_html(block)
