import pytest
from click.testing import CliRunner

from seams_facts.commands import checks
from seams_testing.repos import write_files


@pytest.mark.parametrize("has_environment", [True, False])
def test_the_listing_says_which_python_runs(tmp_path, monkeypatch, has_environment):
    write_files(tmp_path, {"pyproject.toml": "[tool.pytest.ini_options]\n", "test_a.py": ""})
    write_files(tmp_path, {".venv/bin/python": ""} if has_environment else {})
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.chdir(tmp_path)
    listing = CliRunner().invoke(checks, catch_exceptions=False).output
    assert ("python3 is .venv/bin/python" in listing) == has_environment
