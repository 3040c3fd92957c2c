"""`python -m seams_gate 'COMMAND'` prints the classifier's verdict."""

from seams_gate.commands import explain

if __name__ == "__main__":
    explain(prog_name="python -m seams_gate", help_option_names=["-h", "--help"])
