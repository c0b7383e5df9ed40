import io
from types import SimpleNamespace

import pytest
from PIL import Image

from citadels_sim.verbs import reports


@pytest.fixture(autouse=True)
def _blank_plots_in_an_empty_folder(here, monkeypatch):
    """Drawing would take longer than all the games."""
    Image.new("RGB", (1, 1)).save(picture := io.BytesIO(), "PNG")
    monkeypatch.setattr(
        reports,
        "plot_of",
        lambda *_: SimpleNamespace(get_figwidth=lambda: 9, png=picture.getvalue, description=""),
    )
