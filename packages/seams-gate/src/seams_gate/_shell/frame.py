"""How a command is placed in its line."""

from __future__ import annotations


class Frame:
    """Never changed in place: each method returns a changed copy."""

    __slots__ = ("background", "decides", "environment", "part", "stdin", "tested", "wrappers")

    def __init__(self) -> None:
        self.decides = True  # the line's status being 0 proves this command's was
        self.background = False
        self.tested = False  # its failure is looked at, so `set -e` does not act on it
        self.stdin: str | None = None
        self.wrappers: tuple[str, ...] = ()
        self.environment: dict[str, str] = {}
        self.part = ""

    def _but(self, name: str, value: object) -> Frame:
        if getattr(self, name) == value:
            return self
        frame = Frame()
        frame.decides, frame.background, frame.tested = self.decides, self.background, self.tested
        frame.stdin, frame.wrappers, frame.part = self.stdin, self.wrappers, self.part
        frame.environment = self.environment
        setattr(frame, name, value)
        return frame

    def undeciding(self) -> Frame:
        return self._but("decides", False)

    def testing(self) -> Frame:
        return self._but("tested", True)

    def untested(self) -> Frame:
        return self._but("tested", False)

    def detached(self) -> Frame:
        return self.undeciding()._but("background", True)

    def aside(self) -> Frame:
        return self.undeciding().fed(None)

    def fed(self, stdin: str | None) -> Frame:
        return self._but("stdin", stdin)

    def showing(self, part: str) -> Frame:
        return self._but("part", part)

    def under(self, wrapper: str) -> Frame:
        return self._but("wrappers", (*self.wrappers, wrapper))

    def setting(self, environment: dict[str, str]) -> Frame:
        return self._but("environment", {**self.environment, **environment})
