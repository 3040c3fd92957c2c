"""Which module knows each program. Only the module for the program at hand is ever loaded."""

from __future__ import annotations

from seams_gate._line.nodes import names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Rule

BUILTINS = names(
    """. alias break builtin cd command continue eval exec exit getopts let mapfile popd printf
    pushd read readarray return set shift source trap unset"""
)

# Programs that change no file, whatever their arguments.
READERS = names(
    """: [ b2sum bc bg bzcat bzgrep cal cksum clear cmp col colordiff colrm column comm cut
    df diff diff3 diffstat dig dirs disown du egrep envsubst expand expr factor false fg fgrep fmt
    fold free getconf getent getopt grep groups head help hexdump host
    jobs join jq kill killall last locale logname look lsblk lscpu lsof md5 md5sum
    mdfind mdls namei netstat nl nm nslookup numfmt objdump od otool paste pbcopy
    pbpaste pgrep pidof ping pkill pr printenv ps pstree readelf rev sha1sum sha224sum
    sha256sum sha384sum sha512sum shasum shellcheck shopt size sleep stat strings sum
    sw_vers sync tac tail test times tput tr tsort tty type ulimit umask unalias
    unexpand uptime vm_stat vmstat w wait wc whatis whereis who xzcat xzgrep yes
    zcat zdiff zgrep zipinfo zstdcat eza exa lsd tokei gzcat"""
)

# Each module's RULES has exactly these names, and a test holds them together.
MODULES = {
    "git": "git",
    "printers": (
        "basename cat date dirname echo hostname id ls mktemp nproc pwd readlink realpath seq "
        "true uname uuidgen which whoami"
    ),
    "forges": "gh glab",
    "wrappers": (
        "arch asdf ash aws-vault bash busybox caffeinate chronic concurrently cross-env dash "
        "devbox direnv doas doppler dotenv env faketime flock fnm gosu hyperfine ionice just ksh "
        "make mise nice ninja nix nix-shell nodenv nohup nox op pyenv rake rbenv runuser rustup "
        "script setsid sh shx stdbuf strace su su-exec sudo task taskset time timeout tox turbo "
        "unbuffer volta watch xcrun xvfb-run zsh"
    ),
    "archives": (
        "7z 7za 7zz ar brotli bsdtar bunzip2 bzip2 compress cpio curl gunzip gzip jar lz4 lzma "
        "patch pigz tar uncompress unrar unxz unzip unzstd wget xz zip zstd"
    ),
    "awk": "awk mawk nawk",
    "editors": (
        "ast-grep comby dasel dos2unix duckdb ed emacs ex fastmod fromdos mac2unix mogrify nano "
        "nvim recode sd sg sqlite3 strip todos tomlq unix2dos vi vim xq yq"
    ),
    "files": (
        "chattr chflags chgrp chmod chown cp csplit dd del-cli ditto fallocate install link ln "
        "mkdir mkdirp mkfifo mknod mv rename rimraf rm rmdir rsync scp setfacl setfattr shred "
        "split sponge tee touch trash trash-put truncate unlink xattr"
    ),
    "filters": (
        "ag base32 base64 bat batcat cloc convert dot ffmpeg file gpg iconv less magick man more "
        "mysqldump openssl pandoc pdftotext pg_dump psql rg sdiff shuf sort ssh-keygen tree uniq "
        "xmllint xsltproc xxd"
    ),
    "finders": "fd fdfind find parallel xargs",
    "go": "go gofmt gofumpt goimports golangci-lint golines",
    "interpreters": "node nodejs perl php pypy python ruby ts-node tsx",
    "javascript_packages": "bun bunx corepack deno npm npx pnpm pnpx yarn",
    "javascript_tools": (
        "astro ava biome changeset degit dprint drizzle-kit eslint expo husky hygen jest "
        "jscodeshift knex knip lerna lint-staged markdownlint markdownlint-cli markdownlint-cli2 "
        "ncu nest next ng npm-check-updates nuxi nx oxfmt oxlint patch-package playwright plop "
        "prettier prisma shadcn shadcn-ui sort-package-json standard storybook stylelint sv "
        "tailwindcss tsc tslint vitest xo yo"
    ),
    "python_packages": (
        "conda hatch mamba micromamba pdm pip pip-compile pip-sync pipenv pipx pixi poetry rye uv "
        "uvx venv virtualenv"
    ),
    "python_tools": (
        "2to3 add-trailing-comma alembic autoflake autopep8 black bump-my-version bump2version "
        "bumpversion codespell cookiecutter copier coverage django django-admin djlint "
        "docformatter flake8 isort json.tool jupyter lib2to3 manage.py mdformat mypy nbstripout "
        "pre-commit py.test pycln pylint pyright pytest pyupgrade reorder-python-imports ruff "
        "sqlfluff ssort tarfile toml-sort towncrier twine unittest usort yapf zipfile"
    ),
    "remote": (
        "adb apropos argocd aws az bd claude code colima doctl eksctl fly flyctl gcloud gsutil "
        "helm heroku info jira k3d kind kubectl launchctl limactl mc minikube multipass nvm oc "
        "ollama pass pm2 rclone redis-cli screen sdk security snap ssh stripe supervisorctl "
        "systemctl tldr tmux vagrant vault zellij"
    ),
    "seams": "seams",
    "sed": "sed",
    "toolchains": (
        "apk apt apt-get artisan astyle brew buf bundle bundler c++ cargo cc clang clang++ "
        "clang-format clang-tidy cmake cmake-format composer conan console csharpier dart dnf "
        "dotnet flutter g++ gcc gem google-java-format gradle gradlew indent ktfmt ktlint ld mix "
        "mvn mvnw nixfmt packer php-cs-fixer phpcbf pint pod rails rector rubocop rustfmt sbt "
        "scalafmt shfmt standardrb stylua swift swift-format swiftformat swiftlint taplo "
        "terraform terraform-docs terragrunt tflint tofu typos uncrustify vcpkg yamlfmt yum zig"
    ),
    "containers": "docker docker-compose nerdctl podman podman-compose",
    "generators": (
        "Rscript aerich agvtool alejandra autoconf automake autoreconf bazel bazelisk build_runner "
        "buildifier bzr controller-gen counterfeiter ctags cz doctoc easyjson elm-format exiftool "
        "fantomas fixpack flask flatc fluttergen fossil fprettify gazelle gomodifytags goose "
        "gotests gql-gen graphql-codegen gt hg hpack i18next-parser jazzy jj jpegoptim julia kubb "
        "kustomize lessc migrate mockery msgmerge msgp nixpkgs-fmt optipng orval oxipng perltidy "
        "pijul plantuml pngquant pyproject-fmt relay-compiler sass sl sops sourcery sqlboiler "
        "standard-version stringer svgo svn swiftgen thrift treefmt typesync wire wkhtmltopdf "
        "xcodegen xgettext"
    ),
}

_ALL_NAMES = f" {' '.join(MODULES.values())} "
_GNU_ON_MACOS = " gawk gcp gfind ggrep gln gmake gmv gpatch grm gsed gsort gtar gtimeout gxargs "


def module_of(name: str) -> str | None:
    if " " in name or f" {name} " not in _ALL_NAMES:
        return None
    return next(
        (module for module, listed in MODULES.items() if f" {name} " in f" {listed} "), None
    )


def rules_in(module: str) -> dict[str, Rule]:
    rules: dict[str, Rule] = __import__(f"{__package__}.{module}", fromlist=["RULES"]).RULES
    return rules


def known_name(name: str) -> str | None:
    """The name that a program's rule goes by: `python3.12` is python, and Homebrew's `gsed` sed."""
    unversioned = name.rstrip("0123456789.").rstrip("-")
    for spelling in (name, unversioned, name[1:] if f" {name} " in _GNU_ON_MACOS else ""):
        if spelling in READERS or (spelling and module_of(spelling)):
            return spelling
    return None
