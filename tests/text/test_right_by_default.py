"""Inputs that could give a wrong count with no error."""

# A sample file reads best on one line.
# ruff: noqa: E501

import sys
from pathlib import Path

import pytest

import probekit
from probekit import ProbekitError, Usage
from probekit.analysis.copies import without_near_copies
from probekit.language.parts_of_speech import is_known_tag, is_name, word_class
from samples import eurosense_sentence
from support import spacy_model

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def found(content, word, name="a.txt", **options):
    Path(name).write_text(content, encoding="utf-8")
    return probekit.find(name, word, **options)


def tei(body, sources=""):
    header = f"<teiHeader><fileDesc><sourceDesc>{sources}</sourceDesc></fileDesc></teiHeader>"
    return f"<TEI>{header}<text>{body}</text></TEI>"


@pytest.mark.parametrize(
    ("sources", "dates"),
    [
        (
            {"digitalSource": 2000, "printSource": 1830, "firstEdition": 1844},
            {
                "date": "1844",
                "date_digitalsource": "2000",
                "date_printsource": "1830",
                "date_firstedition": "1844",
            },
        ),
        ({"reprint": 1910, "print": 1850}, {"date": "1850", "date_reprint": "1910", "date_print": "1850"}),
        ({"digitalSource": 2000}, {"date_digitalsource": "2000"}),
    ],
)
def test_a_novel_has_the_date_of_its_first_edition(sources, dates):
    listed = "".join(f'<bibl type="{kind}"><date>{year}</date></bibl>' for kind, year in sources.items())
    table = found(tei("<p>A bank.</p>", listed), "bank", "a.xml")
    assert table.filter(like="date").iloc[0].to_dict() == dates


@pytest.mark.parametrize(
    "body",
    [
        "<s><choice><orig><w>Teh</w></orig><reg><w>The</w></reg></choice> <w>bank</w> <w>shut</w></s>",
        "<s><w>The</w> <choice><unclear><w>bank</w></unclear><unclear><w>banks</w></unclear></choice> <w>shut</w></s>",
        "<s><w>The</w> <w><choice><unclear>bank</unclear><unclear>hank</unclear></choice></w> <w>shut</w></s>",
        "<p>The bank<index><term>banks</term></index> shut</p>",
        "<p>The b<am>~</am><ex>an</ex>k shut</p>",
        "<p>The bank <app>\n<rdg>fell</rdg>\n<lem>shut</lem><wit>A B</wit></app></p>",
        "<p>The <app><rdg>bank</rdg><rdg>banks</rdg></app> shut</p>",
        "<p>The <choice><sic>bnak</sic><corr>b<choice><am>~</am><ex>an</ex></choice>k</corr></choice> shut</p>",
    ],
)
def test_tei_gives_one_reading(body):
    assert list(found(tei(body), "bank", "a.xml").text) == ["The bank shut"]


TAGS = {
    "n": "NN NNS NOUN ND1 NN1 NN2 NNA NNB NNL1 NNL2 NNO NNO2 NNT1 NNT2 NNU NNU1 NNU2 NN0 NN1-VVB nn1_vv0 nn-tl "
    "nns$ NN121 NC NMEA NOM nounpl N(soort,ev) Ncmsn NCMS000 NNFS1-----A---- subst:sg:nom:f NN.UTR.SIN",
    "v": "VB VBD VBZ VERB VB0 VBDR VBDZ VBM VBR VD0 VDD VDG VDI VDN VDZ VH0 VHI VV0 VVGK VVI VVNK VVB VVB-NN1 VVP "
    "bedz hvd doz VVFIN VVIZU VLfin VLadj VSinf VER:pres verbpastsg WW(pv,tgw) Vmip3s VMIP3S0 VB-S---3P-AA--- fin:sg",
    "a": "JJ JJR JJT JK AJ0 AJC AJ0-NN1 ADJ ADJA ADJD Afp Afpms Agpmsny AQ0MS0 ADJ(prenom) AAFS1----1A---- adj:sg",
    "r": "RB RBR ADV RA REX RG RGQ RGR RL RR RRQV RRR RRT RT RR21 AV0 AVQ ql Rgp BW() Dg-------1A----",
}


@pytest.mark.parametrize("kind", TAGS)
def test_each_tag_set_s_open_classes(kind):
    assert [tag for tag in TAGS[kind].split() if word_class(tag) != kind] == []


def test_names_and_closed_classes_are_none_of_them():
    names = ["PROPN", "NNP", "NNPS", "NP", "NP0", "NP1", "NPM1", "np-tl", "NE", "NAM", "Npmsn", "N(eigen,ev)"]
    others = [
        "AUX",
        "MD",
        "VM",
        "VM0",
        "VAFIN",
        "RP",
        "AT",
        "II31",
        "DD1",
        "PPHS1",
        "APPR",
        "PTKVZ",
        "$.",
        "X",
    ]
    assert all(map(is_name, names)) and not any(map(is_name, others))
    assert all(is_known_tag(tag) and word_class(tag) not in "nvar" for tag in names + others)


def test_no_tag_is_dropped_in_silence():
    def springs(*tags):
        return found(
            "".join(f"the\tAT\tthe\nspring\t{tag}\tspring\n.\t.\t.\n" for tag in tags), "spring.n", "a.vrt"
        )

    table = springs(*["NNT1"] * 7, *["NN1"] * 3, "VV0")
    assert len(table) == 10 and "spring.n (1 as VV0)" in " ".join(table.attrs["notes"])
    with pytest.raises(ProbekitError, match=r"what part of speech these tags are: QQ7 \(7\)"):
        springs(*["QQ7"] * 7, *["NN1"] * 3)


@pytest.mark.parametrize("options", [{}, {"columns": ["id", "word", "pos", "lemma"]}])
def test_vertical_text_with_numbered_tokens_and_loose_tags(options):
    tags = '<doc title="The "Big" Bank" year="1990">\n<text_genre short story>\n<s>\n'
    table = found(f"{tags}1\tA\tDT\ta\n2\tbank\tNN\tbank\n3\t<\tSYM\t<\n</s>\n", "bank.n", "a.vrt", **options)
    assert table.iloc[0][["text", "title", "year", "genre"]].tolist() == [
        "A bank <", 'The "Big" Bank', "1990", "short story"
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("language", "word", "usages", "others"),
    [
        ("en", "interest", ["It interests me.", "They interested him."], ["An interesting idea.", "It is interesting."]),
        ("en", "bore", ["He is boring me."], ["A very boring film."]),
        ("en", "build", ["They are building houses."], ["The building fell."]),
        ("en", "see", ["I saw it.", "Ann saw nothing."], ["The saw is blunt."]),
        ("en", "saw", ["The saw is blunt.", "He sawed it."], ["I saw it.", "Ann saw the dog."]),
        ("en", "grind", ["She ground the coffee."], ["It fell on the ground."]),
        ("en", "bill", ["The Bill was passed.", "Bill me later."], ["Bill said so.", "I met Bill.", "Bill Gates left."]),
        ("en", "state", ["Member States agree.", "The State pays."], ["The United States pays.", "He left Ohio State."]),
        ("en", "baker", ["A baker came."], ["Mr. Baker came.", "Then John Baker came."]),
        ("en", "apple", ["Apple trees grow."], ["Apple announced a phone.", "She works at Apple."]),
        ("en", "bank", ["We sat on the Bank of the River.", "Why Every Bank Must Fail"], ["The Bank of England met."]),
        ("en", "parliament", ["It is for Parliament to say."], []),
        ("fr", "boulanger", ["Le boulanger dort."], ["Voici M. Boulanger."]),
        ("de", "Koch", ["Der Koch schläft."], ["Das sagt Herr Koch."]),
        ("de", "schlagen", ["Er schlug ihn, und sie las vor."], ["Er schlug einen Plan vor.", "Er schlug es, wie ich weiß, vor."]),
        ("nl", "bellen", ["Hij belt vaak."], ["Hij belt zijn moeder op."]),
    ],
)  # fmt: skip
def test_a_look_alike_is_left_out_and_counted(language, word, usages, others):
    table = found("\n\n".join(usages + others), word, language=language)
    assert list(table.text) == usages
    assert not others or "Left out as" in " ".join(table.attrs["notes"])


def test_a_look_alike_can_be_asked_for():
    assert len(found("Bill said so. I met Bill.", "Bill")) == 2
    assert len(found("An interesting idea. A running man.", ["interesting", "running"])) == 2
    assert len(found("I saw it.", "saw", match="form")) == 1


@pytest.mark.parametrize(
    ("language", "text", "forms"),
    [
        ("en", "We run fast. It was a good run. He gave it up.", {"run.n": {"run": 1}, "give up": {"gave … up": 1}}),
        ("de", "Er schlug einen Plan vor. Er schlug ihn.", {"vorschlagen": {"schlug … vor": 1}, "schlagen": {"schlug": 1}}),
    ],
)  # fmt: skip
def test_a_grammar_is_taken_where_a_word_needs_one(language, text, forms):
    spacy_model(language)
    table = found(text, list(forms), language=language)
    assert table.attrs["forms"] == forms and f"read by {language}_core" in " ".join(table.attrs["notes"])


@pytest.fixture
def hub(monkeypatch):
    """No model is installed, and the hub has those that a test puts here."""
    models = {}
    monkeypatch.setattr("probekit_plugins.analysers.spacy_files.find_spec", lambda name: None)
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda name, **options: models[name])
    return models


def test_with_no_grammar_the_command_that_gets_one_is_named(hub):
    for word in ("run.n", "give up"):
        with pytest.raises(ProbekitError, match=f"{word}.*python -m spacy download en_core_web_sm"):
            found("A run. He gave it up.", word)
    with pytest.raises(ProbekitError, match="no model for 'tr'"):
        found("Bir ev.", "ev.n", language="tr")
    assert len(found("A run. He gave up.", ["run", "give up"])) == 2


def test_a_grammar_is_downloaded(hub):
    spacy_model("en")
    __import__("en_core_web_sm")
    package = Path(sys.modules["en_core_web_sm"].__file__).parent
    hub["spacy/en_core_web_sm"] = next(package.glob("en_core_web_sm-*"))
    assert list(found("We run fast. It was a good run.", "run.n").text) == ["It was a good run."]


def test_usages_with_no_part_of_speech_are_not_taken_for_one():
    with pytest.raises(ProbekitError, match=r"row 2 has no part of speech"):
        found("word,text\nrun,We run.\n", "run.n", "a.csv")


def test_near_copies_count_once_in_a_sample():
    posts = [f"RT @user{n}: The bank is shut https://t.co/{n} #news{n}" for n in range(40)]
    table = found("\n\n".join([*posts, "The bank is shut!", "The bank is open."]), "bank", usages=10)
    assert len(table) == 2 and table.attrs["forms"]["bank"] == {"bank": 42}


def test_a_long_reprint_is_a_copy_and_a_short_variant_is_not():
    long = "the bank said on Monday that it would shut nine of its branches in the north before the year ends"
    texts = [long, long.replace("Monday", "Mondav"), "the bank shut at 5", "the bank shut at 6"]
    kept = without_near_copies([Usage("bank", text, 4, 8) for text in texts])
    assert [usage.text for usage in kept] == [long, *texts[2:]]


def test_what_was_found_in_a_folder_is_not_found_again():
    Path("corpus").mkdir()
    Path("corpus/a.csv").write_text("text\nA bank.\nThe bank.\n")
    assert [len(probekit.find("corpus", "bank", out="corpus/hits.csv")) for _ in range(3)] == [2, 2, 2]


def test_text_in_another_language_is_not_read_as_english():
    text = "Die Bank ist seit dem Morgen zu, und wir gehen nicht mehr in die Stadt. " * 9
    with pytest.raises(ProbekitError, match="add --language de"):
        found(text, "bank")


def test_eurosense_leaves_out_a_text_in_another_language():
    texts = [
        "La banque est fermée depuis ce matin .",
        "The banque has been shut since this morning , and we know why .",
    ]
    tags = [("fr", "banque", "banque", "bn:1n")]
    sentences = "".join(eurosense_sentence(number, "fr", text, tags) for number, text in enumerate(texts))
    Path("a.xml").write_text(f"<corpus>{sentences}</corpus>", encoding="utf-8")
    corpus = probekit.build("corpus", "eurosense:fr", path="a.xml").component
    assert [usage.text for usage in corpus.usages()] == texts[:1]
    assert corpus.provenance().dropped == {"annotations of a text in another language": 1}
