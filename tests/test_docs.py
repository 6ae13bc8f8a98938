import re
import tomllib

import pytest

from probekit.engine.recipe import load_recipe
from probekit.engine.registry import Registry
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_tutorial_s_encoder_is_the_example_package():
    example = (ROOT / "plugins" / "example" / "probekit_example.py").read_text(encoding="utf-8")
    assert example in (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")


def test_the_documented_recipe_is_valid():
    text = re.search(
        r"```toml\n(.*?)```", (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8"), re.DOTALL
    )[1]
    assert load_recipe(tomllib.loads(text), Registry()).experiment.name == "clusterability"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings
            ]
