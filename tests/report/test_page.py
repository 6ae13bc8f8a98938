"""What every report's page can do, in Chromium."""

import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe

import probekit
from probekit.report.cells import shown_rows
from samples import KITCHEN, MONEY, RIVER, bank_inventory, bank_usages
from support import Bag, Oracle

WORDS = ["bank", "kettle", "lamp", "Éclair", "zoo", "apple"]
USAGES = pd.DataFrame(
    row | {"source": f"book {seed}", "year": 1900 + seed}
    for at, word in enumerate(WORDS)
    for seed, topic in enumerate([RIVER, [MONEY, RIVER, KITCHEN][at % 3]])
    for row in bank_usages(topic, 12, seed, word)
)


@pytest.fixture
def ranking(page):
    run = probekit.rank(USAGES, encoder=Bag(), out="out")
    page.goto(run.report.as_uri())
    return run


def column(page, position):
    return page.locator("table").first.locator(f"tbody tr:visible td:nth-child({position})").all_inner_texts()


def test_figures_and_tables_come_from_the_page_itself(page, ranking, tmp_path):
    def taken(name):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download {name}", exact=True).click()
        return download.value.path().read_bytes()

    for name, file in (
        ("polysemy as SVG", "figures/polysemy.svg"),
        ("ranking as CSV", "tables/ranking.csv"),
        ("ranking as LaTeX", "tables/ranking.tex"),
    ):
        assert taken(name) == (tmp_path / "out" / file).read_bytes()
    assert ElementTree.fromstring(taken("polysemy as SVG")).tag.endswith("svg")
    assert taken("table-1 as CSV").startswith(b"word,usages,") and rb"95\% low" in taken("table-1 as LaTeX")


def test_a_table_is_sorted_searched_and_linked(page, ranking):
    head = page.locator("table").first.get_by_role("button")
    head.get_by_text("Word").click()
    assert column(page, 1) == ["apple", "bank", "Éclair", "kettle", "lamp", "zoo"]
    for descends in (True, False):
        head.get_by_text("Polysemy").press("Enter")
        assert list(map(float, column(page, 3))) == sorted(map(float, column(page, 3)), reverse=descends)
    page.get_by_label("Find a word").fill("nothing")
    assert not column(page, 1) and "No match" in page.get_by_role("search").inner_text()
    page.get_by_label("Find a word").fill(" éCL")
    assert column(page, 1) == ["Éclair"]
    page.locator("table").first.get_by_role("link").click()
    sentence = page.locator(".word li:visible").first
    assert sentence.locator("mark").inner_text() == "Éclair"
    assert re.fullmatch(r"book (\d) · year: 190\1", sentence.locator("small").inner_text())


def test_a_dot_is_pinned_by_mouse_keyboard_and_touch(page, ranking):
    touch = page.context.browser.new_page(has_touch=True, viewport={"width": 390, "height": 800})
    touch.goto(page.url)
    for own in (page, touch):
        own.locator(".word > summary").first.click()
    page.locator("circle").first.click(force=True)
    first = page.locator(".pinned").inner_text()
    page.locator("circle").last.hover(force=True)
    assert page.locator(".pinned").inner_text() == first and "book" in first
    page.locator(".scatter svg").press("ArrowLeft")
    page.locator(".scatter svg").press("Enter")
    assert page.locator(".pinned").inner_text() not in (first, "")
    touch.locator("circle").first.tap(force=True)
    assert touch.locator(".pinned").inner_text() == first
    assert page.locator(".legend span").all_inner_texts() == page.locator(".word[open] h3").all_inner_texts()


def test_terms_are_defined_once_and_empty_tables_explained(page):
    page.goto(
        probekit.run(
            "clusterability.toml", encoders=Oracle(), set={"experiment.max_words": 4}, out="out"
        ).report.as_uri()
    )
    defined = page.locator("dt").all_inner_texts()
    assert {"Layer", "Silhouette", "ARI"} <= set(defined) and len(set(defined)) == len(defined)
    page.locator("#findings").get_by_role("link", name="ARI").click()
    assert "adjusted Rand index" in page.locator(":focus").inner_text()
    assert (
        "correlations is empty. It needs a corpus in which people rated"
        in page.locator("#saved").inner_text()
    )


def test_counts_are_whole_numbers():
    frame = pd.DataFrame({"reference": [19, None], "senses": [1, None], "share": [1.0, 0.0], "q": [1e-9, 1]})
    assert shown_rows(frame) == [["19", "1", "1.000", "<0.001"], ["", "", "0.000", "1.000"]]


RUNS = {
    "rank": lambda: probekit.rank(USAGES, encoder=Bag()),
    "tag": lambda: probekit.tag(USAGES, pd.DataFrame(bank_inventory()), encoder=Bag()),
    "change": lambda: probekit.change(USAGES, "bank", by="year", encoder=Bag()),
    "layers": lambda: probekit.run("clusterability.toml", encoders=Oracle(), set={"experiment.max_words": 3}),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_report_on_a_telephone_in_the_dark_and_on_paper(page, name):
    page.goto(RUNS[name]().save("out").report.as_uri())
    page.locator(".word").first.evaluate("word => word.open = true")
    page.locator(".word li").first.wait_for()
    for theme, width in (("light", 1100), ("dark", 390)):
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size({"width": width, "height": 800})
        faults = Axe().run(page).response["violations"]
        assert not [
            (f["id"], f["nodes"][0]["html"]) for f in faults if f["impact"] in ("serious", "critical")
        ]
    assert (
        max(map(int, re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))))
        < 50
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    pixels = page.locator(".drawing:visible text").evaluate_all(
        "texts => texts.map(t => parseFloat(getComputedStyle(t).fontSize) * Math.hypot(t.getScreenCTM().a, "
        "t.getScreenCTM().b))"
    )
    assert pixels and min(pixels) >= 10
    page.set_viewport_size({"width": 680, "height": 800})
    page.emulate_media(media="print")
    listed = page.locator(".cluster:not([data-pending]) li")
    assert listed.evaluate_all("all => all.length && all.every(li => li.checkVisibility())")
    assert page.locator(".scroll").evaluate_all("all => all.every(t => t.scrollWidth <= t.clientWidth + 1)")


def test_a_run_shows_itself_in_a_notebook(page, tmp_path):
    (tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{RUNS['rank']()._repr_html_()}", "utf-8")
    page.goto((tmp_path / "notebook.html").as_uri())
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="zoo").first.click()
    assert frame.locator(".word[open] mark").first.inner_text() == "zoo" and page.locator("h1").count() == 0
