import pytest

from sockcheck.camera import sources, watcher, web
from sockcheck.vision.models.folder import Models
from tests import remembered


@pytest.fixture(autouse=True)
def without_waste(monkeypatch):
    """No scene is judged twice, and a camera in this process is asked again without the usual pause."""
    monkeypatch.setattr(Models, "run", remembered.run)
    monkeypatch.setattr(watcher, "examine_with_profile", remembered.examine)
    monkeypatch.setattr(web, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(sources, "RETRY_SECONDS", (0.05,))
