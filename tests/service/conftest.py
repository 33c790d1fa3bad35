import pytest

from tests.service.running import running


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
