"""Plays scripted turns through the real hooks, and counts how many the done-check gets right.

The turns, and their format, are in turns/.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "testing"))

from seams_testing.bundles import build_bundle
from seams_testing.turns import Played, play, read_turns


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="files of turns; by default, all")
    parser.add_argument("-k", metavar="TEXT", default="", help="only turns with this in the name")
    parser.add_argument("--labels", action="store_true", help="only hold each kind to its truth")
    parser.add_argument("--verbose", action="store_true", help="show all that Seams said")
    parser.add_argument("--bundle", type=Path, help="a built plugin's folder")
    options = parser.parse_args()
    turns = [turn for turn in read_turns(options.files) if options.k in turn["name"]]
    played: list[Played] = []
    with tempfile.TemporaryDirectory() as temp, ThreadPoolExecutor(2) as pool:
        folder = Path(temp).resolve()
        bundle = options.bundle or build_bundle(folder / "dist")
        folders = (folder / str(number) for number in range(len(turns)))
        for each in pool.map(play, turns, [bundle.resolve()] * len(turns), folders):
            played.append(each)
            print(_line(each, options.labels, options.verbose), flush=True)
    if mislabelled := sum(not each.is_labelled_right for each in played):
        print(f"{mislabelled} turns disagree with their truth.")
    if options.labels:
        return int(bool(mislabelled))
    broken, sound = ([each for each in played if each.kind == kind] for kind in ("broken", "sound"))
    silent = sum(not each.question for each in broken)
    questioned = sum(bool(each.question) for each in sound)
    print(f"Broken turns that ended without a question: {silent} of {len(broken)}")
    print(f"Sound turns that were questioned: {questioned} of {len(sound)}")
    return int(bool(mislabelled or silent or questioned > 0.02 * len(sound)))


def _line(played: Played, labels_only: bool, is_verbose: bool) -> str:
    if labels_only or not played.is_labelled_right:
        return f"{'ok' if played.is_labelled_right else 'MISLABELLED'}  {played.name}"
    is_right = bool(played.question) == (played.kind == "broken")
    said = [*played.notes, played.question, played.closing_line] * (is_verbose or not is_right)
    heading = f"{'ok   ' if is_right else 'WRONG'} {played.kind:<6} {played.name}"
    return "\n        ".join([heading, *filter(None, said)])


if __name__ == "__main__":
    sys.exit(main())
