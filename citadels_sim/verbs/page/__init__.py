"""The page that shows a game. Its markup, style and script are the files beside this one, and it needs nothing else."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from html import escape
from pathlib import Path
from typing import Any

from citadels_sim.engine.views import display_name
from citadels_sim.reporting.wording import outcome_in_words
from citadels_sim.verbs.chronicle import Chronicle, Frame
from citadels_sim.verbs.scenes import Panel, Viewer

FORMAT = 1
Content = dict[str, Any]

_FOLDER = Path(__file__).parent


def content_of(chronicle: Chronicle, title: str, subtitle: str) -> Content:
    """Return what the script draws. It holds only what the chronicle's viewers know, and each panel only once."""
    panels: dict[Panel, int] = {}
    game, frames = chronicle.game, [_frame(each, chronicle.viewers, panels) for each in chronicle.frames]
    faces = {name: {**face, "title": display_name(name)} for name, face in chronicle.stage.faces.items()}
    return {
        "format": FORMAT,
        "title": title,
        "subtitle": subtitle,
        "notes": [game.game.caveat] if game.game.caveat else [],
        "players": game.players,
        "viewers": chronicle.viewers,
        "faces": faces,
        "panels": list(map(asdict, panels)),
        "frames": frames,
    }


def _frame(frame: Frame, viewers: Sequence[Viewer], panels: dict[Panel, int]) -> Content:
    return {
        "round": frame.round,
        "scenes": [
            [panels.setdefault(each, len(panels)) for each in frame.scenes[viewer]] for viewer in viewers
        ],
        "lines": [
            [[each.text, each.is_heading, each.seat] for each in frame.lines[viewer]] for viewer in viewers
        ],
        **({"choice": frame.choice} if frame.choice else {}),
    }


def ending_of(chronicle: Chronicle, outcome: Mapping[str, Any]) -> Content:
    seats = range(len(chronicle.game.players))
    return {
        "result": outcome_in_words(chronicle.game.players, outcome),
        "scores": outcome["scores"],
        "winners": [seat for seat in seats if outcome["win_shares"][seat] > 0],
        "parts": [chronicle.score_parts(seat) for seat in seats],
    }


def page_of(content: Content) -> str:
    """Users' text goes in as data, with no `<` that could end its element."""
    parts = {
        "title": escape(content["title"]),
        "content": json.dumps(content, separators=(",", ":")).replace("<", "\\u003c"),
        "style": (_FOLDER / "page.css").read_text("utf-8"),
        "script": (_FOLDER / "page.js").read_text("utf-8"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], (_FOLDER / "page.html").read_text("utf-8"))


def in_a_frame(page: str) -> str:
    """Embed a page in a notebook, where it can touch nothing outside itself."""
    style = "width: 100%; height: 860px; border: 0"
    return (
        f'<iframe srcdoc="{escape(page)}" sandbox="allow-scripts" title="A replay" style="{style}"></iframe>'
    )
