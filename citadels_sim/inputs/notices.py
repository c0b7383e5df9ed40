"""What a user is told about an input that is valid, but may not be read as they meant it."""

import logging

from citadels_sim.inputs.errors import InputError, printable
from citadels_sim.inputs.file_snapshot import is_news, is_reading_a_saved_run


def notify(where: object, notice: str) -> None:
    """Say how a file was read. A run keeps the notice in its result."""
    if is_news(message := printable(f"{where}: {notice}" if where else notice)):
        logging.getLogger("citadels_sim").warning(message)


def doubt(where: object, problem: str, way_on: str) -> None:
    """Refuse an input that could be played, but perhaps not as it was meant. A saved run is never refused."""
    if not is_reading_a_saved_run():
        raise InputError(f"{problem} {way_on}", str(where) if where else None)
    notify(where, problem)
