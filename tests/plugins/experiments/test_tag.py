import io
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import probekit
from checking import answered, queue_of
from probekit import ProbekitError
from probekit.report.tables import to_csv
from samples import KITCHEN, MONEY, RIVER, bank_dictionary, bank_inventory, bank_usages, running_text
from support import Bag

pytestmark = pytest.mark.usefixtures("undrawn_figures")

INVENTORY = pd.DataFrame(bank_inventory())
NEW = pd.DataFrame(
    bank_usages(RIVER, 20, gold="river", year="1990")
    + bank_usages(MONEY, 10, gold="money", year="1990")
    + bank_usages(MONEY, 15, 2, gold="money", year="2020")
)


def tag(inputs=NEW, senses=INVENTORY, *words, **options):
    # German needs no bundled sample to be encoded.
    return probekit.tag(inputs, senses, *words, **{"encoder": Bag(), "language": "de"} | options)


def test_usages_get_their_senses_and_shares():
    run = tag(pd.concat([NEW, pd.DataFrame(bank_usages(KITCHEN, 12, year="2020"))]), language="en", out="out")
    tags = pd.read_csv("out/tables/tags.csv")
    assert list(tags.columns[:9]) == [
        "id",
        "word",
        "sense",
        "confidence",
        "doubtful",
        "text",
        "start",
        "end",
        "source",
    ]
    assert (
        list(tags.sense[:45]) == list(NEW.gold) and tags.sense[45:].isna().any() and tags.doubtful[45:].all()
    )
    assert list(tags.confidence.isna()) == list(tags.sense.isna())
    assert list(tags.doubtful) == list(tags.sense.isna() | (tags.confidence < 0.8))
    shares = run.tables["shares_by"].query("column == 'year' and value == '1990'").set_index("sense")
    assert list(shares.usages) == [10, 20, 0]
    counted = binomtest(20, 30).proportion_ci(method="wilson")
    assert shares.low["river"] < counted.low and shares.high["river"] > counted.high - 0.02
    assert run.tables["accuracy"].loc[0, ["examples", "accuracy", "commonest"]].tolist() == [10, 1, 0.5]


def test_one_example_a_sense_is_enough_and_an_example_keeps_its_sense():
    run = tag(senses=pd.DataFrame(bank_inventory(1)), language="en")
    assert list(run.tables["tags"].sense) == list(NEW.gold) and "cannot be estimated" in " ".join(run.notes)
    corrected = pd.concat([INVENTORY, NEW[:1].assign(sense="money")])
    assert tag(senses=corrected).tables["tags"].loc[0, ["sense", "confidence"]].tolist() == ["money", 1]


def test_every_usage_in_text_is_tagged_from_the_command_line(cli, tmp_path, tiny_bert):
    lines = running_text(130)
    (tmp_path / "1990-a.txt").write_text("\n".join([*lines, lines[0], "A bank, and a bank."]))
    INVENTORY.to_csv("inventory.csv", index=False)
    arguments = ["tag", "1990-a.txt", "--encoder", f"hf:{tiny_bert}", "--language", "nl", "--out", "out"]
    assert "--senses" in cli(*arguments, status=2).err
    arguments += ["--senses", "inventory.csv", "--name-pattern", "{year}-*", "--words", "list.txt"]
    (tmp_path / "list.txt").write_text("word,forms\nbank,banks\n")
    assert "no column 'yaer'" in cli(*arguments, "--by", "yaer", status=2).err
    assert "Tagged 263 usages" in cli(*arguments, "--by", "Year").out
    tags = pd.read_csv("out/tables/tags.csv")
    assert (
        tags.id.is_unique and set(tags.year) == {1990} and tags.source[0].endswith("1990-a.txt, paragraph 1")
    )


def test_words_are_matched_across_parts_of_speech_and_others_are_counted():
    senses = INVENTORY.assign(word=np.where(INVENTORY.sense == "river", "bank.v", "bank_nn"))
    usages = pd.concat([NEW.assign(pos=None), NEW[:2].assign(pos="n"), NEW[:3].assign(pos="a")])
    run = tag(usages, senses, encoder=Context())
    assert list(run.tables["tags"].sense[:45]) == list(
        NEW.gold.map({"river": "bank.v: river", "money": "bank_nn: money"})
    )
    assert list(run.tables["tags"].nearest_sense[45:]) == ["money"] * 2
    assert any("3 usages" in note and "bank.a" in note for note in run.notes)
    with pytest.raises(ProbekitError, match="the inventory lacks: kettle"):
        tag(pd.DataFrame(bank_usages(KITCHEN, 3, word="kettle")))


class Context(Bag):
    def encode(self, usages, runtime):
        return super().encode([probekit.Usage("", u.text, u.start, u.end) for u in usages], runtime)


def as_saved(frame, how, path):
    """The file that a spreadsheet makes of our CSV."""
    sheet = pd.read_csv(io.StringIO(to_csv(frame)), keep_default_na=False)
    if "lost" in how:
        sheet = sheet.map(lambda cell: cell.removeprefix("'") if isinstance(cell, str) else cell)
    sheet = sheet.sample(frac=1, random_state=0)
    if "xlsx" in how:
        with pd.ExcelWriter(path := path.with_suffix(".xlsx")) as writer:
            sheet.to_excel(writer, index=False)
            for cell in (
                cell for row in writer.sheets["Sheet1"].rows for cell in row if cell.data_type == "f"
            ):
                cell.data_type = "s"
    else:
        sheet.rename(columns=str.title).to_csv(path, sep=";", index=False, encoding="utf-8-sig")
    return path


@pytest.mark.parametrize("how", ["csv kept", "csv lost", "xlsx kept", "xlsx lost"])
def test_an_inventory_survives_a_spreadsheet(tmp_path, how):
    signs = ["- ", "= ", "+ ", "@ ", ""] * 2
    shift = np.array([len(sign) for sign in signs])
    senses = INVENTORY.assign(text=signs + INVENTORY.text, start=4 + shift, end=8 + shift, id="1")
    senses["sense"] = senses.sense.replace({"river": "=river"})
    usages = pd.concat([NEW, senses.drop(columns=["sense", "id"])])
    saved = tag(usages, as_saved(senses, how, tmp_path / "saved.csv"))
    assert saved.tables["tags"].equals(tag(usages, senses).tables["tags"])
    assert set(saved.tables["tags"].sense) == {"=river", "money"} and "no known form" not in " ".join(
        saved.notes
    )


def test_an_inventory_s_faults_are_told():
    untidy = INVENTORY.assign(sense=["river"] * 3 + ["River ", None] + ["money"] * 5)
    notes = " ".join(tag(senses=untidy).notes)
    assert "'River' of bank is taken as 'river'" in notes and "no sense in 1 of its rows" in notes
    assert "several senses" in " ".join(
        tag(senses=pd.concat([INVENTORY, INVENTORY[:1].assign(sense="money")])).notes
    )
    assert tag(senses=pd.concat([INVENTORY] * 3)).tables["accuracy"].examples[0] == 10
    for senses, fault in (
        (INVENTORY.drop(columns="sense"), "no 'sense'"),
        (INVENTORY.assign(sense=""), "gives no usage a sense"),
        (INVENTORY.assign(cluster=1, encoder=list("ab") * 5), "two encoders"),
        ("nowhere.csv", "does not exist"),
    ):
        with pytest.raises(ProbekitError, match=fault):
            tag(senses=senses)


def test_the_senses_table_is_an_inventory_that_is_never_overwritten(tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(running_text()))
    found = probekit.senses("text.txt", ["bank", "kettle"], encoder=Bag(), out="out").tables
    assert found["senses"].sense.notna().all() and set(found["senses"].sense) == set(found["clusters"].sense)
    path = tmp_path / "out" / "tables" / "senses.csv"
    before = path.read_bytes()
    with pytest.raises(ProbekitError, match="is an input"):
        probekit.senses(path, "bank", encoder=(unused := Counting()), out="out")
    with pytest.raises(ProbekitError, match="is an input"):
        probekit.senses(path, "bank", encoder=Bag()).save("out")
    assert path.read_bytes() == before and not unused.calls
    path.write_bytes(edited := b"".join(before.splitlines(keepends=True)[:-5]))
    tags = tag("text.txt", path, language="en", out="out").tables["tags"].set_index("id")
    assert path.read_bytes() == edited and tags.sense.equals(
        found["senses"].set_index("id").sense[tags.index]
    )


class Counting(Bag):
    calls = 0

    def encode(self, usages, runtime):
        self.calls += 1
        return super().encode(usages, runtime)


class Cached(Bag):
    encoded = 0

    def fingerprint(self):
        return "1"

    def encode(self, usages, runtime):
        Cached.encoded += len(usages)
        return super().encode(usages, runtime)


@pytest.mark.parametrize("senses", [INVENTORY, pd.DataFrame(bank_dictionary())], ids=["shown", "defined"])
def test_a_round_with_new_answers_encodes_nothing(senses):
    text = pd.concat([NEW, pd.DataFrame(bank_usages(KITCHEN, 12, gold="kitchen"))], ignore_index=True)
    inventory = answered(tag(text, senses, encoder=Cached()), senses)
    Cached.encoded = 0
    run = tag(text, inventory, encoder=Cached())
    assert run.tables["shares"].checked[0] == 30 and len(run.tables["gaps"]) == 1 and Cached.encoded == 0


def test_a_round_through_a_lens_loads_no_model(downloaded, monkeypatch):
    options = {"encoder": downloaded("bert"), "language": "en"}
    text = pd.concat([NEW[::4], pd.DataFrame(bank_usages(KITCHEN, 8, gold="kitchen"))], ignore_index=True)
    first = tag(text, **options)
    monkeypatch.delattr("probekit_plugins.encoders.huggingface.loading.load")
    run = tag(text, answered(first, INVENTORY), **options)
    assert "the lens is" in " ".join(run.notes) and run.tables["shares"].checked[0] == 20
    assert len(run.tables["gaps"])


def test_a_gap_s_most_typical_usage_heads_the_doubtful():
    run = tag(pd.concat([NEW, pd.DataFrame(bank_usages(KITCHEN, 12))], ignore_index=True), check=0, doubt=1)
    (usage, proposal), *others = queue_of(run, "Most doubtful")
    assert "gap" in proposal.remark and set(usage.text.split()) & set(KITCHEN) and len(others) == 45


@pytest.mark.parametrize(
    ("cut", "periods"), [("decade", ["1990s", "2020s"]), (2000, ["1990 to 1995", "2020"])]
)
def test_dates_are_cut_into_periods(cut, periods):
    text = NEW.assign(year=["1995"] * 5 + list(NEW.year[5:]))
    usages = tag(text, by="year", cut=cut).tables["shares_by"].groupby("value").usages.sum()
    assert usages.to_dict() == dict(zip(periods, [30, 15], strict=True))
    with pytest.raises(ProbekitError, match="--by"):
        tag(cut=cut)
    with pytest.raises(ProbekitError, match="no date"):
        tag(by="gold", cut=cut)


def test_edits_in_python_keep_track_of_what_none_ruled_out():
    text = pd.concat([NEW, pd.DataFrame(bank_usages(KITCHEN, 12, gold="kitchen"))], ignore_index=True)
    inventory = probekit.Inventory(answered(tag(text), INVENTORY), language="de")
    nones = len(inventory.examples.with_no_sense("bank"))
    assert len(inventory.rename("river", "shore").examples.with_no_sense("bank")) == nones > 0
    assert not inventory.move(inventory.usages.id[0], "new").examples.with_no_sense("bank")


def test_an_inventory_in_python_loads_its_model_once(tiny_bert, monkeypatch):
    from probekit_plugins.encoders.huggingface import loading

    loads, load = [], loading.load
    monkeypatch.setattr(loading, "load", lambda *given: loads.append(1) or load(*given))
    options = {"encoder": f"hf:{tiny_bert}", "language": "nl"}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        inventory = probekit.Inventory(INVENTORY, **options)
        sentences, usages = inventory.tag(["Nothing here.", *NEW.text]), inventory.tag(NEW)
        assert inventory.tag([]).empty and len(loads) == 1
    expected = tag(**options).tables["tags"]
    assert list(sentences.sentence) == list(range(46)) and pd.isna(sentences.word[0])
    for found in (sentences[1:], usages):
        assert list(found.nearest_sense) == list(expected.nearest_sense)
        assert list(found.confidence) == pytest.approx(list(expected.confidence), abs=1e-3, nan_ok=True)


@pytest.mark.parametrize("by", ["source", "meta_source", None])
def test_shares_by_the_input_s_own_source_count_spellings_as_one(by):
    run = tag(
        NEW.assign(source=["Times"] * 20 + ["times "] * 5 + ["Post"] * 15 + ["NA", None] * 2 + [""]), by=by
    )
    shares = run.tables["shares_by"].query("column == 'source'")
    assert shares.groupby("value").usages.sum().to_dict() == {"(empty)": 5, "Post": 15, "Times": 25}
    assert "as 'Times'" in " ".join(run.notes)


def test_rows_that_teach_nothing_are_told():
    blank = pd.DataFrame(
        bank_usages(KITCHEN, 2, sense="(None of these)") + bank_usages(KITCHEN, 2, word="pot")
    )
    run = tag(senses=pd.concat([INVENTORY, blank]))
    assert run.tables["shares"].equals(tag().tables["shares"])
    assert "no sense in 4 of" in " ".join(run.notes) and "words: pot." in " ".join(run.notes)


def test_mistakes_in_an_inventory_are_named(tmp_path):
    with pytest.raises(ProbekitError, match=r"with and without a part of speech: bank, bank\.n"):
        tag(senses=INVENTORY.assign(pos=INVENTORY.sense.map({"river": "n"})))
    (tmp_path / "text.txt").write_text("Nothing to find.")
    with pytest.raises(ProbekitError, match="no usage of bank"):
        tag(tmp_path / "text.txt")
    INVENTORY.assign(note="é").to_csv(tmp_path / "latin.csv", encoding="cp1252")
    with pytest.raises(ProbekitError, match="with --senses-encoding"):
        tag(senses=tmp_path / "latin.csv")


def test_a_ready_inventory_says_what_it_cannot_tag():
    inventory = probekit.Inventory(INVENTORY, encoder=Bag(), language="de")
    with pytest.raises(ProbekitError, match="Sentence 1, counted from 0, is no text"):
        inventory.tag(pd.Series(["The bank.", None]))
    with pytest.raises(ProbekitError, match="as a list"):
        inventory.tag({"a": "The bank."})
    with pytest.warns(UserWarning) as warned:
        assert list(inventory.tag("Nothing is here.").text) == ["Nothing is here."]
    with pytest.raises(ProbekitError, match=r"docs\.csv does not exist"):
        inventory.tag("docs.csv")
    notes = " ".join(str(warning.message) for warning in warned)
    assert "no usage of the inventory's words" in notes and "has no lens" in notes


def test_a_word_with_a_stray_period_is_told():
    run = tag(senses=INVENTORY.assign(word=["bank.", *INVENTORY.word[1:]]))
    assert "'bank.' and 'bank' are taken as different words" in " ".join(run.notes)


def test_a_value_with_no_usage_is_listed(tmp_path):
    pd.concat([NEW[["text", "year"]], pd.DataFrame({"text": ["Nothing."], "year": ["2000"]})]).to_csv("d.csv")
    shares = tag(tmp_path / "d.csv", language="en", by="year", out="out").tables["shares_by"]
    assert shares.groupby("value").usages.sum().to_dict() == {"1990": 30, "2000": 0, "2020": 15}
    assert list(shares.share.isna()) == list(shares.value == "2000")


def test_an_entry_quotes_the_approved_examples_and_never_a_refused_one():
    choices = ["no", "Yes", None, None, None] + ["no"] * 4 + [None]
    run = tag(senses=INVENTORY.assign(checked="yes", **{"In entry": choices}))
    quoted = run.tables["examples"].query("checked")
    assert set(quoted.text) == set(INVENTORY.text[[1, 9]])
    assert [
        text.split()[-1] for text in INVENTORY.text[:5] if text[9:] in run.result.files["entries.tei.xml"]
    ] == ["item1x1"]
