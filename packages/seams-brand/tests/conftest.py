import pytest
from click.testing import CliRunner

from seams_brand.commands import brand


@pytest.fixture
def run(tmp_path):
    """Runs `seams brand` on tmp_path/brand.toml, which gets `text` first if there is any."""

    def run_(text=None, *options):
        path = tmp_path / "brand.toml"
        if text is not None:
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return CliRunner().invoke(brand, [str(path), *options], catch_exceptions=False)

    return run_
