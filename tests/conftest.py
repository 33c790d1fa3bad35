import os
import signal
from pathlib import Path

import pytest

from tests.service.running import running

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_configure():
    # A job started in the background ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The workers share the cores already.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside photos and textures, which lies beside the checkout and is no part of it."""
    if not (SHARED / "photos").is_dir():
        pytest.skip("needs the outside test photos in ../shared/photos")
    return SHARED


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """One service for all tests that neither stop it nor change its settings."""
    with running(tmp_path_factory.mktemp("data")) as started:
        yield started


@pytest.fixture
def http(service):
    return service.http


@pytest.fixture
def judging(service):
    """The same service, with its models loaded."""
    service.wait_for_models()
    return service
