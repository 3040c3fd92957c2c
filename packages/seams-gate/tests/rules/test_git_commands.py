import pytest

from seams_gate.shell import abandons_merge, brings_content, git_subcommand, invocations

BRINGING = """git pull; git -C x switch main; git checkout main; git checkout -b topic origin/topic
git merge topic; git stash; git stash pop; git reset --hard; git cherry-pick --abort
gh pr checkout 4; seams worktree integrate"""
NOT_BRINGING = """git commit -m pull; git checkout -b topic; git switch --create topic
git checkout -- a.py; git checkout --theirs a.py; git stash list; git reset HEAD~1
git cherry-pick abc; gh pr view 4; make pull"""


@pytest.mark.parametrize(("script", "expected"), [(BRINGING, True), (NOT_BRINGING, False)])
def test_which_commands_bring_content_written_elsewhere(script, expected):
    commands = invocations(script)
    assert len(commands) >= 10
    assert [each.text for each in commands if brings_content(each) is not expected] == []


def test_the_subcommand_follows_gits_own_options():
    found = map(git_subcommand, invocations("git -C add -c a=b --no-pager log; git -v; ls add"))
    assert list(found) == ["log", None, None]


def test_which_commands_abandon_a_merge():
    commands = invocations("git merge --abort; git rebase --skip; git merge x; make --abort")
    assert list(map(abandons_merge, commands)) == [True, True, False, False]
