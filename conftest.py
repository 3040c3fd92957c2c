import pytest

from seams_testing.marking import uses_a_host
from seams_testing.repos import GIT_ENV


def pytest_itemcollected(item):
    if uses_a_host(item):
        item.add_marker(pytest.mark.host)


@pytest.fixture(autouse=True, scope="session")
def _own_git_identity():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in GIT_ENV.items():
            patch.setenv(name, value)
        patch.delenv("SEAMS_SANDBOX_TEMP", raising=False)  # set when `seams verify` runs the tests
        yield
