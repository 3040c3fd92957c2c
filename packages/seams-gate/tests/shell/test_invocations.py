import pytest

from seams_gate._risks.outward import outward_action
from seams_gate._shell.invocations import invocations


def the(program, command, context=None):
    (found,) = [i for i in invocations(command, context) if i.program == program]
    return found


def test_wrappers_are_listed_with_what_they_wrap():
    listed = invocations("CI=1 timeout 60 env A='b c' uv run python -m pytest -k 'a b' 2>&1")
    assert [(i.program, i.wraps) for i in listed] == [
        ("timeout", True),
        ("env", True),
        ("uv", True),
        ("python", True),
        ("pytest", False),
    ]
    assert listed[-1].argv == ("pytest", "-k", "a b")
    assert listed[-1].wrappers == ("timeout", "env", "uv", "python")
    assert listed[-1].environment == {"CI": "1", "A": "b c"}


def test_a_wrapper_with_no_command_wraps_nothing():
    assert not the("env", "env | sort").wraps


def test_scripts_and_substitutions_are_entered():
    command = 'f() { b; }; echo "$(a)" | bash -c "f; c <(d)"; if e; then :; fi'
    assert [i.program for i in invocations(command)][:3] == ["a", "echo", "bash"]
    assert {"b", "c", "d", "e"} < {i.program for i in invocations(command)}


def test_a_word_that_is_not_shown_keeps_its_source():
    found = the("pytest", 'k=slow; pytest -k $k "$DIR"/unit')
    assert (found.argv, found.is_literal) == (("pytest", "-k", "slow", "$DIR/unit"), False)


@pytest.mark.parametrize(
    ("word", "argument"),
    [
        (r'"a\nb"', r"a\nb"),
        (r"$'a\tb'", "a\tb"),
        ("'b'c'd'", "bcd"),
        (r'"\$\`\"\\"', '$`"\\'),
        (r"a\ b", "a b"),
        ('""', ""),
        ('$"hi"', "hi"),
        ("a\\\nb", "ab"),
        ("'{a,b}'", "{a,b}"),
        ("{}", "{}"),
    ],
)
def test_quotes_are_removed_as_bash_does(word, argument):
    assert the("x", f"x {word}").argv == ("x", argument)


def test_a_command_that_does_not_parse_has_none():
    assert invocations("pytest; if") == []


@pytest.mark.parametrize(
    ("command", "directory"),
    [
        ("check", "."),
        ("cd a && cd b && check", "a/b"),
        ("cd a/b && cd .. && check", "a"),
        ("cd /srv && check", "/srv"),
        ("(cd a); check", "."),
        ("cd a || exit 1; check", "a"),
        ("cd a && cd - && check", "."),
        ("env -C a check", "a"),
        ("cd a; check", None),
        ("cd $X && check", None),
    ],
)
def test_the_directory(command, directory):
    assert the("check", command).directory == directory


def test_a_context_shows_that_a_cd_succeeds(shared_place):
    assert the("check", "cd src; check", shared_place.context).directory == "src"


@pytest.mark.parametrize(
    "command",
    [
        "check",
        "check > log 2>&1",
        "a; check",
        "a && check && b",
        "a || b && check",
        "a | check",
        "(check)",
        "{ a; check; }",
        "time check",
        "timeout 9 bash -c 'a; check'",
        "set -o pipefail; check | tail",
        "set -euo pipefail\ncheck | tail\nb",
        "bash -ec 'check; b'",
        "check || exit 1; b",
        "check || { echo no; exit 1; }; b",
        "a || exit 1; check",
        "f() { check; }; f",
    ],
)
def test_success_of_the_line_proves_success(command):
    assert the("check", command).decides_status


@pytest.mark.parametrize(
    "command",
    [
        "check; b",
        "check | tail",
        "check || true",
        "check || exit 0",
        "check || { echo no; exit; }",
        "check && a || b",
        "a || check",
        "! check",
        "check &",
        "if check; then a; fi",
        "if a; then check; fi",
        "for x in a; do check; done",
        "echo $(check)",
        "a | xargs check",
        "set -e; check && a; b",
        "set -e; set +e; check; b",
        "set -e; (check; a) && b",
        "set -e; bash -c 'check; b'",
        "set -o pipefail; set +o pipefail; check | tail",
        "a || exit 0; check",
        "exec a; check",
        "trap 'exit 0' EXIT; check",
        "f() { a && return; check; }; f",
        "frob -- pytest; check; b",
    ],
)
def test_success_of_the_line_proves_nothing(command):
    assert not the("check", command).decides_status


@pytest.mark.parametrize(
    ("command", "background"),
    [
        ("check &", True),
        ("a; check && b & c", True),
        ("nohup check &", True),
        ("setsid check", True),
        ("a & check", False),
        ("check; a &", False),
    ],
)
def test_the_background(command, background):
    assert the("check", command).background is background


OUTWARD = {
    "a force-push": """git push -f | git push --force origin main | git push -uf origin x
        | git -C a push --force-with-lease=main:abc | git push origin +main | git push --mirror
        | sudo bash -c 'git push --force' | rtk git push -f""",
    "--no-verify": """git commit --no-verify -m x | git commit -anm x | git push --no-verify
        | git merge --no-verify x | git commit --no-veri
        | git -c core.hooksPath=/dev/null commit | HUSKY=0 git commit -m x
        | env LEFTHOOK=false git push | SKIP=mypy git commit | HUSKY=0 bash -c 'git commit'
        | export HUSKY=0 && git commit | set -e; export SKIP=mypy; git add .; git commit
        | GIT_CONFIG_KEY_0=core.hooksPath git commit""",
    "a pull request merge": """gh pr merge 4 --squash | gh -R a/b pr merge --auto | glab mr merge 4
        | gh api -X PUT repos/a/b/pulls/4/merge
        | curl -X PUT -H "Authorization: Bearer $T" https://api.github.com/repos/a/b/pulls/4/merge
        | curl --request PUT "$CI/api/v4/projects/1/merge_requests/$N/merge?squash=true"
        | curl https://api.github.com/graphql -d 'mutation { mergePullRequest(input: {}) }'""",
    "a publish": """npm publish | pnpm -r publish | yarn npm publish | npm --workspace a publish
        | cargo publish -p a | uv publish | python -m twine upload dist/a | uvx twine upload a
        | gem push a.gem | rake release
        | docker push a/b | docker buildx build --push . | mvn clean deploy
        | ./gradlew build publish | dotnet nuget push a | gh release create v1 | npm run publish
        | gh release edit v1 --draft=false | npx semantic-release | pnpm changeset publish
        | npm publish --dry-run=false | ./gradlew :lib:publishToSonatype | sbt publish
        | cargo release --execute | npm run release:publish
        | yarn workspaces foreach -A npm publish""",
    "a deploy": """terraform apply | terraform -chdir=a destroy | kubectl -n prod apply -f a.yml
        | helm upgrade --install a b | fly deploy | npx vercel --prod | netlify deploy --prod
        | npx wrangler@3 deploy | pnpm wrangler deploy | gcloud run deploy a | cdk deploy
        | git push heroku main | make deploy | npm run deploy:prod | ./scripts/deploy.sh
        | bash scripts/deploy.sh | gh workflow run deploy.yml | ansible-playbook site.yml
        | helm upgrade a b --set db=localhost | vercel --prod -e API=localhost | flyctl -a a deploy
        | pulumi -s prod up | npx aws-cdk deploy | make -s build deploy | make ENV=prod deploy
        | az functionapp deploy""",
    None: """git push | git push -u origin x | git push -fn | git push --force --dry-run
        | git push --follow-tags | git push -o force | git commit -m --no-verify | git commit -mn
        | git commit --no-verify --dry-run | git merge -n x | git merge x | git checkout -f
        | git log --grep=--no-verify | gh pr view merge | gh pr merge --disable-auto
        | gh api repos/a/b/pulls/4/merge | gh release list | gh release create v1 --draft
        | npm publish --dry-run | npm view publish | npm pack | npm run build | cargo publish -n
        | npm publish --registry http://localhost:4873 | docker push localhost:5000/a
        | docker build . | ./gradlew publishToMavenLocal | mvn install | terraform plan
        | kubectl apply --dry-run=client -f a | kubectl get deploy | kubectl rollout status a
        | kubectl --context kind-dev apply -f a | helm template a | vercel dev | make -n deploy
        | npm run deploy:dry | pnpm deploy out | cat scripts/deploy.sh | echo npm publish
        | bash -n scripts/deploy.sh | shellcheck deploy.sh | fly deploy --help | vercel --version
        | pytest tests/deploy.py | node --check deploy.js | python deploy_test.py
        | ansible-playbook -C site.yml | cargo release patch | npm run release:notes
        | kubectl apply -f a --context=minikube | make test TARGET=deploy
        | HUSKY=0 npm ci | HUSKY=0 git status | HUSKY=1 git commit | SKIP= git commit
        | export HUSKY=0; npm ci | HUSKY=0; git commit | (export HUSKY=0); git commit
        | git config core.hooksPath .githooks | git config core.hooksPath
        | curl https://api.github.com/repos/a/b/pulls/4/merge""",
}


@pytest.mark.parametrize("action", OUTWARD)
def test_outward_actions(action):
    found = {
        command.strip(): [a for a in map(outward_action, invocations(command)) if a]
        for command in OUTWARD[action].split("|")
    }
    assert {c: seen for c, seen in found.items() if seen != ([action] if action else [])} == {}
