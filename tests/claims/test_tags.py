"""What `tag` says of shares, drafts, confirmed senses and first dates: where it is false, and where true."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import probekit
from checking import answered, queue_of
from probekit.analysis.sampling import lot
from probekit.meaning.tagging import Classifier, Labelled, Senses
from probekit.meaning.tags import UNCHECKED, Tagged, estimate_shares
from samples import KITCHEN, MONEY, RIVER, bank_dictionary, bank_inventory, bank_usages
from support import Bag

DICTIONARY = pd.DataFrame(bank_dictionary())
TILT = pd.DataFrame([{"word": "bank", "sense": "tilt", "definition": "wings lean sideways"}])


def period(year, river, money, hidden=0):
    """The `hidden` usages are of the sense tilt, but read like those of river."""
    rows = bank_usages(RIVER, river + hidden, year, gold="river") + bank_usages(
        MONEY, money, year, gold="money"
    )
    text = pd.DataFrame(rows).assign(year=str(year), id=[f"{year}-{at}" for at in range(len(rows))])
    return text.assign(gold=text.gold.where(text.index >= hidden, "tilt"))


EARLY, LATE = period(1900, 90, 10), period(2000, 15, 85)
BOTH = pd.concat([EARLY, LATE], ignore_index=True)


def tag(text, senses=DICTIONARY, **options):
    return probekit.tag(text, senses, encoder=Bag(), language="de", **options)


def checked(text, senses=DICTIONARY, **options):
    return answered(tag(text, senses, **options), senses)


def shares(run):
    return run.tables["shares"].set_index("sense")


def said(run, term):
    return " ".join(finding for finding in run.findings if term in finding)


def test_a_draft_is_marked_in_every_file_and_a_checked_result_in_none():
    dated = {"by": "year", "cut": 1950}
    draft = tag(EARLY, pd.DataFrame(bank_inventory()), out="a", **dated)
    final = tag(EARLY, checked(EARLY), out="b", **dated)
    tables = ("tags", "shares", "shares_by", "examples", "collocations")
    names = [f"tables/{table}.csv" for table in tables] + ["tables/shares.tex", "tables/shares_by.tex"]
    names += [
        "summary.tex",
        "methods.md",
        "entries.tei.xml",
        "entries.dmlex.json",
        f"figures/{next(Path('a/figures').glob('shares*.svg')).name}",
    ]
    for name in [*names, "report.html"]:
        for folder in "ab":
            lines = Path(folder, name).read_text("utf-8").partition("<script")[0].splitlines()
            shown = " ".join(line for line in lines if not line.startswith("%"))
            assert ("draft" in shown) == (folder == "a"), (folder, name)
    assert "draft" in draft.findings[0] and "probekit rerun" in said(draft, "Check")
    assert "30" in said(final, "corrected") and not said(draft, "are corrected")


def test_one_period_s_sample_corrects_no_other_text():
    inventory = checked(EARLY)
    mixed = pd.concat([EARLY[EARLY.text.isin(inventory.text)], LATE[30:]], ignore_index=True)
    for text in (LATE, mixed, BOTH):
        assert (shares(tag(text, inventory)).share_status == "draft").all()


def test_two_periods_samples_count_on_the_whole():
    run = tag(BOTH, checked(LATE, checked(EARLY)), by="year")
    river = shares(run).loc["river"]
    assert 40 < river.checked <= 60 and river.low < 105 / 200 < river.high
    assert set(run.tables["shares_by"].checked) == {30}


def test_a_sample_counts_in_part_of_its_text_in_any_order_and_with_any_seed():
    inventory = checked(BOTH, check=60, seed=3)
    assert shares(tag(BOTH[::-1].drop(columns="id"), inventory, seed=4)).checked.iloc[0] == 60
    assert shares(tag(BOTH, inventory, where="year=1900")).checked.iloc[0] == (inventory.year == "1900").sum()


def test_a_skipped_usage_ends_the_sample_and_is_offered_first():
    queue = queue_of(first := tag(EARLY))
    run = tag(EARLY, inventory := answered(first, DICTIONARY, queue[:5] + queue[6:]))
    assert shares(run).checked.iloc[0] == 5 and "24 further" in " ".join(run.notes)
    assert queue_of(run)[0][0].text == queue[5][0].text
    assert shares(tag(EARLY, answered(run, inventory, queue_of(run)[:1]))).checked.iloc[0] == 30


def test_a_sample_of_a_released_page_counts_for_its_own_text_and_is_continued():
    keys = [lot(0, "check", row.id, row.text, row.start) for row in EARLY.itertuples()]
    sample = EARLY.iloc[np.argsort(np.array(keys, np.uint64))[:30]]
    inventory = pd.concat([DICTIONARY, sample.assign(sense=sample.gold, checked="random of 100")])
    run = tag(EARLY, inventory)
    assert shares(run).checked.iloc[0] == 30
    assert shares(tag(EARLY, answered(run, inventory, queue_of(run)[:5]))).checked.iloc[0] == 35
    other = tag(pd.concat([sample, LATE[30:]], ignore_index=True), inventory)
    assert said(other, "are a draft") and "another text" in " ".join(other.notes)


@pytest.mark.filterwarnings("ignore:The text does not look like")
def test_such_a_sample_of_plain_text_counts_though_ids_now_number_the_paragraphs():
    sentences = [f"{text.capitalize().rstrip('.')}." for text in EARLY.text]
    Path("t.txt").write_text("\n\n".join(" ".join(sentences[at : at + 4]) for at in range(0, 100, 4)))
    found = probekit.find("t.txt", "bank")
    assert found.text.tolist() == sentences and found.id.str.contains("-").any()
    released = found.assign(id=[f"t.txt:{at}:{start}" for at, start in enumerate(found.start, 1)])
    keys = [lot(0, "check", row.id, row.text, row.start) for row in released.itertuples()]
    rows = np.argsort(np.array(keys, np.uint64))[:30]
    sample = released.iloc[rows].assign(sense=EARLY.gold[rows], checked="random of 100")
    run = probekit.tag("t.txt", pd.concat([DICTIONARY, sample]), encoder=Bag())
    assert shares(run).checked.iloc[0] == 30
    more = [f"{text.capitalize().rstrip('.')}." for text in LATE.text]
    Path("larger.txt").write_text("\n\n".join([Path("t.txt").read_text(), *more[:20]]))
    Path("part.txt").write_text("\n\n".join(sentences[:80] + more[:20]))
    for other in ("larger.txt", "part.txt"):
        assert said(probekit.tag(other, pd.concat([DICTIONARY, sample]), encoder=Bag()), "are a draft")


def test_a_value_of_by_is_a_draft_until_its_own_usages_are_checked():
    first = tag(BOTH, by="year")
    run = tag(BOTH, inventory := answered(first, DICTIONARY), by="year")
    drafts = run.tables["shares_by"].query("share_status == 'draft'")
    assert len(drafts) and (drafts.checked < 20).all() and drafts.value.iloc[0] in said(run, "Still a draft")
    run = tag(BOTH, answered(first, inventory, queue_of(first, "Random sample by year")), by="year")
    assert set(run.tables["shares_by"].share_status) == {"corrected"} and not said(run, "draft")


def test_clusters_and_plain_examples_are_no_checks_until_they_are_marked():
    induced = probekit.senses(EARLY, encoder=Bag(), language="de", count=2).tables["senses"]
    plain = EARLY.assign(sense=EARLY.gold)
    for inventory in (induced, plain):
        run = tag(EARLY, inventory)
        assert said(run, "are a draft") and not shares(run).confirmed.any() and len(queue_of(run)) == 30
    assert said(tag(EARLY, plain.assign(checked="yes")), "counts of checked usages")


def test_a_sense_that_the_tagger_misses_is_not_called_absent_and_the_sample_finds_it():
    text, senses = period(1900, 40, 30, hidden=30), pd.concat([DICTIONARY, TILT])
    draft = tag(text, senses, out="out")
    assert shares(draft).usages["tilt"] < 10 and "tilt" in said(draft, "Not confirmed")
    assert "attested" not in draft.report.read_text("utf-8")
    run = tag(text, answered(draft, senses))
    assert shares(run).low["tilt"] < 0.3 < shares(run).high["tilt"] and not said(run, "Not confirmed")


def test_an_absent_sense_is_not_confirmed_and_has_an_upper_bound():
    run = tag(EARLY, checked(EARLY, pd.concat([DICTIONARY, TILT])))
    tilt = shares(run).loc["tilt"]
    assert tilt.low == 0 and 0.05 < tilt.high < 0.15
    assert f"“tilt” of bank (up to {tilt.high:.0%})" in said(run, "Not confirmed")


def test_none_is_asked_again_once_a_sense_is_added():
    text = pd.concat([EARLY, pd.DataFrame(bank_usages(KITCHEN, 40, gold="kitchen"))], ignore_index=True)
    inventory = checked(text)
    nones = set(inventory.text[inventory.sense.isna()])
    before = tag(text, inventory)
    assert shares(before).share["(none of these)"] == pytest.approx(40 / 140, abs=0.05)
    assert f"{len(nones)} checked" in said(before, "No sense")
    added = pd.concat([inventory, pd.DataFrame(bank_usages(KITCHEN, 2, 7, sense="kitchen"))])
    run = tag(text, added)
    assert (
        shares(run).usages["kitchen"] > 30
        and said(run, "are a draft")
        and "asks again" in " ".join(run.notes)
    )
    again = queue_of(run)[: len(nones)]
    assert {usage.text for usage, _ in again} == nones
    assert shares(tag(text, answered(run, added, again))).checked.iloc[0] == 30
    assert shares(tag(text, added.drop(columns="none_of"))).checked.iloc[0] == 30


def test_a_first_date_has_a_confidence_unless_its_usage_was_checked():
    draft = tag(EARLY, out="out").report.read_text("utf-8")
    assert "usage in 1900 (confidence" in draft and "(checked)" not in draft
    assert "usage in 1900 (checked)" in tag(EARLY, checked(EARLY), out="out").report.read_text("utf-8")


@pytest.mark.parametrize("documents", [2, 10])
def test_an_interval_from_few_documents_speaks_for_those_alone(documents):
    text = EARLY.assign(document=EARLY.index * documents // 100)
    run = tag(text, checked(text))
    assert bool(said(run, "these documents alone")) == (documents == 2)
    assert (shares(run).high["money"] > 0.3) == (documents == 10)


def test_rare_and_absent_senses_are_estimated_without_bias_and_covered():
    truth, errors, held = np.array([0.6, 0.27, 0.1, 0.03, 0, 0]), [], []
    for seed in range(150):
        random = np.random.default_rng(seed)
        centres, senses = np.eye(5, 32), random.choice(6, 400, p=truth)
        vectors = 0.3 + centres[senses] + 0.35 * random.normal(size=(400, 32))
        definitions = centres + 0.15 * random.normal(size=(5, 32))
        definitions /= np.linalg.norm(definitions, axis=1, keepdims=True)
        examples = Labelled(vectors[:30], vectors[:30], senses[:30], np.ones(30, bool))
        classifier = Classifier(Senses(definitions, np.ones(5)), examples, 0.55)
        chances = np.vstack([classifier.held_out, classifier.chances(vectors[30:], vectors[30:])])
        is_random = np.arange(400) < 30
        labels = np.where(is_random, senses, UNCHECKED)
        tagged = Tagged(chances.argmax(axis=1), chances, labels, is_random, np.arange(1.0, 401))
        found = estimate_shares(tagged, np.full(400, -1))
        errors.append(found.share - truth)
        held.append((found.low <= truth) & (truth <= found.high))
    assert np.abs(np.mean(errors, axis=0))[3:].max() < 0.01
    assert np.mean(held, axis=0).min() >= 0.9 and np.mean(held) >= 0.95 and np.array(held)[:, 4:].all()


def test_checking_every_usage_of_one_sense_does_not_inflate_its_share():
    """The tagger is often wrong here, so the unchecked usages are left with only one kind of mistake."""
    errors, held = [], []
    for seed in range(200):
        random = np.random.default_rng(seed)
        gold, keys = (random.random(300) < 0.45).astype(int), random.random(300)
        chance = np.where(random.random(300) < 0.7, gold, 1 - gold) * 0.9 + 0.05
        chances, is_random = np.column_stack([1 - chance, chance]), keys <= np.sort(keys)[29]
        labels = np.where(is_random | (gold == 1), gold, UNCHECKED)
        found = estimate_shares(
            Tagged(chances.argmax(axis=1), chances, labels, is_random, keys), np.arange(300)
        )
        errors.append(found.share[1] - gold.mean())
        held.append(found.low[1] <= gold.mean() <= found.high[1])
    # The checked usages are a floor under the share, so what error is left lies on one side.
    assert np.mean(errors) < 0.05 and np.mean(held) > 0.92


@pytest.mark.parametrize("text", [BOTH, BOTH.drop(columns="year"), BOTH.sample(frac=1, random_state=7)])
def test_a_sample_of_your_own_from_one_period_corrects_nothing(text):
    def status(sample):
        rows = sample.assign(sense=sample.gold, checked="random")
        return set(shares(tag(text, pd.concat([DICTIONARY, rows]))).share_status)

    assert status(EARLY.sample(40, random_state=0)) == {"draft"}
    assert status(BOTH.sample(40, random_state=0)) == {"corrected"}


def test_a_split_sense_is_no_longer_checked():
    inventory = probekit.Inventory(checked(BOTH), encoder=Bag(), language="de").split("river", "stream")
    found = shares(tag(BOTH, inventory.usages))
    assert set(found.share_status) == {"draft"}
    assert found.confirmed["stream"] == found.confirmed["river"] == 0 < found.confirmed["money"]
