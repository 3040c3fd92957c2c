import pytest

from seams_testing import host, programs, repos
from seams_testing.marking import reaches_a_host


class Machine:
    def __init__(self):
        self.claude = programs.node_program("claude")


@pytest.mark.parametrize(
    ("function", "needs_one"),
    [
        (lambda: host.run(), True),  # noqa: PLW0108
        (lambda: [host.claude_command(home) for home in "ab"], True),
        (lambda: Machine().claude, True),
        (lambda: host.isolated_env("home"), False),
        (lambda: repos.git(programs.program("gh")), False),
    ],
)
def test_a_function_needs_a_host_when_what_it_names_does(function, needs_one):
    assert reaches_a_host(function) is needs_one


@pytest.fixture
def start_host():
    return host.run


def test_a_test_is_marked_through_its_fixtures(start_host, request):
    assert request.node.get_closest_marker("host")


def test_any_other_is_not(tmp_path, request):
    assert not request.node.get_closest_marker("host")
