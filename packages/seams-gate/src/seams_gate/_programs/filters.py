"""Readers and converters that write or run something only when an option or operand says so."""

from __future__ import annotations

from seams_gate._programs.options import Options
from seams_gate._programs.rows import valued, writer
from seams_gate._programs.rule import Opaque, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_gate._programs.rule import Call, Effects, Rule

_SECOND = slice(1, 2)


def _xxd(call: Call) -> Effects:
    """writes its second operand"""
    known = valued("-c -g -l -s -o -n -cols -len -seek -groupsize -name") + " -ps -plain -include"
    operands = Options(call.args, known).operands
    return [Writes(*(operand for operand in operands[1:2] if operand != "-"))]


def _converter(call: Call) -> Effects:
    """writes its last operand"""
    last = "".join(call.args[1:][-1:])
    is_input = call.args[-2:-1] == ["-i"] or call.args[:1] == ["identify"]
    if "." in last and not last.startswith("-") and not is_input:
        yield Writes(last)
    yield Opaque()


def _pdftotext(call: Call) -> Effects:
    """writes its second operand, or beside its first"""
    operands = Options(call.args, valued("-f -l -r -enc"), clusters=False).operands
    beside = [operand.removesuffix(".pdf") + ".txt" for operand in operands[:1]]
    return [Writes(*(path for path in operands[1:2] or beside if path != "-"))]


def _ssh_keygen(call: Call) -> Effects:
    """writes the file after `-f`, unless it only shows a key"""
    options = Options(call.args, valued("-f -t -b -C -N -F -E"))
    return [] if options.has("-l -y -F -e -L") else [Writes(*options.values("-f")), Opaque()]


RULES: dict[str, Rule] = {
    **dict.fromkeys(("base64", "base32"), writer("-o --output", "-w -b --wrap")),
    **dict.fromkeys(("bat", "batcat"), writer(runs="--pager")),
    **dict.fromkeys(("convert", "magick", "ffmpeg"), _converter),
    **dict.fromkeys(("less", "more"), writer("-o -O --log-file")),
    "ag": writer(runs="--pager"),
    "cloc": writer("--out --report-file"),
    "dot": writer("-o", "-T"),
    "file": writer(known="-m -f -e -F", runs="-C --compile"),
    "gpg": writer("-o --output", "-r -u", runs_code=True),
    "iconv": writer("-o --output", "-f -t --from-code --to-code"),
    "man": writer(runs="-P --pager -H --html"),
    "mysqldump": writer("-r --result-file", "-u -h -P", runs_code=True, gnu=False),
    "openssl": writer("-out -keyout", runs_code=True, gnu=False),
    "pandoc": writer(
        "-o --output", "-f -t -V -M", runs="-F -L --filter --lua-filter --extract-media"
    ),
    "pdftotext": _pdftotext,
    "pg_dump": writer("-f --file", "-d -h -p -U -F -t -n", runs_code=True),
    "psql": writer("-o --output -L --log-file", "-c -d -f -h -p -U -v -F -P", runs_code=True),
    "rg": writer(
        known="-e -g -t -T -f -m -A -B -C -r --regexp --glob",
        runs="--pre --hostname-bin",
        gnu=False,
    ),
    "sdiff": writer("-o --output", "-w -I"),
    "shuf": writer("-o --output", "-n -i"),
    "sort": writer("-o --output", "-k -t -S -T --key --field-separator", runs="--compress-program"),
    "ssh-keygen": _ssh_keygen,
    "tree": writer("-o", "-L -I -P -H -T", runs="-R"),
    "uniq": writer(known="-f -s -w --skip-fields --skip-chars --check-chars", operands=_SECOND),
    "xmllint": writer("-o --output", "--xpath", runs="--shell", gnu=False),
    "xsltproc": writer("-o --output", runs_code=True, gnu=False),
    "xxd": _xxd,
}
