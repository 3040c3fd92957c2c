import click

from seams_gate import Context, classify
from seams_plugin.cli import seams


def subcommands(command, words=()):
    if not isinstance(command, click.Group) or command.invoke_without_command:
        yield " ".join(words)
    for name in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from subcommands(command.get_command(None, name), (*words, name))


def test_the_gate_is_told_what_each_subcommand_does(tmp_path):
    names = [*subcommands(seams), "shred", "pr shred"]
    verdicts = {name: classify(f"seams {name}", Context(tmp_path)) for name in names}
    untold = [name for name in names if "not a subcommand" in verdicts[name].reason]
    assert untold[:-2] == [], f"add {untold[:-2]} to _ROWS in seams_gate/_programs/seams.py"
    assert [verdicts[name].effect for name in untold] == ["opaque", "opaque"]
