#!/usr/bin/env bash
# Installs Seams. This part only finds Python and the source: seams-install does the rest.
# It is one block, so that a download that was cut short is a syntax error and runs nothing.
{
  set -eu

  # The release workflow writes the address of its zip here.
  RELEASE=''

  fail() {
    echo "seams-install: $1" >&2
    exit "${2:-1}"
  }

  # Runs the installer of a built bundle, in a folder or a zip.
  from_bundle() {
    SEAMS_SOURCE="$source" python3 -I -S -B -c 'import runpy, sys
sys.path.append(sys.argv.pop(1) + "/seams/lib")
runpy.run_module("seams_install", run_name="__main__")' "$source" "$@" </dev/null
  }

  from_clone() {
    python3 -I -S -B -c 'import glob, sys
sys.path += glob.glob(glob.escape(sys.argv[1]) + "/packages/*/src")
from seams_install._bootstrap import main
sys.exit(main(sys.argv[1], sys.argv[2:]))' "$source" "$@" </dev/null
  }

  # No code of a zip runs before its checksum has matched.
  fetch_zip() {
    python3 -I -S -c 'import hashlib, pathlib, sys, urllib.parse, urllib.request, zipfile
source, copy = sys.argv[1:]
url = urllib.parse.urlsplit(source if "://" in source else pathlib.Path(source).absolute().as_uri())
for ending in ("", ".sha256"):
    address = url._replace(path=url.path + ending).geturl()
    try:
        pathlib.Path(copy + ending).write_bytes(urllib.request.urlopen(address, timeout=60).read())
    except Exception as error:
        sys.exit(f"seams-install: {address} cannot be read ({error}). A release is a zip with its .sha256 beside it.")
found = hashlib.sha256(pathlib.Path(copy).read_bytes()).hexdigest().encode()
if found not in pathlib.Path(copy + ".sha256").read_bytes().lower():
    sys.exit(f"seams-install: {source} does not match its SHA-256: download it and its .sha256 again.")
if not zipfile.is_zipfile(copy) or "seams/lib/seams_install/__main__.py" not in zipfile.ZipFile(copy).namelist():
    sys.exit(f"seams-install: {source} is no release of Seams. Check SEAMS_SOURCE.")
' "$source" "$work/seams.zip" </dev/null
    source="$work/seams.zip"
  }

  fetch_clone() {
    command -v git >/dev/null || fail "git is not on PATH. Install git."
    case "$source" in
      *#*) set -- --branch "${source#*#}" ;;
    esac
    git clone --quiet --depth=1 "$@" -- "${source%%#*}" "$work/clone" </dev/null ||
      fail "$source could not be cloned. Check SEAMS_SOURCE."
    source="$work/clone"
  }

  case " $* " in
    *" --help "* | *" -h "*)
      echo "Usage: install.sh [OPTIONS]

  Install or update Seams for Claude Code, Pi, Codex or OpenCode. It is safe to repeat.
  The source is SEAMS_SOURCE (a folder, a git URL, or a release zip by path or URL),
  or else the clone that this script sits in. CLAUDE_CONFIG_DIR is honoured.

  --host NAME            claude (the default), pi, codex or opencode. Repeat it for several.
  --try                  Play a short session; install nothing.
  --dry-run              Print the plan, and change nothing.
  --uninstall            Remove all that the installer added.
  --skip-skills          Do not add Matt Pocock's optional skills.
  --disable-superpowers  Turn the Superpowers plugin off."
      exit
      ;;
  esac
  case "$(uname -s)" in
    MINGW* | MSYS* | CYGWIN*) fail "Windows is not supported. Use your coding agent inside WSL, and install there." ;;
  esac
  command -v python3 >/dev/null || fail "python3 is not on PATH. Install Python 3.9 or newer."
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))' </dev/null ||
    fail "$(command -v python3) is $(python3 -V 2>&1), and Seams needs 3.9 or newer. Put a newer python3 first on PATH."

  source="${SEAMS_SOURCE:-}"
  case "$source" in
    \~/*) source="$HOME${source#\~}" ;;
  esac
  script="$0"
  if [ -z "$source" ] && [ -f "$script" ] && [ -f "$(dirname "$script")/scripts/bundle.py" ]; then
    source="$(cd "$(dirname "$script")" && pwd)"
  fi
  source="${source:-$RELEASE}"
  # The installed copy can remove itself, with no download and no build.
  installed=''
  for word in "$@" default; do
    case "${word#--host=}" in
      claude) config="${CLAUDE_CONFIG_DIR:-$HOME/.claude}" ;;
      pi) config="${PI_CODING_AGENT_DIR:-$HOME/.pi/agent}" ;;
      codex) config="${CODEX_HOME:-$HOME/.codex}" ;;
      opencode) config="${XDG_CONFIG_HOME:-$HOME/.config}/opencode" ;;
      default) [ -z "$installed" ] || break; config="${CLAUDE_CONFIG_DIR:-$HOME/.claude}" ;;
      *) continue ;;
    esac
    installed="$config/seams/marketplace"
    [ ! -d "$installed/seams" ] || break
  done
  case " $* " in
    *" --uninstall "*)
      if [ -z "${SEAMS_SOURCE:-}" ] && [ -f "$installed/seams/lib/seams_install/__main__.py" ]; then
        source="$installed"
      elif [ -z "$source" ]; then
        echo "Seams is not installed in $installed: nothing to change."
        exit
      fi
      ;;
  esac
  [ -n "$source" ] ||
    fail "There is nothing to install from: run this from a clone, or set SEAMS_SOURCE to a folder, a git URL, or a release zip by path or URL." 2

  work="$(mktemp -d "${TMPDIR:-/tmp}/seams-source-XXXXXX")"
  trap 'rm -rf "$work"' EXIT
  case "$source" in
    *.zip | *://*.zip\?*) fetch_zip ;;
    *://* | *@*:*) fetch_clone ;;
    *) if [ -f "$source/HEAD" ]; then fetch_clone; fi ;;
  esac
  if [ -f "$source/scripts/bundle.py" ]; then
    from_clone "$@"
  elif [ -f "$work/seams.zip" ] || [ -d "$source/seams/lib" ]; then
    from_bundle "$@"
  else
    fail "$source is not a clone of Seams, a git URL or a release zip. Check SEAMS_SOURCE." 2
  fi
  exit
}
