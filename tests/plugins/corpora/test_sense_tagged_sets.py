import tarfile

import pytest

import probekit

DOCUMENT = """<SimpleWsdDoc name="a">
<word text="Hello" break_level="NO_BREAK"/>
<word text="Banks" lemma="Bank" pos="NOUN" sense="/dictionary/m_1.001" break_level="SENTENCE_BREAK"/>
<word text="&#39;" break_level="NO_BREAK"/>
<word text="up" lemma="up" pos="PRT" sense="/dictionary/m_2.001" break_level="LINE_BREAK"/>
</SimpleWsdDoc>"""


@pytest.mark.parametrize("is_packed", [False, True])
def test_noad_from_a_folder_or_an_archive(tmp_path, is_packed):
    root = tmp_path / "data" / "noad"
    (texts := (tmp_path if is_packed else root) / "masc").mkdir(parents=True)
    (texts / "a.xml").write_text(DOCUMENT)
    if is_packed:
        root.mkdir(parents=True)
        with tarfile.open(root / "noad.tar.gz", "w:gz") as archive:
            archive.add(texts, "masc")
    corpus = probekit.build("corpus", "noad").component
    [usage] = corpus.usages()
    assert (usage.key, usage.text, usage.form, usage.sense) == ("bank.n", "Banks' up", "Banks", "m_1.001")
    assert sum(corpus.provenance().dropped.values()) == 1
    with pytest.raises(probekit.Unavailable, match="data get noad"):
        probekit.build("corpus", "noad", part="semcor").component.usages()


@pytest.mark.paper
def test_noad_has_its_published_number_of_labels(shared):
    corpus = probekit.build("corpus", "noad").component
    assert len(corpus.usages()) + sum(corpus.provenance().dropped.values()) == 253_752


def test_semcor_wsi_s_spans_select_their_lemmas(shared):
    usages = probekit.build("corpus", "semcor-wsi").component.usages()
    assert len(usages) == 15_308 and all(usage.sense.startswith(f"{usage.word}%") for usage in usages)
    assert sum(usage.form.lower()[0] == usage.word[0] for usage in usages) > 0.95 * len(usages)
