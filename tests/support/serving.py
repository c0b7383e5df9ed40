"""A game of `play --browser`, served on a thread."""

import queue
import threading
from contextlib import contextmanager
from unittest.mock import patch

import citadels_sim as cs
from citadels_sim.verbs.play.server import Server


@contextmanager
def served(game, players=None, **more):
    """Yield the address that a browser would have been sent to."""
    addresses, servers, start = queue.Queue(), [], Server.serve_forever

    def serve_forever(server):
        servers.append(server)
        start(server, 0.01)

    with patch("webbrowser.open", addresses.put), patch.object(Server, "serve_forever", serve_forever):
        thread = threading.Thread(
            target=cs.play, args=[game, players], kwargs={"seed": 1, "browser": True, **more}, daemon=True
        )
        thread.start()
        try:
            yield addresses.get(timeout=300)
        finally:
            for server in servers if thread.is_alive() else ():
                server.shutdown()
            thread.join(10)
