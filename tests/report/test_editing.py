"""Editing senses in the report, in Chromium."""

import pandas as pd
import pytest

import probekit
from probekit.readers.inventory import read_inventory
from samples import KITCHEN, MONEY, RIVER, bank_inventory, bank_usages
from support import Bag

TYPED = '=<img src=x onerror=alert(1)>, "ö" & 50%'
USAGES = pd.DataFrame(
    bank_usages(RIVER, 14, kind="river")
    + bank_usages(MONEY, 10, kind="money")
    + bank_usages(KITCHEN, 3, word="kettle")
)


@pytest.fixture
def report(page):
    usages = USAGES.assign(
        note='- a "b",\r\nc', text="- " + USAGES.text, start=USAGES.start + 2, end=USAGES.end + 2
    )
    run = probekit.senses(usages, encoder=Bag(), split=0.65, out="out")
    page.goto(run.report.as_uri())
    page.get_by_text("bank", exact=True).locator("xpath=self::a").first.click()
    return run


def downloaded(page, tmp_path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the inventory").click()
    download.value.save_as(path := tmp_path / "inventory.csv")
    return path


def sizes(page, tmp_path):
    return pd.read_csv(downloaded(page, tmp_path)).query("word == 'bank'").sense.value_counts().to_dict()


def rename(page, position, name):
    field = page.get_by_label("The sense's name").locator("visible=true").nth(position)
    field.fill(name)
    field.press("Enter")
    page.wait_for_timeout(30)


def test_every_edit_reaches_the_download_and_can_be_undone(page, report, tmp_path):
    untouched = downloaded(page, tmp_path).read_bytes()
    rename(page, 0, "river")
    rename(page, 1, "RIVER")
    assert "already a sense" in page.locator(".toolbar").inner_text()
    rename(page, 1, "money")
    steps = [sizes(page, tmp_path)]
    page.get_by_label("Move to").first.select_option("money")
    steps.append(sizes(page, tmp_path))
    page.get_by_label("Merge into").nth(1).select_option("river")
    steps.append(sizes(page, tmp_path))
    page.get_by_role("button", name="Split").click()
    steps.append(sizes(page, tmp_path))
    page.get_by_role("button", name="Drop").first.click()
    steps.append(sizes(page, tmp_path))
    assert steps == [
        {"river": 14, "money": 10},
        {"river": 13, "money": 11},
        {"river": 24},
        {"river": 14, "river 2": 10},
        {"river 2": 10},
    ]
    assert page.locator(".legend span").all_inner_texts() == ["No sense: 14 usages", "river 2"]
    page.reload()
    assert sizes(page, tmp_path) == steps[-1]
    for _ in range(6):
        page.get_by_role("button", name="Undo").click()
    assert downloaded(page, tmp_path).read_bytes() == untouched
    assert page.get_by_role("button", name="Undo").is_disabled()


def test_a_merged_sense_is_split_along_its_tree(page, tmp_path):
    run = probekit.senses(USAGES, "bank", encoder=Bag(), split=-1, out="out")
    page.goto(run.report.as_uri())
    page.get_by_label("The sense's name").fill("typed, and not yet entered")
    page.get_by_role("button", name="Split").click()
    found = pd.read_csv(downloaded(page, tmp_path))
    assert len(found.groupby(["sense", "kind"])) == found.sense.nunique() == 2
    assert "typed, and not yet entered" in set(found.sense)


def test_users_text_stays_text_from_the_page_to_the_tags(page, report, tmp_path):
    rename(page, 0, TYPED)
    assert page.locator("img").count() == 0 and TYPED in page.locator(".cluster h3").first.inner_text()
    path = downloaded(page, tmp_path)
    assert not pd.read_csv(path, dtype=str).stack().dropna().str.match("[=+@-]").any()
    usages = [usage for own in read_inventory(path, "utf-8", "en").words.values() for usage in own]
    assert sorted(usage.text for usage in usages) == sorted("- " + USAGES.text)
    assert {usage.form for usage in usages} == {"bank", "kettle"} and usages[0].meta[
        "note"
    ] == '- a "b",\r\nc'
    assert set(probekit.tag(USAGES[:14], path, encoder=Bag()).tables["tags"].sense) == {TYPED}


def test_one_report_s_edits_never_show_in_another(page, report, tmp_path):
    rename(page, 0, "mine")
    page.goto(report.save("copy").report.as_uri())
    assert "mine" not in sizes(page, tmp_path)
    page.goto(probekit.senses(USAGES, encoder=Bag(), out="out").report.as_uri())
    assert "mine" not in sizes(page, tmp_path)


def test_doubtful_usages_join_the_inventory_only_once_checked(page, tmp_path):
    usages = pd.DataFrame(
        bank_usages(RIVER, 9) + bank_usages(RIVER[:4] + MONEY[:4], 9) + bank_usages(KITCHEN, 4)
    )
    run = probekit.tag(usages, pd.DataFrame(bank_inventory()), encoder=Bag(), out="out")
    page.goto(run.report.as_uri())
    tags = run.tables["tags"].dropna(subset="sense").sort_values("confidence")
    assert page.locator(".cluster li > span").first.inner_text() == tags.text.iloc[0]
    assert sizes(page, tmp_path) == {"river": 5, "money": 5}
    page.get_by_role("button", name="Accept").first.click()
    page.locator(".cluster", has_text="None of these").get_by_label("Move to").last.select_option(
        "A new sense"
    )
    larger = pd.read_csv(path := downloaded(page, tmp_path))
    assert len(larger) == 12 and larger.set_index("text").sense[tags.text.iloc[0]] == tags.sense.iloc[0]
    assert "sense 2" in set(probekit.tag(usages, path, encoder=Bag()).tables["tags"].sense)


def test_usages_with_no_sense_come_before_tags_that_are_sure(page):
    usages = pd.DataFrame(bank_usages(RIVER, 9) + bank_usages(KITCHEN, 4))
    run = probekit.tag(usages, pd.DataFrame(bank_inventory()), encoder=Bag(), doubt=0, out="out")
    page.goto(run.report.as_uri())
    titles = [title.partition(":")[0] for title in page.locator(".cluster h3").all_inner_texts()]
    assert titles[:2] == ["None of these senses", "Least sure"]


def test_names_that_a_file_would_lose_are_refused_and_tables_say_that_they_are_unedited(page, report):
    rename(page, 0, "big money")
    for name, fault in (("Big  money", "already a sense"), ("(None of these)", "another name")):
        rename(page, 1, name)
        assert fault in page.locator(".toolbar").inner_text()
    page.locator("#saved").get_by_label("Download senses as CSV").click()
    assert "none of your edits" in page.get_by_role("alert").inner_text()
