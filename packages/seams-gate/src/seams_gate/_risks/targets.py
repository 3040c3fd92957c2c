"""What a command's words show of the database that it works on."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

_LIVE = frozenset("prod production prd staging".split())
_FOR_TESTS = frozenset("test tests testing testdb e2e pytest".split())
_HOST_OPTIONS = ("-h", "--host", "--hostname", "--server", "-S")
# The values of these name a person, a change or a table, and not where it is.
_SAY_NOTHING = "-U -u --user --username --password -m --message --name --table -t --seeder --class"
_PLACE_VARIABLES = r"ENV|URL|URI|DSN|HOST|DATABASE|(?:^|_)DB|SETTINGS|STAGE|PROFILE|PROJECT|SERVICE"
_OWN_MACHINE = (
    r"(?:.*\.)?(?:localhost|local|test|invalid)|127\..*|0\.0\.0\.0|host\.docker\.internal"
)


def names_remote_host(address: str) -> bool:
    """Whether a URL's host is plainly another machine. A name with no dot may be a container."""
    found = re.search(r"//(?:[^/@]*@)?([\w.-]+)", address[:500])
    if not found or address.startswith(("file:", "sqlite")):
        return False
    return "." in found[1].strip(".") and not re.fullmatch(_OWN_MACHINE, found[1])


class Target:
    """Read from a call's arguments, less any statements, and from its environment."""

    def __init__(self, args: Sequence[str], environment: Mapping[str, str]) -> None:
        places = [v for name, v in environment.items() if re.search(_PLACE_VARIABLES, name)]
        hosts = [value for name, value in environment.items() if name.endswith("HOST")]
        for previous, word in zip(["", *args], args):
            name, _, value = word.partition("=")
            if previous in _HOST_OPTIONS or name in _HOST_OPTIONS:
                hosts.append(value or word)
            if " " not in word and {previous, name}.isdisjoint(_SAY_NOTHING.split()):
                places.append(word)
        # A login such as `test:test@` says nothing of the database.
        text = " ".join(re.sub(r"//[^/@]*@", "//", place[:500]) for place in places)
        words = set(re.findall("[a-z0-9]+", text.lower()))
        addresses = [*places, *(f"//{host}" for host in hosts)]
        self.is_live = bool(words & _LIVE) or not {"--remote", "--linked"}.isdisjoint(args)
        self.is_remote = self.is_live or any(map(names_remote_host, addresses))
        self.is_for_tests = bool(words & _FOR_TESTS) and not self.is_live
