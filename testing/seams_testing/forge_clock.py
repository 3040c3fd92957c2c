"""A clock that sleeps in no time. It lives in a file, so that several processes can share it."""

import os
import time
from pathlib import Path


class Clock:
    def __init__(self, path):
        self.path = Path(path)

    @property
    def sleeps(self):
        return [float(line) for line in self.path.read_text().split()]

    def start(self):
        """Until now, it told the real time."""
        self.path.touch()
        Path(f"{self.path}.start").write_text(str(int(time.time())))

    def now(self):
        if not os.path.exists(self.path):
            return time.time()
        return int(Path(f"{self.path}.start").read_text()) + sum(self.sleeps)

    def sleep(self, seconds):
        with self.path.open("a") as stream:
            stream.write(f"{seconds}\n")
