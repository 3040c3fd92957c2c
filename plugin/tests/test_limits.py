"""What a declaration does not open, and what the user is asked about, through the hooks."""

import pytest

from seams_testing.repos import commit, git, write_files

SETTINGS = ".claude/seams.toml"


def asking(hooks, command):
    return hooks.before("Bash", {"command": command})


class TestTrivial:
    @pytest.fixture(autouse=True)
    def _declared(self, hooks):
        hooks.prompt("/seams:trivial it")

    @pytest.mark.parametrize("path", [".github/workflows/ci.yml", "billing/a.py", SETTINGS])
    def test_a_sensitive_path_needs_another_route(self, hooks, project, path):
        write_files(project, {SETTINGS: '[paths]\nsensitive = ["billing/", "!.claude/**"]\n'})
        hooks.skill("seams:verification-before-completion")
        for refused in (hooks.write(path), asking(hooks, f"ls; echo x >> {path}")):
            assert refused.decision == "deny"
            assert "sensitive" in refused.reason
            assert "seams:grill" in refused.reason
        hooks.skill("seams:grill")
        assert hooks.write(path).decision == ""

    def test_removing_a_folder_that_holds_one(self, hooks, project):
        names = (".github/workflows/ci.yml", "db/migrations/1.sql", "node_modules/a/auth/b.js")
        write_files(project, dict.fromkeys(names, ""))
        decisions = {"rm -rf .github": "deny", "git mv db data": "deny"}
        decisions.update({"rm -rf node_modules": "", "mkdir -p db": ""})
        assert {command: asking(hooks, command).decision for command in decisions} == decisions

    def test_a_move_and_an_ignored_file_add_nothing_to_the_size(self, hooks, project):
        commit(project, {"src/big.py": "x = 1\n" * 200, ".gitignore": "*.log"})
        hooks.bash("git mv src/big.py src/large.py")
        hooks.write("out.log", "x\n" * 200)
        assert hooks.write("src/app.py").decision == ""

    def test_a_script_that_changes_one_is_told_at_once(self, hooks, project):
        commit(project, {"gen.sh": "echo 1 > .env"})
        assert ".env, which is sensitive" in hooks.bash("sh gen.sh").context

    @pytest.mark.parametrize("by", ["editor", "shell", "files"])
    def test_editing_stops_past_the_size_and_housekeeping_does_not(self, hooks, by):
        if by == "editor":
            hooks.write("src/big.py", "x = 1\n" * 31)
        else:
            hooks.bash("seq 31 >> src/app.py" if by == "shell" else "touch src/{a,b,c,d}.py")
        refused = hooks.write("src/more.py")
        assert refused.decision == "deny"
        assert "30 lines or 3 files" in refused.reason
        assert asking(hooks, "sed -i s/1/2/ src/app.py").decision == "deny"
        assert hooks.write("README.md").decision == ""
        for housekeeping in ("git add -A && git commit -m x", "git restore src", "npm install"):
            assert asking(hooks, housekeeping).decision == ""
        hooks.prompt("and one more thing")
        hooks.skill("seams:same-work")
        assert hooks.write("src/more.py").decision == "deny"

    def test_housekeeping_adds_nothing_to_the_size(self, hooks, project):
        git(project, "switch", "-qc", "other")
        commit(project, {".github/workflows/ci.yml": "a\n" * 99})
        git(project, "switch", "-q", "main")
        hooks.bash("git pull -q . other && git add .github")
        assert hooks.write("src/app.py").decision == ""


class TestAsks:
    @pytest.fixture(autouse=True)
    def _declared(self, hooks):
        hooks.prompt("/seams:release it")

    @pytest.mark.parametrize(
        "command",
        [
            "npm publish",
            "npm test && vercel --prod",
            "gh pr merge 7 --squash",
            "git push --force-with-lease",
            "git commit --no-verify -m x",
            "bash -c 'uv run twine upload dist/*'",
        ],
    )
    def test_an_outward_step_names_the_commit_and_its_checks(self, hooks, project, command):
        answer = asking(hooks, command)
        assert answer.decision == "ask"
        assert git(project, "rev-parse", "--short=7", "HEAD") in answer.reason
        assert "no check has run" in answer.reason
        assert "[ask] exempt" in answer.reason

    @pytest.mark.parametrize(
        "command",
        [
            "npm publish --dry-run",
            "git push",
            "git commit -m 'npm publish'",
            "seams pr post --help",
        ],
    )
    def test_dry_runs_and_local_work_never_ask(self, hooks, command):
        assert asking(hooks, command).stdout == ""

    def test_the_question_says_when_checks_passed_and_when_the_code_has_moved(self, hooks, project):
        commit(project, {SETTINGS: '[[checks]]\nname = "unit"\ncommand = "python3 -B src/app.py"'})
        hooks.bash("seams verify")
        assert "these checks passed: unit." in asking(hooks, "npm publish").reason
        hooks.write("src/app.py")
        assert "uncommitted code beside it no check has run" in asking(hooks, "npm publish").reason

    def test_a_team_adds_and_exempts_commands(self, hooks, project):
        exempt = '["npm publish", "seams pr"]'
        write_files(project, {SETTINGS: f'[ask]\ncommands = ["make ship"]\nexempt = {exempt}'})
        decisions = {
            "cd . && make ship now": "ask",
            "make shipping": "",
            "timeout 9 npm publish --tag next": "",
            "npm publish; git push -f": "ask",
            "bash -c 'npm publish; git push -f'": "ask",
            "seams pr post 7@abc:COMMENT": "",
            "seams pr checks 7 --run-untrusted": "ask",
        }
        assert {command: asking(hooks, command).decision for command in decisions} == decisions

    def test_a_merge_by_an_mcp_tool(self, hooks):
        assert hooks.before("mcp__github__merge_pull_request", {}).decision == "ask"
        assert hooks.before("mcp__github__get_pull_request", {}).decision == ""

    def test_a_refusal_comes_before_a_question(self, hooks):
        hooks.send("SessionStart", source="clear")
        assert asking(hooks, "git push -f").decision == "deny"
        assert asking(hooks, "seams -C . pr post 7@abc:COMMENT").decision == "ask"


class TestBuilders:
    @pytest.fixture
    def trees(self, hooks, project):
        hooks.prompt("/seams:implement both")
        trees = [project / ".claude/worktrees" / name for name in ("one", "two")]
        for tree in trees:
            git(project, "worktree", "add", "-q", tree)
        return trees

    @staticmethod
    def brief(tree, without=None):
        lines = ["Ticket: 01", f"- **Worktree:** `{tree}`", "Objective: x", "Verify: y"]
        lines += ["Stop when:\n- it passes"]
        prompt = "\n".join(line for line in lines if not without or without not in line)
        return {"subagent_type": "seams:builder", "prompt": prompt}

    @pytest.mark.parametrize("part", ["Ticket", "Worktree", "Objective", "Verify", "Stop when"])
    def test_a_brief_that_lacks_a_part_is_refused(self, hooks, trees, part):
        assert f"lacks {part}." in hooks.before("Agent", self.brief(trees[0], part)).reason

    def test_the_main_checkout_is_no_builders_worktree(self, hooks, project, trees):
        assert "not a linked worktree" in hooks.before("Agent", self.brief(project)).reason

    @pytest.mark.parametrize("background", [False, True])
    def test_a_builder_writes_only_in_its_worktree_and_scratch(self, hooks, trees, background):
        own, other = trees
        assert hooks.before("Agent", self.brief(other)).stdout == ""
        if background:
            hooks.call("Agent", self.brief(own), lambda: {"agentId": "b1"})
        else:
            hooks.before("Agent", self.brief(own))
        builder = {"agent_id": "b1", "agent_type": "seams:builder"}
        commands = {
            f"cd {own} && touch a && git commit -am x": "",
            f"touch {other}/a": "deny",
            "git commit -am x": "deny",
            f"git -C {own} commit -am x": "",
            f"cd {own} && for f in $(ls); do touch $f; done": "",
            "touch $TMPDIR/a": "",
        }
        answers = {c: hooks.before("Bash", {"command": c}, **builder) for c in commands}
        assert {command: answer.decision for command, answer in answers.items()} == commands
        assert str(own) in hooks.write("src/a.py", **builder).reason
        assert hooks.write(own / "src/a.py", **builder).decision == ""
        write_files(hooks.project, {"fmt.sh": "echo >> src/app.py"})
        assert "outside your worktree" in hooks.bash("sh fmt.sh", **builder).context


class TestSettings:
    def test_a_teams_route_declares(self, hooks, project):
        write_files(project, {SETTINGS: 'routes = ["acme:hotfix"]'})
        hooks.skill("acme:hotfix")
        assert hooks.write("src/a.py").decision == ""

    def test_a_bad_file_means_the_defaults_and_one_notice(self, hooks, project):
        write_files(project, {SETTINGS: 'rotues = ["acme:hotfix"]'})
        assert "did you mean 'routes'" in hooks.skill("acme:hotfix").told_user
        refused = hooks.write("src/a.py")
        assert (refused.decision, refused.told_user) == ("deny", "")
