"""How much process applies: which skills are routes, what is trivial, which reviews are due."""

from __future__ import annotations

from seams_gate._documentation import is_documentation
from seams_gate._sensitive import sensitive_area

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

__all__ = [
    "BUILDER",
    "READ_ONLY_AGENTS",
    "REVIEWER",
    "SECOND",
    "SECURITY",
    "USUAL_AXES",
    "Policy",
    "Route",
    "TeamSettings",
    "building_route",
    "is_ours",
    "is_short",
    "is_upstream",
    "is_user_only",
    "is_verification",
    "seams_routes",
]

REVIEWER = "seams:reviewer"
READ_ONLY_AGENTS = ("seams:scout", REVIEWER)
BUILDER = "seams:builder"
USUAL_AXES = ("standards", "spec", "correctness")
SECURITY = "security"
SECOND = "second"

_OURS = "seams:"
_UPSTREAM = "mattpocock-skills:"

# Not listed: routing, mentor and pr-review, which declare nothing, and same-work, which declares
# again the routes that have just lapsed.
_OUR_ROUTES = frozenset(
    """
    trivial fix change grill to-spec to-tickets implement release incident foundations
    verification-before-completion using-git-worktrees finishing-a-development-branch
    receiving-code-review
    """.split()
)
_OUR_USER_ONLY_ROUTES = ("seams:pitch", "seams:research", "seams:brand")
_UPSTREAM_ROUTES = frozenset(
    """
    tdd diagnosing-bugs diagnose prototype resolving-merge-conflicts migrate-to-shoehorn
    grilling domain-modeling code-review research setup-pre-commit git-guardrails-claude-code
    """.split()
)
_UPSTREAM_USER_ONLY_ROUTES = frozenset(
    """
    implement implement-spec grill-me batch-grill-me grill-with-docs domain-model
    to-spec to-prd write-a-prd to-tickets to-issues to-plan prd-to-issues to-questionnaire
    triage github-triage wayfinder wayfinding decision-mapping improve-codebase-architecture
    setup-matt-pocock-skills setup-ts-deep-modules wizard
    """.split()
)
_BUILDING = ("implement", "implement-spec", "change", "fix", "diagnosing-bugs", "diagnose", "tdd")
_SHORT = (*_BUILDING[2:], "trivial", "verification-before-completion")


class Route:
    """A skill that declares a request, and a few words on when it fits."""

    __slots__ = ("name", "when")

    def __init__(self, name: str, when: str = "") -> None:
        self.name = name
        self.when = when

    def __repr__(self) -> str:
        return f"Route({self.name!r}, {self.when!r})"


def seams_routes() -> list[Route]:
    """The routes that a refusal offers."""
    return [
        Route("seams:fix", "something is broken, failing or slow"),
        Route("seams:change", "a small change of behaviour that the user has specified"),
        Route("seams:grill", "a design that is still open, or anything sensitive"),
        Route("seams:implement", "building an agreed design or a ticket"),
        Route("seams:trivial", "a change with no effect, or housekeeping that the user asked for"),
    ]


def building_route(declared: Sequence[str]) -> str:
    """Of some declared routes, the last that builds; if none does, the last one."""
    builds = [skill for skill in declared if _bare(skill) in _BUILDING]
    others = [skill for skill in declared if not is_verification(skill)]
    # Tests are written within a build, so tdd names the work only when nothing else does.
    return ([s for s in builds if _bare(s) != "tdd"] or builds or others or declared)[-1]


def is_short(declared: Iterable[str]) -> bool:
    """Whether these routes are meant for a small change, with no design and no review."""
    return all(_bare(skill) in _SHORT for skill in declared)


def _bare(skill: str) -> str:
    return skill.removeprefix(_OURS).removeprefix(_UPSTREAM)


def is_ours(skill: str, name: str) -> bool:
    """Whether a reported skill name is one of Seams', bare or in full."""
    return skill in (name, _OURS + name)


def is_upstream(skill: str, name: str) -> bool:
    return skill in (name, _UPSTREAM + name)


def is_user_only(skill: str) -> bool:
    """Whether a typed name is a route that the model cannot invoke."""
    is_theirs = skill.removeprefix(_UPSTREAM) in _UPSTREAM_USER_ONLY_ROUTES
    return is_theirs or skill in _OUR_USER_ONLY_ROUTES


def is_verification(skill: str) -> bool:
    return is_ours(skill, "verification-before-completion")


class Policy:
    """The one answer to "how much process applies", for the gate, the hooks and the stages.

    strict: whether each request needs its own declaration, and every change its reviews.
    routes: skills that declare, beside Seams' own and Matt Pocock's.
    max_lines, max_files: how much a trivial request may change.
    team_reviews: the reviews that a team requires, or None when it does not say.
    second_passes: how often a second model must review.
    """

    small_lines = 100  # outside tests; a change of this size or less needs no review

    def __init__(
        self,
        *,
        strict: bool = False,
        routes: Sequence[str] = (),
        max_lines: int = 30,
        max_files: int = 3,
        team_reviews: Sequence[str] | None = None,
        second_passes: int = 0,
    ) -> None:
        self.strict = strict
        self.routes, self.max_lines, self.max_files = routes, max_lines, max_files
        self.team_reviews, self.second_passes = team_reviews, second_passes

    def is_route(self, skill: str) -> bool:
        if skill in self.routes or skill.removeprefix(_OURS) in _OUR_ROUTES:
            return True
        return skill.removeprefix(_UPSTREAM) in _UPSTREAM_ROUTES or is_user_only(skill)

    def is_limited(self, declared: Iterable[str]) -> bool:
        """Whether trivial's limits hold. Verification builds nothing, so it does not lift them."""
        return all(is_ours(skill, "trivial") or is_verification(skill) for skill in declared)

    def is_within_limits(self, changed_lines: Mapping[str, int]) -> bool:
        lines, files = sum(changed_lines.values()), len(changed_lines)
        return lines <= self.max_lines and files <= self.max_files

    def outlasts_request(self, skill: str) -> bool:
        """Whether a declaration holds until its work is finished."""
        return not self.strict and not self.is_limited([skill])

    def required_reviews(self, is_sensitive: bool, lines: int) -> list[str]:
        """The axes that a change of so many lines outside tests must be reviewed on."""
        is_light = lines <= self.small_lines and not is_sensitive and not self.strict
        usual = () if is_light else USUAL_AXES
        required = list(usual if self.team_reviews is None else self.team_reviews)
        required += [SECURITY] if is_sensitive else []
        return list(dict.fromkeys([*required, SECOND] if self.second_passes else required))

    def reviewers_for(self, axes: Sequence[str]) -> list[list[str]]:
        """The axes that each reviewer takes."""
        together = [] if self.strict else [axis for axis in axes if axis in USUAL_AXES]
        alone = [[axis] for axis in axes if axis not in together]
        return [together, *alone] if together else alone

    def may_waive(self, axis: str, is_sensitive: bool) -> bool:
        return not is_sensitive and axis not in (self.team_reviews or ())


class TeamSettings:
    """What the gate reads of a team's settings. These are the values when a team has none."""

    policy = Policy()
    ask_commands: Sequence[str] = ()
    ask_exempt: Sequence[str] = ()

    def sensitive_area(self, relative: str) -> str | None:
        return sensitive_area(relative)

    def is_documentation(self, relative: str) -> bool:
        return is_documentation(relative)
