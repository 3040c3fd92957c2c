import random

import pytest
from coloraide import Color

from seams_brand import design, read_brand

DRAWN = [f"#{number:06x}" for number in random.Random(7).sample(range(1 << 24), 12)]
HARD = [
    "#000000",
    "#ffffff",
    "#777777",
    "#ffff00",
    "#0000ff",
    "#faf7f2",
    "#3a73a2",
    "oklch(0.7 0.4 150)",
]


def system_of(tmp_path, colour, more=""):
    path = tmp_path / "brand.toml"
    path.write_text(f'name = "Shop"\n[colors]\nprimary = "{colour}"\n{more}')
    return design(read_brand(path))


def ratio(one, other):
    """From the formula in WCAG 2.2, without the library that the product uses."""

    def luminance(colour):
        parts = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    dark, light = sorted([luminance(one), luminance(other)])
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("colour", HARD + DRAWN)
def test_any_colour_gives_an_ordered_scale_and_roles_that_pass(tmp_path, colour):
    system = system_of(tmp_path, colour)
    steps = list(system.scales["primary"].values())
    lightness = [Color(step).get("oklch.l") for step in steps]
    assert system.brand.colours["primary"] in steps
    assert lightness == sorted(set(lightness), reverse=True)
    assert not system.failures
    for roles in (theme.roles for theme in system.themes.values()):
        for under in ("background", "surface", "primary-subtle"):
            for text in ("foreground", "muted", "primary-text"):
                assert ratio(roles[text], roles[under]) >= 4.5
        for under in ("background", "surface"):
            for control in ("primary", "primary-hover", "danger", "control", "focus"):
                assert ratio(roles[control], roles[under]) >= 3
        for fill in ("primary", "primary-hover"):
            assert ratio(roles["on-primary"], roles[fill]) >= 4.5
        for fill in ("primary", "success", "warning", "danger"):
            assert ratio(roles[fill], roles[f"{fill}-hover"]) > 1.05


def test_a_colour_that_passes_is_used_as_it_is(tmp_path):
    system = system_of(tmp_path, "#3b82f6")
    assert [theme.roles["primary"] for theme in system.themes.values()] == ["#3b82f6"] * 2
    assert not system.moved


def test_one_that_falls_short_keeps_its_hue_and_moves_no_further_than_it_must(tmp_path):
    system = system_of(tmp_path, "#ffd400")
    roles = system.themes["light"].roles
    assert [(each.colour, each.nearest) for each in system.moved] == [("#ffd400", roles["primary"])]
    assert 3 <= ratio(roles["primary"], roles["background"]) < 3.06
    assert abs(Color(roles["primary"]).get("oklch.h") - Color("#ffd400").get("oklch.h")) < 2


def test_a_pinned_role_never_moves_and_its_nearest_colour_passes(tmp_path):
    (failure,) = system_of(tmp_path, "#2f6fed", '[light]\nmuted = "#999"').failures
    assert (failure.colour, failure.pair.role) == ("#999999", "muted")
    assert not system_of(tmp_path, "#2f6fed", f'[light]\nmuted = "{failure.nearest}"').failures


def test_a_ratio_just_under_the_mark_is_not_rounded_up(tmp_path):
    assert 4.495 < ratio("#007eb7", "#ffffff") < 4.5
    pinned = '[light]\nprimary = "#007eb7"\non-primary = "#fff"'
    assert [each.pair.ratio for each in system_of(tmp_path, "#007eb7", pinned).failures] == [4.49]


def test_sizes_follow_the_ratio_and_the_unit(tmp_path):
    system = system_of(tmp_path, "teal", "[type]\nsize = 18\nratio = 1.5\n[spacing]\nunit = 8")
    assert [system.text[name].rem for name in ("xs", "base", "xl")] == [0.75, 1.125, 1.6875]
    assert system.space[3] == 1.5
