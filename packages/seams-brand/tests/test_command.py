import json

import pytest

LEAST = 'name = "Shop"\n[colors]\nprimary = "#2f6fed"\n'
OTHER = LEAST.replace("#2f6fed", "#c2410c")


def generated(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".toml"}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[colors]\nprimary = "red"', "name is missing"),
        ('name = "Shop"', "colors.primary is missing"),
        (LEAST + 'accent = "#12345"', "colors.accent is '#12345'"),
        (LEAST + 'accent = "#12345680"', "colors.accent is see-through"),
        (LEAST + "accent = 0x123456", "colors.accent must be text"),
        (LEAST + '"a}b" = "red"', "colors.'a}b'"),
        (LEAST + 'background = "red"', "under [light] or [dark]"),
        (LEAST + '[dark]\nbackgrund = "red"', "'dark.backgrund' is not a known field (did you"),
        (LEAST + '[type]\nsize = "16px"', "type.size must be a number"),
        (LEAST + "[type]\nratio = nan", "type.ratio is nan"),
        (LEAST + "[type]\nbody = [1]", "type.body must be a list"),
        ('name = "Shop"\ncolors = "red"', "colors must be a table"),
        (LEAST + "accent = #123456", "line 4"),
        (LEAST.encode("utf-16"), "not UTF-8"),
        pytest.param(LEAST + "#" * 100_000, "100,000 bytes", id="too long"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(run, tmp_path, text, named):
    done = run(text)
    assert done.exit_code == 2
    assert named in done.output
    assert not generated(tmp_path)


def test_the_same_brand_gives_the_same_bytes_however_it_is_saved(run, tmp_path):
    run(LEAST + 'sky = "#0af"\naccent = "gold"\n')
    first = generated(tmp_path)
    for name in first:
        (tmp_path / name).unlink()
    run("\ufeff" + (LEAST + 'accent = "#FFD700" # ours\nsky = "#0af"').replace("\n", "\r\n"))
    assert generated(tmp_path) == first
    assert len(first) == 5


def test_a_changed_brand_replaces_files_that_were_only_saved_again(run, tmp_path):
    run(LEAST)
    for name, data in generated(tmp_path).items():
        (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + data.rstrip().replace(b"\n", b"\r\n"))
    assert run(None, "--check").exit_code == 0
    before = generated(tmp_path)
    assert run(OTHER, "--check").exit_code == 1
    assert generated(tmp_path) == before
    assert run().exit_code == 0
    assert "#c2410c" in (tmp_path / "tokens.css").read_text()


@pytest.mark.parametrize("keeps_header", [True, False])
def test_an_edited_file_is_kept_until_forced(run, tmp_path, keeps_header):
    run(LEAST)
    css = tmp_path / "tokens.css"
    css.write_text((css.read_text() if keeps_header else "") + "a { color: red }\n")
    before = generated(tmp_path)
    done = run(OTHER)
    assert (done.exit_code, generated(tmp_path)) == (1, before)
    assert f"edited   {css}" in done.output
    assert run(None, "--force").exit_code == 0
    assert "color: red" not in css.read_text()


def test_a_failing_pair_writes_nothing_and_gives_the_nearest_colour(run, tmp_path):
    done = run(LEAST + '[dark]\nmuted = "#555"', "--json", "--force")
    (failure,) = json.loads(done.output)["failures"]
    assert (done.exit_code, failure["mode"], failure["role"]) == (1, "dark", "muted")
    assert f"The nearest colour that passes is {failure['nearest']}." in run().output
    assert not generated(tmp_path)


def test_backgrounds_that_no_text_can_suit_are_a_failure(run):
    done = run(LEAST + '[light]\nbackground = "#fff"\nsurface = "#333"')
    assert done.exit_code == 1
    assert "No colour passes on all its backgrounds" in done.output


def test_design_tokens_have_a_type_and_a_value_of_that_type(run, tmp_path):
    run(LEAST)
    tokens = json.loads((tmp_path / "brand.tokens.json").read_text())
    assert tokens["light"]["$type"] == tokens["color"]["primary"]["$type"] == "color"
    assert tokens["light"]["primary"]["$value"] == {
        "colorSpace": "srgb",
        "components": [0.18431, 0.43529, 0.92941],
        "hex": "#2f6fed",
    }
    assert tokens["space"]["4"] == {"$value": {"value": 1, "unit": "rem"}}
    assert tokens["font"]["body"] == {"$value": ["system-ui", "sans-serif"]}
