import pytest

from seams_testing.drivers import DRIVERS
from seams_testing.programs import node_program
from seams_testing.repos import make_repository

SHOP = {
    "shop.py": "PRICE = 1\n",
    "check.sh": "grep -q PRICE shop.py\n",
    "bump.sh": "echo 'PRICE = 9' > shop.py\n",
    ".claude/seams.toml": '[[checks]]\nname = "test"\ncommand = "sh check.sh"\n',
}


@pytest.fixture(scope="session")
def installed(bundle, tmp_path_factory):
    """Gives a host's driver, with Seams installed there. The hosts share one home."""
    home, drivers = tmp_path_factory.mktemp("hosts").resolve(), {}

    def driver(name):
        node_program(name)
        if name not in drivers:
            drivers[name] = made = DRIVERS[name](home)
            made.said_by_installer = made.install(bundle.parent)
            made.approve()
        return drivers[name]

    yield driver
    for each in drivers.values():
        each.close()


@pytest.fixture
def shop(tmp_path):
    return make_repository(tmp_path / "shop", SHOP)
