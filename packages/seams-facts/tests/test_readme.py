import re

from seams_testing.readmes import run_example
from seams_testing.repos import make_repository


def test_the_example_works(tmp_path):
    repository = make_repository(tmp_path, {"Makefile": "test:\n\tpytest\n"})
    assert re.fullmatch(
        r"[0-9a-f]{16}\ncheck test make test\n", run_example("seams-facts", repository)
    )
