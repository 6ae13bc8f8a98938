"""Editing senses in the report, in a browser."""

import json
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import browsing
import probekit
from browsing import answer, choose, control, downloaded, fill_in, inventory, save, show
from probekit.present.colours import GREY
from probekit.readers.inventory import read_inventory
from probekit.report.page import blocks_of
from probekit.results import WordList
from probekit.system.files import file_digest
from samples import KITCHEN, MONEY, RIVER, bank_dictionary, bank_inventory, bank_usages
from support import Bag

pytestmark = pytest.mark.usefixtures("undrawn_figures")
page = browsing.page

TYPED = '=<img src=x onerror=alert(1)>, "ö" & 50%'
USAGES = pd.DataFrame(
    bank_usages(RIVER, 14, kind="river")
    + bank_usages(MONEY, 10, kind="money")
    + bank_usages(KITCHEN, 12, word="kettle", kind="tea")
)
DICTIONARY = pd.DataFrame(bank_dictionary())
KEYS = {"river": "1", "money": "2", "tea": "1"}


def tag(usages=USAGES, senses=DICTIONARY, **options):
    return probekit.tag(usages, senses, **{"encoder": Bag(), "language": "de", "out": "out"} | options)


@pytest.fixture
def senses(page):
    usages = USAGES.assign(
        note='- a "b",\r\nc', text="- " + USAGES.text, start=USAGES.start + 2, end=USAGES.end + 2
    )
    run = probekit.senses(usages, encoder=Bag(), split=0.65, out="out")
    show(page, run.report, "bank")
    return run


def sizes(page):
    return inventory(page).query("word == 'bank'").sense.value_counts().to_dict()


def rename(page, position, name, definition=None):
    control(page, "Name and definition").nth(position).press("Enter")
    fill_in(page, name, definition or page.locator("dialog textarea").input_value())


def asked(page):
    return page.locator(".queue .text").inner_text()


def test_every_edit_reaches_the_download_and_can_be_undone(page, senses):
    untouched = downloaded(page)
    rename(page, 0, "river")
    rename(page, 1, "money")
    steps = [sizes(page)]
    control(page, "Correct").first.click()
    choose(page, "money")
    steps.append(sizes(page))
    control(page, "Merge into").nth(1).click()
    choose(page, "river")
    steps.append(sizes(page))
    control(page, "Split").dblclick()
    fill_in(page, "the other", "")
    steps.append(sizes(page))
    assert GREY not in page.locator("circle").evaluate_all("dots => dots.map(d => d.getAttribute('fill'))")
    control(page, "Drop").first.dblclick()
    steps.append(sizes(page))
    assert steps == [
        {"river": 14, "money": 10},
        {"river": 13, "money": 11},
        {"river": 24},
        {"river": 14, "the other": 10},
        {"the other": 10},
    ]
    assert page.locator(".legend span").all_inner_texts() == ["No sense: 14 usages", "the other"]
    page.reload()
    assert sizes(page) == steps[-1]
    for _ in range(6):
        page.keyboard.press("Control+z")
    assert downloaded(page) == untouched
    for _ in range(6):
        page.keyboard.press("Control+Shift+z")
    assert sizes(page) == steps[-1]


def test_slips_make_no_edit(page, senses):
    rename(page, 0, "river")
    page.get_by_text("kettle", exact=True).last.click()
    control(page.locator("#word-kettle"), "Drop").click()
    page.keyboard.press("Control+z")
    assert inventory(page).sense.notna().all() and "river" in sizes(page)
    control(page, "Correct").first.click()
    page.get_by_role("radio", name="None of these").click()
    control(page, "Save").click()
    moved, height = downloaded(page), page.evaluate("scrollY")
    for key in ("ArrowDown", "Space", "ArrowDown", "Space"):
        page.keyboard.press(key)
    page.wait_for_function(f"scrollY > {height}")
    control(page, "Name and definition").nth(1).click()
    for name, fault in (("River ", "already a sense"), ("None of these", "another name")):
        page.get_by_label("Name", exact=True).fill(name)
        page.keyboard.press("Enter")
        assert fault in page.evaluate("document.activeElement.validationMessage")
    page.keyboard.press("Escape")
    assert downloaded(page) == moved
    page.locator("#saved [data-file]").first.click()
    assert "none of your edits" in page.get_by_role("alert").inner_text()


def test_users_text_stays_text_from_the_page_to_the_tags(page, senses, tmp_path):
    rename(page, 0, TYPED, TYPED)
    assert page.locator("img").count() == 0 and TYPED in page.locator(".cluster h3").first.inner_text()
    path = save(page, tmp_path / "inventory.csv")
    assert not pd.read_csv(path, dtype=str).stack().dropna().str.match("[=+@-]").any()
    read = read_inventory(path, "utf-8", "en")
    assert [(gloss.sense, gloss.definition) for gloss in read.glosses()] == [(TYPED, TYPED)]
    assert sorted(usage.text for usage in read.usages()) == sorted("- " + USAGES.text)
    assert {usage.form for usage in read.usages()} == {"bank", "kettle"}
    assert read.usages()[0].meta["note"] == '- a "b",\r\nc'
    assert set(tag(USAGES[:14], path, out=None).tables["tags"].sense) == {TYPED}
    for name, file in (("TEI", "entries.xml"), ("DMLex", "entries.json")):
        exported = probekit.Inventory(save(page, tmp_path / file, name), encoder=Bag()).senses
        assert exported.set_index("sense").definition[TYPED] == TYPED and len(exported) == 3


def test_edits_follow_the_run_and_show_in_no_other(page, senses, tmp_path):
    rename(page, 0, "mine")
    assert "not yet downloaded" in page.locator(".toolbar").inner_text()
    other = probekit.senses(USAGES, encoder=Bag())
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    show(page, other.save("out").report)
    assert "mine" not in sizes(page)
    show(page, moved / "report.html")
    assert "mine" in sizes(page) and "not yet" not in page.locator(".toolbar").inner_text()


def test_a_replaced_report_s_edits_are_told_of_until_they_are_downloaded_or_dismissed(page, tmp_path):
    show(page, tag().report)
    answer(page, 3, KEYS)
    show(new := page.context.new_page(), tag(senses=save(page, tmp_path / "inventory.csv")).report)
    warning = new.locator(".toolbar details")
    answer(new, 1, KEYS)
    assert not warning.count()
    sentence = asked(page)
    answer(page, 2, KEYS)
    expect(warning).to_contain_text("2 edits")
    answer(new, 1, KEYS)
    new.reload()
    warning.locator("summary").click()
    assert f"bank: “…{' '.join(sentence.split()[:3])}" in warning.inner_text()
    control(warning, "Dismiss").click()
    assert not warning.count()
    answer(page, 1, KEYS)
    warning.locator("summary").click()
    assert warning.get_by_role("link").evaluate("link => link.href").endswith("/out/inputs/1/report.html")
    downloaded(page)
    expect(warning).to_have_count(0)


def test_a_report_of_version_0_2_is_kept_and_its_edits_are_told_of(page):
    report, old = tag().report, b'<div class="words" data-inventory="0123456789abcdef0123 H4sI">'
    record = json.loads(Path("out/run.json").read_text())
    report.write_bytes(old)
    record["files"]["report.html"] = file_digest(report)
    Path("out/run.json").write_text(json.dumps(record))
    tag()
    show(page, tag().report)
    assert [kept.read_bytes() for kept in Path("out/inputs").glob("*/*")] == [old]
    stored = json.dumps({"done": [{"told": "Renamed it."}]})
    page.evaluate("stored => localStorage.setItem('probekit edits 0 0123456789abcdef0123', stored)", stored)
    page.reload()
    expect(page.locator(".toolbar details")).to_contain_text("inputs/1/report.html")


def test_split_merge_and_drop_say_what_they_end(page, tmp_path):
    show(page, tag(USAGES[:24]).report)
    control(page, "Split").first.dispatch_event("click")
    assert "rerun" in page.inner_text(".toolbar")
    answer(page, 24, KEYS)
    show(page, tag(USAGES[:24], save(page, tmp_path / "inventory.csv")).report)
    river = page.locator(".cluster").first
    for at in range(3):
        control(river, "Approve").nth(at).press("Enter")
    control(page, "Merge into").nth(1).press("Enter")
    assert "Only “river” has approved examples" in page.inner_text("dialog")
    page.keyboard.press("Escape")
    control(river, "Split").press("Enter")
    told = page.inner_text("dialog")
    fill_in(page, "part", "")
    rows = inventory(page)
    kept = rows[rows.in_entry == "yes"]
    assert set(kept.sense) == {"river"} and "cluster" not in set(kept.checked)
    assert len(kept) == 3 or f"approval of {3 - len(kept)} example" in told
    assert f"ends {sum(rows.checked == 'cluster')} checks" in told and f"{14 - len(kept)} random" in told
    control(river, "Drop").press("Enter")
    assert f"approval of {len(kept)} example" in page.inner_text(".toolbar")


def test_a_suggested_definition_joins_the_inventory_only_if_it_is_kept(page):
    run = probekit.senses(USAGES[:24], encoder=Bag(), split=0.65)
    (words,) = (block for block in blocks_of(run.result) if isinstance(block, WordList))
    blocks = words.entries[0].blocks
    blocks[:2] = [replace(block, definition=f"a guess at {block.name}") for block in blocks[:2]]
    show(page, run.save("out").report)
    assert "a guess" not in downloaded(page) and "a suggestion" in page.inner_text(".cluster")
    control(page, "Keep the definition").first.press("Enter")
    assert inventory(page).definition.count() == 1
    control(page, "Merge into").nth(1).press("Enter")
    assert "suggested definition" in page.inner_text("dialog")


def test_a_sentence_is_one_example_and_a_list_of_collocates_one_stop(page):
    twice = [
        {"word": "bank", "text": "Bank to bank.", "start": at, "end": at + 4, "sense": "river"}
        for at in (0, 8)
    ]
    show(page, tag(USAGES[:24], pd.concat([DICTIONARY, pd.DataFrame(twice)])).report)
    river = page.locator(".cluster").first
    assert river.locator("ul.examples .text").all_inner_texts().count("Bank to bank.") == 1
    show(page, tag(USAGES[:24], language="en").report)
    collocates = page.locator("details.counts").first
    assert collocates.locator(".count").count() > 1 and not collocates.locator(".count:visible").count()
    collocates.locator("summary").press("Enter")
    collocates.locator(".count").first.press("Enter")
    assert collocates.locator("mark").first.is_visible()


def test_the_command_after_senses_reads_and_encodes_the_text_as_that_run_did(page, cli, tiny_bert):
    Path("texts").mkdir()
    for year in (1900, 2000):
        lines = (f"The bank {word} é {year}" for word in RIVER)
        Path(f"texts/{year}.txt").write_text("\n".join(lines), "latin-1")
    reading = ["--name-pattern={year}", "--where=year=1900", "--language=nl", "--encoding=latin-1"]
    reading += ['--set=corpora.0.layout="lines"', "--encoder=hf:mine", "--space=raw"]
    shutil.copytree(tiny_bert, "mine")
    cli("senses", "texts", "--word=bank", *reading, "--out=out")
    show(page, Path("out/report.html").absolute())
    save(page, Path("inventory.csv"))
    command = shlex.split(page.inner_text(".toolbar code"))
    assert sorted(command[3:-2]) == sorted(reading)
    cli(*command[1:-1], "inventory.csv", "--out=tags")
    assert list(probekit.load("tags").tables["tags"].year) == ["1900"] * len(RIVER)


def test_the_queue_takes_keys_at_once_keeps_its_place_and_leads_on(page):
    kettle = pd.DataFrame([{"word": "kettle", "sense": "pot", "definition": " ".join(KITCHEN)}])
    show(page, tag(senses=pd.concat([DICTIONARY, kettle]), check=2, doubt=1).report)
    first, heading = asked(page), page.locator(".queue .heading")
    assert "Tagged" not in heading.inner_text()
    page.keyboard.press("2")
    second = asked(page)
    page.keyboard.press("Control+z")
    assert asked(page) == first != second
    answer(page, 1, KEYS)
    page.keyboard.press("ArrowRight")
    page.reload()
    assert heading.inner_text().startswith("kettle")
    page.keyboard.press("ArrowLeft")
    assert asked(page) == second
    page.get_by_label("The word to check").select_option("bank")
    answer(page, 1, KEYS)
    assert heading.inner_text().startswith("bank · 22 left · Tagged")
    before = downloaded(page)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.keyboard.press("1")
    assert downloaded(page) == before, "nobody saw the usage"
    expect(page.locator(".queue mark")).to_be_in_viewport()


def test_none_is_asked_again_after_a_new_sense_but_not_after_a_new_name(page, tmp_path):
    show(page, tag(USAGES[:9], check=3).report)
    first = asked(page)
    page.keyboard.press("0")
    rename(page, 0, "shore")
    assert list(inventory(page).none_of.dropna()) == ['["shore","money"]']
    page.locator(".queue mark").click()
    page.keyboard.press("n")
    fill_in(page, "invoice", "")
    assert sizes(page)["invoice"] == 1 and "1 of 3 checked" in page.locator(".queue").inner_text()
    assert asked(page) == first
    again = tag(USAGES[:9], save(page, tmp_path / "inventory.csv"))
    show(page, again.report)
    assert asked(page) == first and again.tables["shares"].checked[0] == 0
    page.keyboard.press("0")
    assert tag(USAGES[:9], save(page, tmp_path / "next.csv")).tables["shares"].checked[0] == 2


def test_context_and_the_command_that_the_page_gives(page, tmp_path, cli, tiny_bert, monkeypatch):
    lines = [
        f"Before number {at} came. The bank {word} here. After that {at} went."
        for at, word in enumerate(RIVER)
    ]
    pd.DataFrame({"text": lines}).to_csv("texts.csv")
    pd.DataFrame([row | {"checked": "yes"} for row in bank_inventory()]).to_csv("first.csv", index=False)
    flags = ["--encoder", f"hf:{tiny_bert}", "--language", "nl", "--out", "Jo's tags"]
    cli("tag", "texts.csv", "--senses", "first.csv", *flags)
    show(page, report := tmp_path / "Jo's tags/report.html")
    page.keyboard.press("c")
    assert " ".join(page.locator(".queue .sentence").inner_text().split()) in lines
    control(page, "Split").first.click()
    fill_in(page, "part", "")
    assert inventory(page).groupby("checked").sense.nunique().to_dict() == {"cluster": 2, "yes": 1}
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("Downloads").mkdir()
    text = downloaded(page)
    Path("Downloads", page.evaluate("lastName")).write_bytes(text.encode())
    command = shlex.split(page.locator(".toolbar code").inner_text())
    rename(page, 0, "late edit")
    assert command[:2] == ["probekit", "rerun"] and "part" in cli(*command[1:]).out + report.read_text(
        "utf-8"
    )
    show(page, report.parent / "inputs/1/report.html")
    assert "late edit" in sizes(page) and command[2] in shlex.split(
        page.locator(".toolbar code").inner_text()
    )


def test_a_count_of_a_packed_page_opens_in_view_and_its_sentences_can_be_corrected(page, monkeypatch):
    for limit in ("_MOST_FOR_PLAIN_DATA", "_MOST_FOR_PLAIN_BLOCKS"):
        monkeypatch.setattr(f"probekit.report.sentences.{limit}", 10)
    show(page, tag(USAGES[:24], pd.DataFrame(bank_inventory()), check=0).report)
    page.locator("tr", has_text="river").locator(".count").first.click()
    opened = page.locator("figure .opened")
    expect(opened).to_be_in_viewport()
    assert opened.inner_text().startswith("river, ")
    assert set(opened.locator(".text").all_inner_texts()) == set(USAGES.text[:14])
    text = opened.locator(".text").first.inner_text()
    control(opened, "Correct").first.click()
    choose(page, "money")
    assert inventory(page).set_index("text").loc[text, ["sense", "checked"]].tolist() == ["money", "yes"]
    assert "now: “money”" in opened.inner_text()


def test_on_a_telephone_the_word_its_confidence_and_its_source_are_seen(page):
    start = "word " * 70
    long = USAGES.assign(
        text=start + USAGES.text, start=len(start) + 4, end=len(start) + 8, note="long " * 20
    )
    page.set_viewport_size({"width": 390, "height": 700})
    show(
        page, tag(long[:24], DICTIONARY.assign(definition=DICTIONARY.definition * 4), check=0, doubt=1).report
    )
    page.locator(".choices button").first.click()
    for part in ("mark", ".heading", ".source"):
        expect(page.locator(f".queue {part}")).to_be_in_viewport(ratio=0.99)
    clipped = "parts => parts.some(part => part.scrollHeight > part.clientHeight + 1)"
    assert not page.locator(".queue .heading, .queue .source, .choices button").evaluate_all(clipped)


def test_change_is_edited_in_a_notebook(page, tmp_path):
    run = probekit.change(USAGES[:24], "bank", by="kind", encoder=Bag())
    (tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{run._repr_html_()}", "utf-8")
    page.goto((tmp_path / "notebook.html").as_uri())
    frame = page.frames[1]
    control(frame, "Name and definition").first.click()
    page.keyboard.type("mine\na definition\n")
    assert "mine" in sizes(frame) and "probekit.change(" in frame.locator(".toolbar code").inner_text()
