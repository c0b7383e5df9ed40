"""`play --browser`: a server on this machine alone, which answers only at an address that holds its token."""

import json
import secrets
import threading
import webbrowser
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from citadels_sim.inputs.errors import InputError
from citadels_sim.verbs.moves import action_words
from citadels_sim.verbs.page import Content, content_of, ending_of, page_of
from citadels_sim.verbs.play.sitting import Sitting
from citadels_sim.verbs.play.terminal import say

_LOOPBACK = "127.0.0.1"
_LONGEST_REQUEST = 1000  # bytes
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
}


class Server(ThreadingHTTPServer):
    """The game lives here and not in the page, so a reload loses nothing."""

    def __init__(self, sitting: Sitting, subtitle: str) -> None:
        super().__init__((_LOOPBACK, 0), _Handler)
        self.host, self.path = f"{_LOOPBACK}:{self.server_port}", f"/{secrets.token_urlsafe(24)}/"
        self.lock, self._sitting, self._subtitle = threading.Lock(), sitting, subtitle
        self._version = 0  # it counts the changes, so that a click on an older page does nothing
        self._advice: Content = {}

    @property
    def address(self) -> str:
        return f"http://{self.host}{self.path}"

    def content(self) -> Content:
        sitting, game = self._sitting, self._sitting.game
        found = content_of(sitting.chronicle, game.game.title, self._subtitle)
        turn = {
            "version": self._version,
            "seat": sitting.seat,
            "can_undo": bool(sitting.made),
            **self._advice,
        }
        if sitting.is_over:
            return found | {"play": turn, "ending": ending_of(sitting.chronicle, game.outcome())}
        options = [
            [action, name, action_words(game.game, game.decision, name)]
            for action, name in sitting.options.items()
        ]
        return found | {"play": turn | {"question": sitting.question, "options": options}}

    def carry_out(self, order: Any) -> None:
        """An order that does not fit the game as it stands is passed over, and the page is brought up to date."""
        sitting = self._sitting
        match order if isinstance(order, dict) and order.get("version") == self._version else None:
            case {"do": "choose", "action": int(action)} if not sitting.is_over and action in sitting.options:
                sitting.choose(action)
                self._version, self._advice = self._version + 1, {}
            case {"do": "undo"} if sitting.made:
                sitting.undo()
                self._version, self._advice = self._version + 1, {}
            case {"do": "hint"} if not (sitting.is_over or self._advice):
                moves, method = sitting.hint()
                self._advice = {"hints": list(moves.items()), "method": method}
            case {"do": "review"} if sitting.is_over and not self._advice:
                mistakes, method = sitting.review()
                told = [
                    {"frame": each.choice.frame, "seat": sitting.seat, "text": text}
                    for each, text in mistakes
                ]
                self._advice = {"mistakes": told, "method": method}
            case {"do": "quit"}:
                threading.Thread(target=self.shutdown).start()


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        if self._is_admitted():
            with self.server.lock:
                self._send("text/html", page_of(self.server.content()))

    def do_POST(self) -> None:
        if not self._is_admitted():
            return
        try:
            order = json.loads(
                self.rfile.read(min(max(int(self.headers["Content-Length"]), 0), _LONGEST_REQUEST))
            )
        except (TypeError, ValueError, RecursionError):
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        with self.server.lock:
            try:
                self.server.carry_out(order)
                self._send("application/json", json.dumps(self.server.content()))
            except InputError as error:  # it may quote a hidden card, so only the terminal is told
                say(str(error))
                self.send_error(HTTPStatus.INTERNAL_SERVER_ERROR)

    def _is_admitted(self) -> bool:
        """A page of another site can reach this port under a name of its own, so the host must match too."""
        host, own = self.server.host, f"http://{self.server.host}"
        has_token = secrets.compare_digest(self.path.encode(), self.server.path.encode())
        if (
            is_admitted := has_token
            and self.headers["Host"] == host
            and self.headers.get("Origin", own) in (own, "null")
        ):
            return is_admitted
        self.send_error(HTTPStatus.FORBIDDEN, "Use the whole address that `play` printed")
        return False

    def _send(self, kind: str, text: str) -> None:
        body = text.encode()
        self.send_response(HTTPStatus.OK)
        for name, value in {
            "Content-Type": f"{kind}; charset=utf-8",
            "Content-Length": str(len(body)),
            **_HEADERS,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: Any) -> None:
        """Requests are not logged, since each holds the token."""


def serve(sitting: Sitting, subtitle: str) -> None:
    with Server(sitting, subtitle) as server, suppress(KeyboardInterrupt):
        say(f"Play at {server.address}", "To stop, press Ctrl-C here, or Quit on the page.")
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
