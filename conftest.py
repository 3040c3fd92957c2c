import pytest

from seams_testing.repos import GIT_ENV


@pytest.fixture(autouse=True, scope="session")
def _own_git_identity():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in GIT_ENV.items():
            patch.setenv(name, value)
        yield
