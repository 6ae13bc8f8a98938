import gzip
import shutil

import nltk
import pytest

import probekit
from probekit import ProbekitError


def lexicon(name):
    return probekit.build("lexicon", name).component


@pytest.mark.paper
def test_wordnet_counts_the_exact_lemma_as_nltk_s_reader_does(shared):
    nltk.data.path.append(str(shared / "data" / "nltk_data"))
    with pytest.warns(UserWarning, match="multilingual"):
        reader = nltk.corpus.reader.WordNetCorpusReader(nltk.data.find("corpora/wordnet.zip/wordnet/"), None)
    wordnet = lexicon("wordnet")
    for word, pos in [
        ("dry", "a"),
        ("glasses", "n"),
        ("saw", "v"),
        ("bank", None),
        ("africa", "n"),
        ("take_place", "v"),
    ]:
        assert wordnet.sense_count(word, pos, "en") == len(
            {lemma.synset() for lemma in reader.lemmas(word, pos)}
        )
    assert [
        wordnet.sense_count(*asked, "en") for asked in [("dry", "JJ"), ("glasses", "NOUN"), ("saw", "v")]
    ] == [16, 1, 1]
    assert wordnet.sense_count("banks", "v", "en") is None


def test_nltk_s_reason_for_refusing_reaches_the_user(shared, tmp_path, monkeypatch):
    pytest.importorskip("nltk", "3.10", reason="Older versions read a folder that others can write to.")
    folder = tmp_path / "data" / "nltk_data" / "corpora"
    folder.mkdir(parents=True)
    shutil.copy(shared / "data" / "nltk_data" / "corpora" / "wordnet.zip", folder)
    folder.parent.chmod(0o775)
    monkeypatch.setenv("PROBEKIT_DATA", str(tmp_path / "data"))
    with pytest.raises(ProbekitError, match="writable"):
        lexicon("wordnet").source("en")


def test_the_open_multilingual_wordnet(tmp_path):
    folder = tmp_path / "data" / "nltk_data" / "corpora" / "omw-1.4" / "ell"
    folder.mkdir(parents=True)
    for path in (folder, *list(folder.parents)[:4]):
        path.chmod(0o755)
    rows = [
        "# Greek\tell",
        "001-n\tell:lemma\tΒάση",
        "001-n\tell:lemma\tβάση",
        "002-n\tlemma\tβάση",
        "003-s\tlemma\tβάση",
        "004-n\tell:def\t0\tβάση",
    ]
    (folder / "wn-data-ell.tab").write_text("\n".join(rows), encoding="utf-8")
    (folder / "wn-data-ell.tab").chmod(0o644)
    assert [lexicon("omw").sense_count("βάση", pos, "el") for pos in ("n", "a", None)] == [2, 1, 3]
    with pytest.raises(ProbekitError, match="counts:FILE"):
        lexicon("omw").source("de")


@pytest.mark.parametrize(
    ("language", "file", "lemmas", "counts"),
    [
        ("ar", "arb/wn-data-arb", ["وُجُود", "وجُود", "وجود"], {"وجود": 3, "وُجُود": 3}),
        ("he", "heb/wn-data-heb", ["חֵפֶץ", "!חָפֵץ", "GAP!"], {"חפץ": 2, "gap!": None}),
        ("zh", "cow/wn-data-cmn", ["可以+的", "可以", "C++"], {"可以": 2, "可以的": 1, "C": None, "C++": 1}),
        ("ro", "ron/wn-data-ron", ["[se] îneca", "îneca"], {"îneca": 2, "se îneca": 1}),
    ],
)
def test_a_wordnet_s_own_marks_are_no_part_of_a_word(tmp_path, language, file, lemmas, counts):
    (path := tmp_path / "data/nltk_data/corpora/omw-1.4" / f"{file}.tab").parent.mkdir(parents=True)
    path.write_text("".join(f"{at}-n\tlemma\t{lemma}\n" for at, lemma in enumerate(lemmas)), encoding="utf-8")
    for own in (path, *list(path.parents)[:5]):
        own.chmod(0o755)
    assert {word: lexicon("omw").sense_count(word, "n", language) for word in counts} == counts


@pytest.mark.parametrize(
    "content",
    [
        "bank\t18\nnull\t2\n",
        "bank\t18\nnull\t2\nTotal\t20\n",
        "\ufeffMy counts\r\n\r\nWord;Count\r\nBank;18,0\r\n;\r\nnull;2\r\n",
        "Counts from 2020\nbank,18\nnull,2\n",
        "word,pos,senses\nbank,NOUN,10\nbank,VERB,8\nnull,,2\n",
        "bank.n\t10\nbank.v\t8\nnull\t2\n",
    ],
)
def test_a_user_s_counts(tmp_path, content):
    (tmp_path / "c.txt").write_bytes(content.encode())
    counts = lexicon("counts:c.txt")
    assert [counts.sense_count(word, None, None) for word in ("bank", "null", "total")] == [18, 2, None]
    assert counts.frequency("BANK", None) == 18
    assert counts.sense_count("bank", "n", None) == (10 if "10" in content else 18)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\t1\nb\t1,234\n", "row 2.*thousands"),
        ("a\t1\na\t2\n", "row 2.*another number"),
        ("a\nb\n", "no rows"),
    ],
)
def test_unclear_counts_are_refused(tmp_path, content, message):
    (tmp_path / "c.txt").write_text(content)
    with pytest.raises(ProbekitError, match=message):
        lexicon("counts:c.txt").source(None)


def test_frequencies(shared):
    assert lexicon("oscar").frequency("père", "fr") == 3314834
    assert lexicon("wordfreq").frequency("the", "en") == pytest.approx(0.054, abs=0.005)
    assert lexicon("wordfreq").frequency("qzxqzx", "en") is None


def test_ppdb_s_official_format_and_plain_pairs(shared, tmp_path):
    (tmp_path / "official.gz").write_bytes(
        gzip.compress((shared / "formats" / "ppdb-2.0-excerpt.txt").read_bytes())
    )
    assert "telephone" in lexicon("ppdb:official.gz").paraphrases("phone")
    pairs = lexicon("ppdb")
    assert "shiny" in pairs.paraphrases("bright") and "bright" in pairs.paraphrases("shiny")
