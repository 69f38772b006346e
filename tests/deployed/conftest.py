import pytest

from scripts.services import running_services


@pytest.fixture(scope="session")
def services():
    """These tests' own, which they may crash."""
    with running_services() as both:
        yield both
