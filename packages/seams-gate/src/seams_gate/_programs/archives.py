"""Archives, compressors, downloads and patch."""

from __future__ import annotations

from seams_gate._line.state import NAME, UNSHOWN, joined
from seams_gate._programs.options import Options, files
from seams_gate._programs.rows import valued, within
from seams_gate._programs.rule import Opaque, Removes, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_TAR_LETTERS = "fCTXIbHgKNV"
_TAR = valued(
    " ".join(f"-{letter}" for letter in _TAR_LETTERS)
    + """ --file --directory --files-from --exclude --exclude-from --use-compress-program --format
    --strip-components --transform --to-command --owner --group --mode --mtime --index-file
    --listed-incremental --checkpoint-action"""
)
_TAR_PROGRAMS = (
    "-I --use-compress-program --to-command --checkpoint-action -F --info-script --rsh-command"
)
_CURL_LOGS = "-D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --etag-save"
_CURL = valued(
    f"""{_CURL_LOGS} -o --output -A -b -C -d -e -E -F -H -K -m -P -Q -r -t -T -u -U -w -x -X -y -Y
    -z --header --data --data-raw --data-binary --data-urlencode --json --form --request --user
    --user-agent --write-out --max-time --connect-timeout --retry --output-dir --proxy --cookie
    --config"""
)


def _tar(call: Call) -> Effects:
    """writes the archive that it creates, or the folder that it extracts into"""
    options = Options(_with_dashes(call.args), f"{_TAR} --list --checkpoint", abbreviates=True)
    directory = "."
    for step in options.values("-C --directory"):
        directory = joined(directory, step)
    yield Writes(*options.outputs("--index-file -g --listed-incremental"))
    if options.has(_TAR_PROGRAMS):
        yield Opaque("is told to run another program")
    if options.has("-x --extract --get"):
        if not options.has("-O --to-stdout --to-command"):
            yield Writes(
                directory, UNSHOWN * options.has("-P --absolute-names"), verb="extracts into"
            )
    elif options.has("-c -r -u -A --create --append --update --concatenate --catenate --delete"):
        yield Writes(*options.outputs("-f --file"))
        if options.has("--remove-files"):
            yield from within(directory, [Removes(*options.operands or [UNSHOWN])])


def _with_dashes(args: list[str]) -> list[str]:
    """`tar czf a.tgz` as `tar -c -z -f a.tgz`."""
    if not args or args[0].startswith("-"):
        return args
    dashed: list[str] = []
    rest = args[1:]
    for letter in args[0][:20]:
        count = int(letter in _TAR_LETTERS)
        dashed, rest = [*dashed, f"-{letter}", *rest[:count]], rest[count:]
    return dashed + rest


def _unzip(call: Call) -> Effects:
    """writes the folder that it extracts into, unless it lists, tests or prints"""
    options = Options(call.args, "-d= -P=")
    if options.operands and not options.has("-l -t -p -c -v -z -Z"):
        yield Writes(options.value("-d", "."), verb="extracts into")


def _zip(call: Call) -> Effects:
    """writes its archive, and with `-m` removes what it adds"""
    options = Options(call.args, valued("-b -n -t -P -O --out") + " -sf")
    only_tests = options.has("-T") and len(options.operands) == 1
    if not (only_tests or options.has("-sf --show-files")):
        yield Writes(*options.outputs("-O --out") or files(options.operands[:1]))
    if options.has("-m --move"):
        yield Removes(*options.operands[1:])


def _compressor(call: Call) -> Effects:
    """replaces its operands, unless it prints, lists or tests"""
    options = Options(call.args, valued("-S -o -T --suffix --output --threads"), abbreviates=True)
    if options.has("-o --output"):
        yield Writes(*options.outputs("-o --output"))
        yield Removes(*options.operands * options.has("--rm"))
    elif not options.has("-c -l -t --stdout --to-stdout --list --test"):
        yield Writes(*files(options.operands), verb="replaces")


def _seven_zip(call: Call) -> Effects:
    """writes its archive, or the folder that it extracts into"""
    verb, *operands = [arg for arg in call.args if not arg.startswith("-")] or [""]
    if verb in ("x", "e") and "-so" not in call.args:
        folders = [arg[2:] for arg in call.args if arg.startswith("-o")] or operands[1:][-1:] * (
            call.name == "unrar"
        )
        yield Writes(*folders or ["."], verb="extracts into")
    elif verb in ("a", "u", "d", "rn"):
        yield Writes(*operands[:1])
        yield Removes(*operands[1:] * ("-sdel" in call.args))


def _ar(call: Call) -> Effects:
    """writes its archive, or extracts where it runs"""
    mode, *operands = call.args or [""]
    if mode.startswith("--"):
        return [Writes(".")] if mode == "--extract" else [Opaque()]
    if "x" in mode:
        return [Writes(".", verb="extracts into")]
    return [Writes(*operands[:1])] if set(mode) & set("crqdmu") and "t" not in mode else []


def _cpio(call: Call) -> Effects:
    """writes where it extracts or copies to"""
    options = Options(call.args, valued("-D -F -O -I -H --directory --file --format"))
    if options.has("-i --extract") and not options.has("-t --list --to-stdout"):
        yield Writes(options.value("-D --directory", "."), verb="extracts into")
    elif options.has("-o -p --create --pass-through"):
        yield Writes(*options.values("-F -O --file"), *options.operands)


def _downloaded_name(urls: list[str]) -> str:
    name = "".join(urls[-1:]).partition("?")[0].rpartition("/")[2]
    return name if name and UNSHOWN not in name and name != ".." else NAME


def _curl(call: Call) -> Effects:
    """writes the files after `-o`, `-O`, `-D` and `-c`; a request that sends data is opaque"""
    options = Options(call.args, _CURL)
    saved = options.outputs("-o --output")
    if options.has("-O --remote-name --remote-name-all"):
        saved.append(_downloaded_name(options.operands))
    yield from within(options.value("--output-dir", "."), [Writes(*saved)])
    yield Writes(*options.outputs(_CURL_LOGS))
    if options.has("-T --upload-file"):
        yield Writes(*(url[7:] for url in options.operands if url.startswith("file://")))
    yield Opaque("makes a request, and a local server may act on it")


def _wget(call: Call) -> Effects:
    """writes what it downloads, unless to standard output or with `--spider`"""
    outputs = "-O -o -a --output-document --output-file --append-output --save-cookies"
    known = "-P -t -T -U -e -i -w --directory-prefix --tries --timeout --user-agent --header"
    options = Options(call.args, valued(f"{outputs} {known}"), abbreviates=True)
    yield Writes(*options.outputs(outputs))
    if not options.has("-O --output-document --spider --help --version -V -h"):
        folder = options.value("-P --directory-prefix", ".")
        yield Writes(f"{folder}/{_downloaded_name(options.operands)}")
    yield Opaque("makes a request, and a local server may act on it")


def patched_files(patch: str | None, strip: str) -> list[str]:
    """The files that a patch names, if the command shows it."""
    count = int(strip) if strip.isdecimal() and len(strip) < 3 else 0
    headers = [line for line in (patch or "").split("\n") if line.startswith(("+++ ", "--- a/"))]
    names = {header[4:].partition("\t")[0].rstrip(): None for header in headers[:400]}
    return [name.split("/", count)[-1] for name in names if name != "/dev/null"]


def _patch(call: Call) -> Effects:
    """writes the files that it patches, unless `--dry-run`"""
    known = "-p -i -o -d -r -F -B -z -D --strip --input --output --directory --reject-file --fuzz"
    options = Options(call.args, valued(known), abbreviates=True)
    if options.has("--dry-run -C --check --help --version -v"):
        return []
    if options.has("-o --output"):
        paths = options.outputs("-o --output")
    else:
        patch = call._text_of(options.value("-i --input", "-"))
        paths = options.operands[:1] or patched_files(patch, options.value("-p --strip")) or ["."]
    return within(options.value("-d --directory", "."), [Writes(*paths, verb="edits")])


RULES: dict[str, Rule] = {
    **dict.fromkeys(("gzip", "gunzip", "pigz", "bzip2", "bunzip2", "xz", "unxz"), _compressor),
    **dict.fromkeys(("lzma", "zstd", "unzstd", "lz4", "brotli"), _compressor),
    **dict.fromkeys(("compress", "uncompress"), _compressor),
    **dict.fromkeys(("7z", "7za", "7zz", "unrar"), _seven_zip),
    **dict.fromkeys(("tar", "bsdtar"), _tar),
    **dict.fromkeys(("ar", "jar"), _ar),
    "cpio": _cpio,
    "curl": _curl,
    "patch": _patch,
    "unzip": _unzip,
    "wget": _wget,
    "zip": _zip,
}
