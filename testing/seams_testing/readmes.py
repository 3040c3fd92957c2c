"""Runs a package's README example as its user would, away from the checkout."""

import re
import subprocess
import sys

from seams_testing.programs import ROOT


def run_example(package, folder):
    readme = (ROOT / "packages" / package / "README.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    return subprocess.check_output([sys.executable, "-c", example], cwd=folder, text=True)
