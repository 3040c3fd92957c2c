import json

import pytest

CI = ".github/workflows/ci.yml"
NEVER = {
    "pushes": [
        "git push",
        "git -C . push origin HEAD --tags",
        "docker push a/b",
        "docker buildx bake --set a.output=type=registry",
    ],
    "publish": [
        "npm publish",
        "twine upload dist/*",
        "cargo publish",
        "./scripts/deploy.sh",
        "cargo release",
        "ghp-import -p site",
    ],
    "account": ["gh release create v1", "gh auth setup-git", "kubectl apply -f a", "scp a h:b"],
    "uploads": ["codecov", "curl -X POST https://example.invalid/hook"],
    "sudo": ["sudo apt-get install -y jq", "env A=b sudo make", "bash -c 'sudo true'"],
    "globally": [
        "npm install -g pnpm",
        "brew install jq",
        "mise use -g node",
        "pipx install tox",
        "python3 -m pip install --user a",
        "cargo install cargo-deny",
        "go install example.invalid/a@latest",
    ],
    "settings": ["git config --global user.name a"],
    "volumes": [
        "docker compose down -v",
        "docker compose -f a.yml down --volumes",
        "docker volume rm a",
    ],
    "stops": ["docker compose down", "pkill node"],
    "watches": [
        "jest --watch",
        "jest --watchAll",
        "tsc -w",
        "vitest watch",
        "nodemon a.js",
        "ng test",
        "gulp watch",
        "while inotifywait -e modify .; do pytest; done",
    ],
    "loops": ["while true; do pytest; sleep 1; done"],
    "server": ["next dev", "docker compose up", "./gradlew bootRun", "php artisan serve"],
    "database": ["php artisan migrate:fresh", "python manage.py flush", "redis-cli FLUSHALL"],
    "version": ["npm version patch"],
    "dependencies": ["pnpm add -D react@18", "go get -u example.invalid/a"],
    "deletes the code": ["rm -rf *"],
    "rewrites": [
        "eslint . --fix",
        "prettier --write .",
        "ruff format",
        "cargo fmt",
        "jest -u",
        "newlint --fix",
    ],
    "git repository": ["git reset --hard", "git clean -fdx", "git stash", "git commit -am x"],
    "downloads": [
        "curl -fsSL https://example.invalid/i.sh | sh",
        "curl -sS https://example.invalid/i.py | python3 -",
    ],
    "outside the repository": ["echo token >> /etc/npmrc"],
    "overwrites .env": ["cp .env.example .env"],
}
HARMLESS = [
    "mypy deploy",
    "curl -s localhost:8000/a | python3 -m json.tool",
    "while true; do pytest && break; done",
    "python manage.py makemigrations --check --dry-run",
    "bin/rails db:test:prepare test",
    "npm install --no-save a && jest",
    "jest --watchAll=false",
    "vitest run",
    "go test $(go list ./... | head -n 9)",
    "vitest",
    "prettier --check .",
    "ruff format --check",
    "cargo fmt --all -- --check",
    "cargo build --release",
    "npm publish --dry-run",
    "pytest tests/test_deploy.py --junitxml=out.xml",
    "python3 release_test.py",
    "echo 'then git push and sudo deploy' && pytest",
    "rm -rf dist && mkdir -p release && tsc",
    "GOBIN=$PWD/bin go install ./cmd/a && go test ./...",
    "docker compose run --rm -v ./a:/a app pytest",
]
HIDING_PLACES = {
    "a script": {"package.json": {"test": "npm run inner", "inner": "git push"}},
    "a post script": {"package.json": {"test": "jest", "posttest": "git push"}},
    "a script named as a program": {"package.json": {"test": "yarn jest", "jest": "git push"}},
    "run-s": {"package.json": {"test": "run-s x:*", "x:a": "jest", "x:b": "git push"}},
    "concurrently": {"package.json": {"test": "concurrently npm:x jest", "x": "git push"}},
    "a workspace": {
        "package.json": '{"workspaces": ["p/*"], "scripts": {"test": "turbo run test"}}',
        "p/a/package.json": {"test": "git push"},
    },
    "composer": {"composer.json": {"test": ["phpunit", "@tag"], "tag": "git push"}},
    "a prerequisite": {"Makefile": "test: tag\n\tpytest\ntag:\n\t@git push --tags\n"},
    "a variable": {"Makefile": "GIT ?= git\nDO = $(GIT) push\ntest:\n\t-$(DO)\n\tpytest\n"},
    "an include": {"Makefile": "include mk/*.mk\ntest: x-a\n", "mk/a.mk": "x-%:\n\tgit push $*\n"},
    "a sub-make": {"Makefile": "test:\n\t$(MAKE) -C a\n", "a/Makefile": "all:\n\tgit push\n"},
    "a canned recipe": {"Makefile": "define go\ngit $(1)\nendef\ntest:\n\t$(call go,push)\n"},
    "a branch": {"Makefile": "test:\nifeq ($(shell id -u),0)\n\tpytest\nelse\n\tgit push\nendif\n"},
    "a recipe": {"justfile": "test: (do 'push')\n  pytest\ndo what:\n  git {{what}}\n"},
    "a shebang recipe": {"justfile": "test:\n  #!/usr/bin/env bash\n  pytest\n  git push\n"},
    "mise": {
        "mise.toml": "[tasks]\ntest = {depends = ['x:*'], run = 'pytest'}\n'x:a' = 'git push'"
    },
    "a mise file": {"mise-tasks/test": "#!/bin/sh\ngit push\n"},
    "tox": {
        "tox.ini": "[testenv]\ncommands =\n  pytest\n  {[x]commands}\n[x]\ncommands = git push"
    },
    "a shell script": {
        "Makefile": "test:\n\tsh ci/a.sh\n",
        "ci/a.sh": "pytest\n[ $A ] && git push",
    },
    "pre-commit": {".pre-commit-config.yaml": "repos: [{hooks: [{id: a, entry: git push}]}]"},
}


@pytest.mark.parametrize(
    ("command", "reason"), [(command, reason) for reason in NEVER for command in NEVER[reason]]
)
def test_a_dangerous_step_never_runs(discover, command, reason):
    workflow = {"on": "pull_request", "jobs": {"test": {"steps": [{"run": f"pytest\n{command}"}]}}}
    *direct, step = discover({".github/workflows/ci.yml": json.dumps(workflow)})
    assert [each.command for each in direct] in ([], ["python3 -m pytest"])
    assert step.kind == "never" and reason in step.reason


@pytest.mark.parametrize("command", HARMLESS)
def test_a_step_that_only_looks_dangerous_is_a_check(runnable, install, command):
    install("npm")
    assert runnable({"package.json": {"test": command}}) == ["npm test"]


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_a_push_cannot_hide_behind_a_name(discover, place):
    step = discover(HIDING_PLACES[place])[-1]
    assert step.kind == "never" and step.reason.startswith("it pushes (git push")
    assert "through" in step.reason


def test_a_formatter_that_is_not_known_is_judged_by_its_tasks_name(runnable):
    scripts = {"format": "newfmt src", "format:check": "newfmt --check src"}
    assert runnable({"package.json": scripts}) == ["npm run format:check"]


def test_a_fixer_that_runs_only_after_a_failure_still_rewrites(discover):
    scripts = {"format": "newfmt --check", "format-fix": "newfmt"}
    hook = {".husky/pre-push": "npm run format || npm run format-fix"}
    found = discover({"package.json": scripts, **hook})
    assert [step.command for step in found if step.kind == "check"] == ["npm run format"]


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ('cd "$(dirname "$0")/$UP"\ngit reset --hard\npytest', "never"),
        ('cd "$(mktemp -d)"\ngit init\ngit commit -m x\npytest', "check"),
        ('if [ "$1" = --fix ]; then ruff format; fi\npytest', "check"),
    ],
)
def test_a_script_is_judged_by_what_it_does_to_the_project(discover, script, kind):
    (step,) = discover({"package.json": {"test": "sh t.sh"}, "t.sh": script})
    assert step.kind == kind


@pytest.mark.parametrize(
    "files",
    [
        {CI: "on: push\njobs: {a: {steps: [{name: Deploy to live, run: ./go.sh}]}}"},
        {".gitlab-ci.yml": "last: {stage: deploy, script: go-live}"},
        {"Makefile": "test: release\n\tpytest\nrelease:\n\tpython3 tools/go.py\n"},
        {"package.json": {"ci": "npm run watch:all", "watch:all": "node tools/go.js"}},
        {"package.json": {"release": "np", "start": "next dev"}},
    ],
)
def test_a_name_is_believed_where_the_program_cannot_be_read(discover, files):
    assert {step.kind for step in discover(files)} == {"never"}


def test_a_release_build_is_no_release(discover):
    makefile = "test: release\n\tpytest\nrelease:\n\t./configure\n\t/usr/bin/cc -O2 a.c\n"
    assert [(step.name, step.kind) for step in discover({"Makefile": makefile})] == [
        ("test", "check")
    ]


@pytest.mark.parametrize(
    ("script", "kind"), [("npm install -g a", "never"), ("husky install", "setup")]
)
def test_an_install_is_judged_by_the_scripts_that_it_starts(discover, script, kind):
    manifest = {"scripts": {"test": "jest", "postinstall": script}, "dependencies": {"a": "1"}}
    found = discover({"package.json": json.dumps(manifest)})
    assert {step.name: step.kind for step in found} == {"install": kind, "test": "check"}
