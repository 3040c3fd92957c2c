"""What a host keeps in the user's home folder. Each answer loads only what it needs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_install.upstream import Upstream


class Home:
    def __init__(self, host: str) -> None:
        self._host = host

    def config_folder(self) -> str:
        from seams_install.places import PLACES

        return PLACES[self._host].config_folder()

    def profile_folder(self) -> str:
        """One learner's profile serves every host."""
        return Home("claude").config_folder()

    def find_upstream(self, launch_folder: str) -> Upstream:
        from seams_install.upstream import Upstream

        return Upstream.in_host(self._host, launch_folder)
