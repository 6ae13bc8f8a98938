"""Editing senses in the report, in a browser."""

import re

import pandas as pd
import pytest

import probekit
from probekit.readers.inventory import read_inventory
from samples import KITCHEN, MONEY, RIVER, bank_dictionary, bank_inventory, bank_usages
from support import Bag

pytestmark = pytest.mark.usefixtures("undrawn_figures")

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
    button, path = page.get_by_role("button", name="Download the inventory"), tmp_path / "inventory.csv"
    if page.context.browser.browser_type.name == "chromium":
        with page.expect_download() as download:
            button.click()
        download.value.save_as(path)
        return path
    # The system's Firefox saves the file, but tells Playwright nothing of it.
    button.click()
    for _ in range(100):
        page.wait_for_timeout(50)
        if len(saved := list(tmp_path.glob("downloads/*"))) == 1 and saved[0].stat().st_size:
            return saved[0].replace(path)
    raise AssertionError("Firefox saved no file.")


def sizes(page, tmp_path):
    return pd.read_csv(downloaded(page, tmp_path)).query("word == 'bank'").sense.value_counts().to_dict()


def rename(page, position, name):
    field = page.get_by_label("The sense's name").locator("visible=true").nth(position)
    field.fill(name)
    field.press("Enter")


def choose(page, opener, choice):
    opener.click()
    page.get_by_role("menuitem", name=choice, exact=True).click()


def control(page, name):
    return page.get_by_role("button", name=name)


def test_every_edit_reaches_the_download_and_can_be_undone(page, report, tmp_path):
    untouched = downloaded(page, tmp_path).read_bytes()
    rename(page, 0, "river")
    rename(page, 1, "money")
    steps = [sizes(page, tmp_path)]
    choose(page, control(page, "Move to").first, "money")
    steps.append(sizes(page, tmp_path))
    choose(page, control(page, "Merge into").nth(1), "river")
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
    for _ in range(6):
        control(page, "Redo").click()
    assert sizes(page, tmp_path) == steps[-1]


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


def test_edits_follow_the_run_and_show_in_no_other(page, report, tmp_path):
    rename(page, 0, "mine")
    assert "not yet downloaded" in page.locator(".toolbar").inner_text()
    page.goto(((tmp_path / "out").rename(tmp_path / "moved") / "report.html").as_uri())
    assert "mine" in sizes(page, tmp_path) and "not yet" not in page.locator(".toolbar").inner_text()
    page.goto(probekit.senses(USAGES, encoder=Bag(), out="out").report.as_uri())
    assert "mine" not in sizes(page, tmp_path)


def test_edits_that_an_earlier_page_kept_are_read_and_left_there(page, report, tmp_path):
    digest = page.locator(".words").get_attribute("data-inventory").split()[0]
    key = f"`probekit ${{location.pathname}} 0 {digest}`"
    edits = '[{"group": 0, "name": "old", "word": 0, "told": "Renamed."}]'
    page.evaluate(f"edits => localStorage.setItem({key}, edits)", edits)
    page.reload()
    assert "old" in sizes(page, tmp_path)
    control(page, "Undo").click()
    assert "old" not in sizes(page, tmp_path) and page.evaluate(f"localStorage.getItem({key})") == edits


def test_a_double_click_or_an_arrow_key_makes_no_edit_that_nobody_chose(page, report, tmp_path):
    move = control(page, "Move to").first
    move.focus()
    for _ in range(3):
        page.keyboard.press("ArrowDown")
    assert control(page, "Undo").is_disabled()
    place = move.bounding_box()
    page.keyboard.press("Home")
    page.keyboard.press("Enter")
    assert move.bounding_box() == place and move.evaluate("button => button === document.activeElement")
    assert sorted(sizes(page, tmp_path).values()) == [11, 13] and page.locator(".fact:visible").count() >= 4
    control(page, "Undo").click()
    control(page, "Drop").first.dblclick()
    assert len(sizes(page, tmp_path)) == 1


def test_typing_is_one_edit_that_is_kept_undone_or_cancelled(page, report, tmp_path):
    rename(page, 1, "money")
    field = page.get_by_label("The sense's name").first
    found = field.input_value()
    for act, expected in (
        (lambda: control(page, "Undo").click(), found),
        (lambda: field.press("Escape"), found),
        (lambda: control(page, "Merge into").first.click(), "shore"),
    ):
        field.select_text()
        field.press_sequentially("shore")
        act()
        assert field.input_value() == expected
    assert page.get_by_role("menuitem", name="money").is_visible()
    page.keyboard.press("Escape")
    field.fill("unfinished")
    page.reload()
    assert set(sizes(page, tmp_path)) == {"unfinished", "money"}


def test_a_new_sense_is_shown_and_asks_for_its_name(page, report, tmp_path):
    choose(page, control(page, "Move to").first, "A new sense")
    page.keyboard.type("third")
    assert (
        sizes(page, tmp_path)["third"] == 1 and "3 senses" in page.locator(".word summary").first.inner_text()
    )


def test_the_loop_from_definitions_to_corrected_shares(page, tmp_path):
    kinds = {"river": (RIVER, 25), "money": (MONEY, 15), "kitchen": (KITCHEN, 12)}
    usages = pd.DataFrame(
        row for kind, (topic, count) in kinds.items() for row in bank_usages(topic, count, kind=kind)
    )
    first = probekit.tag(usages, pd.DataFrame(bank_dictionary()), encoder=Bag(), out="out")
    page.goto(first.report.as_uri())
    assert "draft" in page.locator("#findings").inner_text() and sizes(page, tmp_path) == {
        "river": 1,
        "money": 1,
    }
    control(page, "Make it a sense").click()
    page.keyboard.type("kitchen")
    page.locator(".queue").focus()
    for _ in range(30):
        kind = re.search(r"kind: (\w+)", page.locator(".queue .sentence").inner_text())[1]
        page.keyboard.press(str(list(kinds).index(kind) + 1))
    assert "30 of 30 checked" in page.locator(".queue").inner_text()
    saved = pd.read_csv(path := downloaded(page, tmp_path))
    assert (saved.checked == "random with seed 0").sum() == 30 and saved.definition.count() == 2
    second = probekit.tag(usages, path, encoder=Bag(), out="out")
    assert list(second.tables["tags"].sense) == list(usages.kind) and second.tables["gaps"].empty
    shares = second.tables["shares"].set_index("sense")
    assert list(shares.share[list(kinds)]) == pytest.approx([25 / 52, 15 / 52, 12 / 52], abs=0.02)
    assert "draft" not in str(second) and (shares.checked == 30).all()
    page.reload()
    assert "0 of 22 checked" in page.locator(".queue").inner_text()
    assert pd.read_csv(downloaded(page, tmp_path)).checked.count() == 30


def test_a_split_ends_its_usages_checks_and_undownloaded_edits_outlast_a_rerun(
    page, tmp_path, cli, tiny_bert
):
    pd.DataFrame(bank_usages(RIVER, 12)).to_csv("usages.csv")
    rows = [row | {"checked": "yes"} for row in bank_inventory()]
    pd.DataFrame(rows).to_csv("first.csv", index=False)
    cli(
        "tag",
        "usages.csv",
        "--senses",
        "first.csv",
        "--encoder",
        f"hf:{tiny_bert}",
        "--language",
        "nl",
        "--out",
        "out",
    )
    page.goto((tmp_path / "out/report.html").as_uri())
    control(page, "Split").first.click()
    saved = pd.read_csv(path := downloaded(page, tmp_path))
    assert saved.groupby("checked").sense.nunique().to_dict() == {"cluster": 2, "yes": 1}
    rename(page, 0, "late edit")
    cli("rerun", "out", "--senses", path)
    page.reload()
    assert "never downloaded" in page.locator(".toolbar").inner_text()
    page.goto((tmp_path / "out/inputs/1/report.html").as_uri())
    assert "late edit" in set(pd.read_csv(downloaded(page, tmp_path)).sense)


def test_none_is_asked_again_after_a_new_sense_but_not_after_a_new_name(page, tmp_path):
    usages = pd.DataFrame(bank_usages(RIVER, 9))
    page.goto(
        probekit.tag(
            usages, pd.DataFrame(bank_dictionary()), encoder=Bag(), check=3, out="out"
        ).report.as_uri()
    )
    shown = page.locator(".queue .sentence > span")
    first = shown.inner_text()
    page.locator(".queue").focus()
    page.keyboard.press("0")
    rename(page, 0, "shore")
    assert list(pd.read_csv(downloaded(page, tmp_path)).none_of.dropna()) == ['["shore","money"]']
    page.locator(".queue").focus()
    page.keyboard.type("n1")
    assert "2 of 3 checked" in page.locator(".queue").inner_text() and shown.inner_text() == first
    again = probekit.tag(usages, downloaded(page, tmp_path), encoder=Bag(), out="out")
    page.goto(again.report.as_uri())
    assert shown.inner_text() == first and again.tables["shares"].checked[0] == 0
    page.locator(".queue").focus()
    page.keyboard.press("0")
    assert probekit.tag(usages, downloaded(page, tmp_path), encoder=Bag()).tables["shares"].checked[0] == 3


def test_the_doubtful_come_worst_first_and_join_the_inventory_only_once_checked(page, tmp_path):
    usages = pd.DataFrame(bank_usages(RIVER, 9) + bank_usages(RIVER[:4] + MONEY[:4], 9))
    run = probekit.tag(usages, pd.DataFrame(bank_inventory()), encoder=Bag(), check=0, doubt=0.99, out="out")
    page.goto(run.report.as_uri())
    worst, following = run.tables["tags"].dropna(subset="sense").sort_values("confidence").text[:2]
    shown = page.locator(".queue .sentence > span")
    assert shown.inner_text() == worst and sizes(page, tmp_path) == {"river": 5, "money": 5}
    page.locator(".choices button", has_text="money").dblclick()
    assert shown.inner_text() == following and sizes(page, tmp_path) == {"river": 5, "money": 6}
    control(page, "Undo").click()
    assert shown.inner_text() == worst


def test_every_choice_is_shown_whole_however_long_its_definition(page):
    senses = [row | {"definition": f"{row['definition']} " * 6} for row in bank_dictionary()]
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(probekit.tag(USAGES, pd.DataFrame(senses), encoder=Bag(), out="out").report.as_uri())
    hidden = page.locator(".choices, .choices button").evaluate_all(
        "parts => parts.map(part => part.scrollHeight - part.clientHeight)"
    )
    assert len(hidden) >= 5 and max(hidden) <= 1


def test_a_count_opens_to_its_sentences(page):
    run = probekit.tag(USAGES[:24], pd.DataFrame(bank_inventory()), encoder=Bag(), out="out")
    page.goto(run.report.as_uri())
    control(page, "10 usages").click()
    page.wait_for_selector(".opened")
    assert set(page.locator(".opened li > span").all_inner_texts()) == set(USAGES.text[14:24])
    table = page.get_by_role("group", name="bank-by-kind")
    table.locator("tr", has_text="river").locator(".count").first.click()
    page.wait_for_selector("figure .opened")
    assert set(page.locator("figure .opened li > span").all_inner_texts()) == set(USAGES.text[:14])


def test_names_that_a_file_would_lose_are_refused_and_tables_say_that_they_are_unedited(page, report):
    rename(page, 0, "big money")
    for name, fault in (("Big  money", "already a sense"), ("(None of these)", "another name")):
        page.get_by_label("The sense's name").nth(1).fill(name)
        assert fault in page.locator(".toolbar").inner_text()
    page.locator("#saved").get_by_label("Download senses-senses-in-full as CSV").click()
    assert "none of your edits" in page.get_by_role("alert").inner_text()


def test_a_large_page_unpacks_its_words_and_edits_them(page, tmp_path, monkeypatch):
    monkeypatch.setattr("probekit.report.sentences._MOST_UNPACKED", 10)
    run = probekit.senses(USAGES, encoder=Bag(), split=0.65, out="out")
    assert "<mark>" not in run.report.read_text("utf-8").partition("<script>")[0]
    page.goto(f"{run.report.as_uri()}#word-bank")
    rename(page, 0, "river")
    assert sizes(page, tmp_path)["river"] == 14 and page.locator(".scatter circle").count() == 24
