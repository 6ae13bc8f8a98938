import runpy
import zipfile

import pytest

import probekit
from probekit_plugins.corpora import semcor_sample
from support import ROOT

SENTENCE = """<contextfile><context><p><s snum="1">
<wf lemma="group" wnsn="1" lexsn="1:03:00::" pn="group">Fulton</wf>
<wf lemma="take_place" wnsn="1" lexsn="2:30:00::">took_place</wf>
<wf lemma="say" wnsn="2;1" lexsn="2:32:15::;2:32:00::">said</wf>
<wf lemma="future" wnsn="0" lexsn="5:00:00:subsequent:00">future</wf>
<punc>,</punc><wf pos="DT">the</wf>
<wf lemma="dry" wnsn="2" lexsn="5:00:00:humorous:00">driest</wf>
</s></p></context></contextfile>"""


@pytest.fixture
def tiny_semcor(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "semcor.zip", "w") as archive:
        archive.writestr("semcor/brown1/tagfiles/br-a01.xml", SENTENCE)
        archive.writestr("semcor/brownv/tagfiles/br-a02.xml", "<contextfile/>")
    cli("data", "get", "semcor", "--from", "semcor.zip")


def test_the_rules_for_odd_tags(tiny_semcor):
    corpus = probekit.build("corpus", "semcor").component
    (usage,) = corpus.usages()
    assert (usage.key, usage.form, usage.sense) == ("dry.a", "driest", "dry%5:00:00:humorous:00")
    assert usage.text == "Fulton took_place said future , the driest"
    assert sorted(corpus.provenance().dropped.values()) == [1, 1, 1, 1]
    lenient = probekit.build(
        "corpus", "semcor", several_senses="first", retired_senses="keep", multiwords="keep"
    )
    assert [u.sense for u in lenient.component.usages()][:2] == ["take_place%2:30:00::", "say%2:32:15::"]
    assert "group" not in {usage.word for usage in lenient.component.usages()}


@pytest.mark.paper
def test_every_tagged_token_is_kept_or_counted(shared):
    corpus = probekit.build("corpus", "semcor").component
    assert len(corpus.usages()) + sum(corpus.provenance().dropped.values()) == 234_136


@pytest.mark.paper
def test_the_sample_is_what_its_script_makes(shared):
    import lzma

    made = runpy.run_path(str(ROOT / "scripts" / "make_semcor_sample.py"))["make"]()
    assert lzma.decompress(made) == lzma.decompress(semcor_sample.PATH.read_bytes())


def test_the_sample_is_small_and_carries_its_notice():
    sample = semcor_sample.SemCorSample()
    assert semcor_sample.PATH.stat().st_size < 1_000_000
    assert "Copyright 1997 by Princeton University" in sample._content["notice"]
    assert {usage.key for usage in sample.usages()} == set(sample.sense_counts())
