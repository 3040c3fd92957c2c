"""What `seams brand` writes, through the bundle, a real browser and both Tailwinds."""

import os
import subprocess

import pytest

from seams_testing.browser import chromium
from seams_testing.command_line import FENCED, serving
from seams_testing.programs import ROOT, program, unavailable

pytestmark = pytest.mark.xdist_group("brand")

NAME = "<script>document.title = 'ran'</script> & --> Co"
BRAND = f"""
name = "{NAME}"
words = ["<img src=https://example.invalid/a.png>"]
[colors]
primary = "#2f6fed"
accent = "#ffd400"
[type]
heading = ['A"; }} </style><h1>x', "serif"]
size = 18
[spacing]
unit = 5
"""
CLASSES = "bg-primary text-on-primary hover:bg-primary-hover p-5 text-base rounded-md font-heading"
TAILWINDS = {
    3: ("tailwind3/lib/cli.js", "@tailwind base; @tailwind utilities;"),
    4: (
        "@tailwindcss/cli/dist/index.mjs",
        '@import "tailwindcss" source(none); @import "BRAND/tailwind-theme.css";'
        '@source "./page.html";',
    ),
}


@pytest.fixture(scope="module")
def seams(bundle, tmp_path_factory):
    with serving(bundle, tmp_path_factory.mktemp("home")) as command:
        yield command


@pytest.fixture(scope="module")
def brand(seams, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop") / "brand"
    folder.mkdir()
    (folder / "brand.toml").write_text(BRAND)
    done = seams("brand", cwd=folder.parent)
    assert done.returncode == 0, done
    return folder


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("browser")) as tab:
        yield tab


def style(browser, selector, name):
    return browser.evaluate(f"getComputedStyle(document.querySelector('{selector}')).{name}")


def painted(browser, selector):
    """The red, green, blue and alpha of a background, in whatever form it was written."""
    return browser.evaluate(f"""{{
      const pen = new OffscreenCanvas(1, 1).getContext("2d");
      pen.fillStyle = "{style(browser, selector, "backgroundColor")}";
      pen.fillRect(0, 0, 1, 1);
      [...pen.getImageData(0, 0, 1, 1).data];
    }}""")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 360)])
def test_the_preview_is_readable_and_keeps_the_brands_text_as_text(browser, brand, scheme, width):
    browser.open(brand / "preview.html", scheme=scheme, width=width)
    browser.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    assert browser.texts("h1") == [NAME]
    assert (browser.requests, browser.errors, browser.hard_to_read()) == ([], [], [])
    assert not browser.scrolls_sideways()
    light, dark = (painted(browser, f"[data-theme={mode}]") for mode in ("light", "dark"))
    assert light[0] > 240 > 40 > dark[0]
    assert painted(browser, "body") == {"light": light, "dark": dark}[scheme]


@pytest.mark.parametrize("version", TAILWINDS)
def test_tailwind_builds_the_brands_classes(browser, brand, tmp_path, version):
    modules = ROOT / ".cache/tailwind/node_modules"
    cli, source = TAILWINDS[version]
    if not modules.exists():
        unavailable("Tailwind (scripts/test installs it with npm)")
    (tmp_path / "node_modules").symlink_to(modules)
    (tmp_path / "in.css").write_text(source.replace("BRAND", str(brand)))
    (tmp_path / "tailwind.config.js").write_text(
        f"module.exports = {{content: ['page.html'], "
        f"presets: [require('{brand}/tailwind-preset.cjs')]}}"
    )
    (tmp_path / "page.html").write_text(
        f'<!doctype html><link rel="stylesheet" href="out.css"><p class="{CLASSES}">Buy</p>'
        '<i class="bg-primary/50"></i><u class="bg-background"></u>'
        '<b data-theme="dark" class="bg-background"></b><s class="bg-red-500"></s>'
    )
    argv = [program("node"), modules / cli, "-i", "in.css", "-o", "out.css"]
    subprocess.run(argv, cwd=tmp_path, env={"PATH": os.defpath, "HOME": str(tmp_path)}, check=True)
    browser.open(tmp_path / "page.html")
    assert painted(browser, "p") == [0x2F, 0x6F, 0xED, 255]
    assert painted(browser, "i")[3] == 128
    assert painted(browser, "b")[0] < 40 < 240 < painted(browser, "u")[0]
    assert painted(browser, "s")[3] == 255
    sizes = [style(browser, "p", name) for name in ("padding", "fontSize", "borderRadius")]
    assert sizes == ["25px", "18px", "6px"]
    assert style(browser, "p", "fontFamily") == r'"A\"; } </style><h1>x", serif'


@pytest.mark.parametrize("page", ["docs/brand.md", "plugin/skills/brand/SKILL.md"])
def test_the_sample_brand_files_work(seams, tmp_path, page):
    (sample,) = [body for kind, body in FENCED.findall((ROOT / page).read_text()) if kind == "toml"]
    (tmp_path / "sample.toml").write_text(sample)
    assert seams("brand", "sample.toml", cwd=tmp_path).returncode == 0
    assert seams("brand", "sample.toml", "--check", cwd=tmp_path).returncode == 0
