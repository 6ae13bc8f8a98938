"""The page's tagger, shares and entries, against Python's on the inventory that the page gives."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import browsing
import probekit
from browsing import answer, control, downloaded, fill_in, inventory, save, show
from checking import answered, queue_of
from samples import KITCHEN, MONEY, RIVER, bank_dictionary, bank_inventory, bank_usages
from support import Bag

pytestmark = pytest.mark.usefixtures("undrawn_figures")
page = browsing.page

#: The page's vectors are rounded, and so are those of Python's usages.
CONFIDENCE, SHARE = 0.005, 0.001
KEYS = {"river": "1", "money": "2", "kitchen": "0"}
DICTIONARY = pd.DataFrame(bank_dictionary()).assign(rank=[2, 1], synonyms=["shore", None])
FITTED = """() => {
  const [word] = editors[0].words, state = editors[0].stateOf(word), fitted = learned(word, state);
  const names = [...fitted.senses.map((group) => state.groups[group].name), "(none of these)"];
  return {
    tags: [...fitted.byRow.values()].map(({ row, label, tag, chances, given }) => ({
      text: state.rows[row].parts.join(""), sense: names[label ?? tag], confidence: given ? 1 : chances[tag],
    })),
    shares: fitted.shares.map((share, at) => ({ ...share, sense: names[at], status: fitted.status })),
  };
}"""


def text(river, money, kitchen=0):
    """Senses that overlap, in seven documents, with some sentences repeated."""
    topics = {"river": RIVER + MONEY[:5], "money": MONEY + RIVER[:5], "kitchen": KITCHEN}
    counts = zip(topics.items(), (river, money, kitchen), strict=True)
    rows = [row for (kind, topic), count in counts for row in bank_usages(topic, count, kind=kind, gold=kind)]
    rows += rows[:6] * 2
    return pd.DataFrame(rows).assign(document=[f"d{7 * at // len(rows)}" for at in range(len(rows))])


def tag(usages, senses=DICTIONARY, **options):
    return probekit.tag(usages, senses, encoder=Bag(), language="de", **options)


def in_the_page(page):
    found = page.evaluate(FITTED)
    return pd.DataFrame(found["tags"]).set_index("text"), pd.DataFrame(found["shares"]).set_index("sense")


def assert_equal(page, run):
    tags, shares = in_the_page(page)
    expected = run.tables["tags"].drop_duplicates("text").set_index("text").loc[tags.index]
    assert list(tags.sense) == list(expected.sense.fillna("(none of these)"))
    assert (tags.confidence - expected.confidence).abs().max() < CONFIDENCE
    expected = run.tables["shares"].set_index("sense").loc[shares.index]
    assert list(shares.status) == list(expected.share_status)
    for column in ("share", "low", "high", "confirmed"):
        assert list(shares[column]) == pytest.approx(list(expected[column]), abs=SHARE), column


def test_tags_and_shares_are_those_of_a_rerun_after_any_number_of_answers(page, tmp_path):
    usages, no_gaps = text(50, 30, 8), {"set": {"experiment.gaps": False}}
    senses = pd.concat([DICTIONARY, pd.DataFrame(bank_inventory(2)), usages[:1].assign(sense="river")])
    show(page, (run := tag(usages, senses, out="out", **no_gaps)).report)
    assert_equal(page, run)
    for count, part in ((7, "Random sample"), (6, "Most doubtful"), (23, "Random sample")):
        page.get_by_label("The usages to check").select_option(part)
        answer(page, count, KEYS)
        run = tag(usages, save(page, tmp_path / "inventory.csv"), **no_gaps)
        assert_equal(page, run)
        assert ("Draft" in page.locator(".shares").inner_text()) == (count != 23)
    show(page, run.save("next").report)
    assert_equal(page, run)
    page.get_by_label("The usages to check").select_option("Most doubtful")
    assert page.locator(".queue .text").inner_text() == queue_of(run, "Most doubtful")[0][0].text


def test_past_the_limit_of_landmarks_and_with_every_usage_checked(page):
    usages = text(200, 130).drop_duplicates("text")
    senses = usages.assign(sense=usages.kind, checked="yes")
    for known in (senses[10:], senses):
        show(page, (run := tag(usages, known, out="out")).report)
        assert_equal(page, run)


def test_a_gap_counts_for_no_sense_until_it_is_made_one(page, tmp_path):
    usages = pd.DataFrame(
        row
        for kind, topic, count in (("river", RIVER, 25), ("money", MONEY, 15), ("kitchen", KITCHEN, 12))
        for row in bank_usages(topic, count, kind=kind)
    )
    show(page, (run := tag(usages, out="out")).report)
    assert len(run.tables["gaps"]) == 1
    assert_equal(page, run)
    control(page, "Make it a sense").click()
    fill_in(page, "kitchen", "")
    assert set(inventory(page).query("sense == 'kitchen'").checked) == {"cluster"}
    page.locator(".queue mark").click()
    answer(page, 30, KEYS | {"kitchen": "3"})
    assert_equal(page, again := tag(usages, save(page, tmp_path / "inventory.csv")))
    assert list(again.tables["tags"].sense) == list(usages.kind)


def test_a_page_with_a_sample_says_so_and_widens_its_intervals(page, monkeypatch):
    monkeypatch.setattr("probekit.meaning.tags.learner._MOST_OF_A_WORD", 60)
    usages = text(260, 120).drop(columns="document")
    options = {"doubt": 0, "set": {"experiment.gaps": False}}
    run = tag(usages, answered(tag(usages, **options), DICTIONARY), out="out", **options)
    show(page, run.report)
    assert re.search(r"random sample, \d+ of 392 usages", page.locator(".shares").inner_text())
    ours, whole = in_the_page(page)[1][:2], run.tables["shares"].set_index("sense")[:2]
    assert (ours.high - ours.low > whole.high - whole.low).all()
    assert list(ours.share) == pytest.approx(list(whole.share), abs=0.08)


def test_the_quantiles_are_scipy_s(page):
    show(page, tag(text(5, 5), out="out").report)
    shapes = [(0.05, 3.05), (3.05, 0.05), (0.5, 2000.5), (700.2, 1300.8), (40_000, 60_000), (1.3, 1.8)]
    found = page.evaluate("shapes => shapes.map(([a, b]) => betaInterval(a, b))", shapes)
    assert np.array(found) == pytest.approx(
        np.array([stats.beta(*s).interval(0.95) for s in shapes]), abs=1e-4
    )
    degrees = [4, 19, 99, 5000]
    found = page.evaluate("degrees => degrees.map(studentQuantile)", degrees)
    assert found == pytest.approx(stats.t.ppf(0.975, degrees), abs=1e-4)


def test_a_sense_that_no_answer_confirms_says_so_wherever_its_share_stands(page, tmp_path):
    usages = text(12, 8)
    show(page, tag(usages, out="out").report)
    page.keyboard.press("1")
    senses = page.locator(".cluster .share").all_inner_texts()
    assert ["not confirmed" in share for share in senses] == [False, True]
    files = tag(usages, save(page, tmp_path / "inventory.csv")).result.files
    exports = [downloaded(page, "TEI"), downloaded(page, "DMLex"), *files.values()]
    assert [export.count("not confirmed") for export in exports] == [1, 1, 1, 1]


def without_what_a_run_adds(xml):
    root = ElementTree.fromstring(xml)
    for sense in root.iter("{http://www.tei-c.org/ns/1.0}sense"):
        sense[:] = [part for part in sense if not part.tag.endswith("form")]
    return ElementTree.canonicalize(ElementTree.tostring(root), strip_text=True)


def test_the_entries_are_those_of_a_rerun_which_keeps_the_choice_of_examples(page, tmp_path):
    usages = text(30, 20).assign(source="𝔞 & <b>")
    usages = usages.assign(text="𝔞\r & " + usages.text, start=usages.start + 5, end=usages.end + 5)
    kettle = pd.DataFrame([{"word": "kettle", "sense": "pot", "definition": "for tea"}])
    senses = pd.concat([DICTIONARY, kettle, pd.DataFrame(bank_inventory(1))])
    options = {"set": {"experiment.gaps": False}}
    show(page, (run := tag(usages, senses, out="out", **options)).report, "bank")
    assert downloaded(page, "TEI") == run.result.files["entries.tei.xml"]
    page.locator(".queue mark").click()
    answer(page, 24, KEYS)
    river = page.locator(".cluster").first
    refused = river.locator(".examples .text").first.inner_text()
    control(river, "Replace").first.press("Enter")
    control(river, "Approve").last.press("Enter")
    approved = river.locator("li", has_text="approved").locator(".text").inner_text()
    assert refused not in river.locator(".examples .text").all_inner_texts()
    control(river, "Name and definition").press("Enter")
    fill_in(page, "shore")
    again = tag(usages, save(page, tmp_path / "inventory.csv"), **options)
    files = again.result.files
    without_phrases = re.sub(r',\s*"set phrase: [^"]*"', "", files["entries.dmlex.json"])
    dmlex, tei = (downloaded(page, name) for name in ("DMLex", "TEI"))
    assert all("provisional" in text for text in (dmlex, tei, river.inner_text(), page.inner_text(".shares")))
    assert json.loads(dmlex.replace(", provisional", "")) == json.loads(without_phrases)
    assert "collocation" in files["entries.tei.xml"] and "collocation" not in tei
    ours, theirs = tei.replace(", provisional", ""), files["entries.tei.xml"]
    assert without_what_a_run_adds(ours) == without_what_a_run_adds(theirs)
    (example,) = again.tables["examples"].query("sense == 'shore'").text
    assert example.split()[-1] == approved.split()[-1]
    control(river, "Name and definition").press("Enter")
    fill_in(page, "shore", "land beside water")
    assert "only when you rerun" in river.inner_text()
    read = probekit.Inventory(save(page, tmp_path / "entries.xml", "TEI"), encoder=Bag(), language="de")
    assert read.senses.set_index("sense").definition["shore"] == "land beside water"
