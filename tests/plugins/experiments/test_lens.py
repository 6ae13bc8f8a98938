import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import save_file
from scipy.linalg import subspace_angles
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score

import probekit
import tiny_models
from probekit import ProbekitError, defaults
from probekit.engine.cache.keys import weights_of
from probekit.gold import Answers
from probekit.meaning.space import lens_fitting, lens_for, read_lens, write_lens
from probekit.protocols import Definition
from support import Given, marked, noise, two_sense_word

pytestmark = pytest.mark.usefixtures("undrawn_figures")


class Muddled:
    """Senses lie in four dimensions, and the topic, which matters more, in the other twenty."""

    def __init__(self, version="1"):
        self.version, self.seen = version, 0

    def layers(self):
        return [0, 1, 2, 3, 4]

    def fingerprint(self):
        return self.version

    def encode(self, usages, runtime):
        self.seen += len(usages)
        return np.array([self._vector(usage) + 0.1 * noise(usage.text, 5, 24) for usage in usages])

    def _vector(self, usage):
        sense = noise(usage.sense, 4) + 0.3 * noise(("use", usage.text), 4)
        return np.concatenate([sense, noise(("topic", usage.text), 20)])


def labelled(words=60, name="w"):
    return [usage for number in range(words) for usage in two_sense_word(f"{name}{number}", 8)]


@pytest.fixture
def trained():
    return probekit.train_lens(Muddled(), "my.lens", labelled())


def test_with_one_word_and_no_ridge_it_is_discriminant_analysis(monkeypatch):
    monkeypatch.setattr(lens_fitting, "_RIDGE", 0)
    senses = np.repeat(np.arange(4), 30)
    vectors = (noise(0, 4, 9)[senses] + noise(1, 120, 9) @ noise(2, 9, 9)) * np.arange(1, 10)
    scatter = lens_fitting.Scatter()
    scatter.add(vectors, senses)
    (centre, _), projection = scatter.mean_and_variance(), scatter.projection(3)
    expected = LinearDiscriminantAnalysis(solver="eigen").fit(vectors, senses).scalings_
    for axis in range(3):
        assert subspace_angles(projection[:, [axis]], expected[:, [axis]])[0] < 1e-6
    mapped = (vectors - centre) @ projection
    assert np.mean([mapped[senses == own].var(axis=0, ddof=1).sum() for own in range(4)]) == pytest.approx(1)


def test_a_fit_does_not_depend_on_how_words_are_batched(monkeypatch):
    words = [(noise(n, 12, 6), np.arange(12) % 3) for n in range(10)]
    whole, batched = lens_fitting.Scatter(), lens_fitting.Scatter()
    for word in words:
        whole.add(*word)
    monkeypatch.setattr("probekit.meaning.space.scatter._ROWS_AT_ONCE", 5)
    for word in words[::-1]:
        batched.add(*word)
    np.testing.assert_allclose(batched.projection(4), whole.projection(4), atol=1e-9)


def test_the_probe_s_auc_is_scikit_learn_s():
    vectors, senses = noise(0, 15, 4), np.arange(15) % 3
    unit, pairs = vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.triu_indices(15, 1)
    expected = roc_auc_score((senses[:, None] == senses)[pairs], (unit @ unit.T)[pairs])
    assert lens_fitting._auc(vectors, senses) == pytest.approx(expected)


def test_it_gains_on_unseen_lemmas_and_its_control_does_not(trained):
    probe = trained.tables["probe"].set_index("space")
    assert probe.auc["lens"] > 0.9 > 0.8 > max(probe.auc["standardised"], probe.auc["control"])
    assert probe.low["lens minus control"] > 0 and len(trained.tables["words"]) == 12
    lens = read_lens(Path("my.lens"))
    assert (lens.layers, len(lens.lemmas), lens.training["usages"]) == ([3, 4], 60, 960)


def test_labels_that_mean_nothing_give_a_warning():
    class Blind(Muddled):
        def _vector(self, usage):
            return noise(usage.text + "!", 24)

    assert "no clear gain" in str(probekit.train_lens(Blind(), None, labelled()))


def test_only_its_layers_are_cached_and_they_are_reused(trained, tmp_path):
    assert sum(own.stat().st_size for own in tmp_path.rglob("*.vectors")) < 960 * 24 * 4 * 4
    again, first = Muddled(), Path("my.lens").read_bytes()
    probekit.train_lens(again, "my.lens", labelled())
    assert again.seen == 0 and Path("my.lens").read_bytes() == first


def test_what_is_left_out_is_told(tmp_path):
    (tmp_path / "test words.txt").write_text("W1\nw2\n")
    extra = [*two_sense_word("alone")[:6], marked("No «label» here."), *two_sense_word("many", 45)]
    run = probekit.train_lens(Muddled(), "my.lens", [*labelled(), *extra], without="test words.txt")
    for part in ("32 of lemmas to leave out", "1 with no sense", "6 of words with one", "10 beyond 40"):
        assert part in " ".join(run.notes)
    assert not {"w1", "w2", "alone"} & read_lens(Path("my.lens")).lemmas


def test_lemmas_are_left_out_however_they_are_typed():
    usages = [*labelled(), *two_sense_word("take_place"), *two_sense_word("bank.n")]
    run = probekit.train_lens(Muddled(), "my.lens", usages, without=["take place", "Bank.n", "typo"])
    assert len(read_lens(Path("my.lens")).lemmas) == 60 and "does not hold typo" in " ".join(run.notes)


def test_declined_usages_are_not_counted():
    class Choosy(Muddled):
        def encode(self, usages, runtime):
            declined = {at: "it is new" for at, usage in enumerate(usages) if usage.word.startswith("new")}
            return probekit.Encoded(super().encode(usages, runtime), declined)

    assert "400 usages of 25 lemmas" in str(
        probekit.train_lens(Choosy(), None, labelled(25) + labelled(9, "new"))
    )
    with pytest.raises(ProbekitError, match="declines, gives 5"):
        probekit.train_lens(Choosy(), None, labelled(5) + labelled(30, "new"))


def test_a_folder_named_none_is_no_lens(tmp_path):
    (tmp_path / "none").mkdir()
    run = probekit.senses(labelled(1), encoder=Muddled(), lens="none")
    assert (
        "bundled SemCor sample" in str(run) and run.record["encodings"][1]["corpus"] == "a background sample"
    )


def test_the_only_definition_is_not_given_to_every_sense(trained, shared):
    clusters = probekit.senses(two_sense_word("zebra", 8), encoder=Muddled(), lens="my.lens").tables[
        "clusters"
    ]
    assert len(clusters) == 2 and clusters.reindex(columns=["definition"]).definition.count() == 1


def test_bad_requests_are_refused_before_encoding(tmp_path):
    encoder = Muddled()
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(ProbekitError, match="is there already"):
        probekit.train_lens(encoder, "thesis.tex", labelled())
    with pytest.raises(ProbekitError, match=r"at least 20 lemmas .* gives 5"):
        probekit.train_lens(encoder, "my.lens", labelled(5))
    with pytest.raises(ProbekitError, match="cannot be saved"):
        probekit.train_lens(encoder, "thesis.tex/my.lens", labelled())
    with pytest.raises(ProbekitError, match="one encoder"):
        probekit.train_lens([encoder, encoder], "my.lens", labelled())
    assert (encoder.seen, (tmp_path / "thesis.tex").read_text()) == (0, "mine")


def test_rank_agrees_with_a_reference_only_on_lemmas_that_the_lens_never_saw(trained):
    usages = [*labelled(5), *labelled(7, "new")]
    words = sorted({usage.word for usage in usages})
    pd.DataFrame({"word": words, "senses": range(1, 13)}).to_csv("counts.csv", index=False)
    run = probekit.rank(usages, encoder=Muddled(), lens="my.lens", reference="counts.csv")
    assert run.tables["ranking"].reference.count() == 12
    assert run.tables["agreement"].set_index("measure").words["polysemy with reference"] == 7


def test_senses_and_rank_are_better_through_it(trained):
    usages = labelled(15, "new")
    plain, through = (probekit.senses(usages, encoder=Muddled(), lens=own) for own in (None, "my.lens"))
    assert through.tables["words"].ari.mean() > plain.tables["words"].ari.mean() + 0.3
    assert "probekit train lens" in str(plain) and "my.lens (" in str(through)
    mixed = probekit.senses([*labelled(2), *usages[:16]], encoder=Muddled(), lens="my.lens").tables["words"]
    assert mixed.senses.notna().all() and list(mixed.dropna(subset="ari").word) == ["new0"]
    assert "here (" not in str(through)
    single = [replace(usage, sense="one") for usage in two_sense_word("single", 8)]
    ranking = probekit.rank([*usages, *single], encoder=Muddled(), lens="my.lens").tables["ranking"]
    assert ranking.word.iloc[-1] == "single" and ranking.low.iloc[-1] < 0 < ranking.high.iloc[-1]
    vectors = read_lens(Path("my.lens"))(Muddled().encode(single, None), range(5))
    assert ranking.polysemy.iloc[-1] == pytest.approx(np.log(vectors.var(axis=0, ddof=1).sum()), abs=1e-4)


@pytest.mark.parametrize(("lens", "language"), [("my.lens", "de"), ("my.lens", "en"), ("none", "en")])
def test_a_word_does_not_depend_on_the_others_in_its_file(trained, lens, language):
    alone, among = (
        probekit.senses(labelled(count, "new"), encoder=Muddled(), lens=lens, language=language).tables
        for count in (1, 6)
    )
    for name in ("senses", "words"):
        pd.testing.assert_frame_equal(alone[name], among[name][among[name].word == "new0"])


def test_the_dependence_that_remains_is_told():
    assert "may depend on which other words" in str(
        probekit.senses(labelled(2), encoder=Muddled(), language="de")
    )


def test_the_transform_and_the_benchmark_s_space(trained):
    encoder = Muddled()
    encoder.lenses = lambda: [Path("my.lens")]
    encoders, corpus = [encoder, {"name": Muddled("2"), "label": "other"}], Given(labelled(10, "new"))
    run = probekit.benchmark(encoders, corpus)
    assert set(run.tables["benchmark"].query("space == 'lens'").layer) == {"3 to 4"}
    assert "other has no lens" in str(run)
    recipe = {"experiment": "clusterability", "transforms": ["lens"]}
    assert "the lens is my.lens" in " ".join(probekit.run(recipe, corpora=corpus, encoders=encoder).notes)
    for change, message in (
        ({"layers": [4]}, "reads layer 3"),
        ({"transforms": ["normalise", "lens"]}, "after"),
    ):
        with pytest.raises(ProbekitError, match=message):
            probekit.run(recipe | change, corpora=corpus, encoders=encoder)
    assert "is not used" in str(probekit.senses(corpus, encoder=encoder, set={"layers": [2]}))


def test_one_for_other_weights_is_refused_before_encoding(trained):
    other = Muddled("2")
    with pytest.raises(ProbekitError, match="other weights"):
        probekit.senses(labelled(1), encoder=other, lens="my.lens")
    assert other.seen == 0


def test_damaged_and_newer_files(trained):
    whole, lens = Path("my.lens").read_bytes(), read_lens(Path("my.lens"))
    for content in (b"", b"word,text\n", whole[:-9], whole.replace(b"layers", b"lawers")):
        Path("bad.lens").write_bytes(content)
        with pytest.raises(ProbekitError, match="no lens file, or is damaged"):
            read_lens(Path("bad.lens"))
    write_lens(replace(lens, centre=lens.centre * np.nan), Path("bad.lens"))
    with pytest.raises(ProbekitError, match="unsound"):
        read_lens(Path("bad.lens"))
    save_file({"a": np.ones(1)}, "bad.lens", {"probekit-lens": json.dumps({"format": 2})})
    with pytest.raises(ProbekitError, match="newer probekit"):
        read_lens(Path("bad.lens"))


def test_the_hash_follows_the_weights_and_not_how_they_are_saved(tmp_path, monkeypatch):
    def hashed(name, **options):
        return weights_of(probekit.build("encoder", name, **options))

    folder = tiny_models.transformer(tmp_path / "a", head=True)
    first, (model, tokenizer) = hashed(f"hf:{folder}"), tiny_models.loaded(folder)
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "b")
    monkeypatch.setattr("probekit_plugins.encoders.huggingface.version", lambda name: "99")
    assert first == hashed(f"hf:{tmp_path / 'b'}") == hashed("in-memory", model=model, tokenizer=tokenizer)
    assert first != hashed(f"hf:{folder}", pooling="first")
    hashes = [first]
    for alter in (
        lambda: model.embeddings.word_embeddings.weight.data[3].add_(0.01),
        lambda: model.encoder.layer[2].output.dense.bias.data[3].add_(0.01),
        lambda: setattr(model.encoder, "layer", model.encoder.layer[::-1]),
        lambda: model.register_forward_hook(lambda *_: None),
    ):
        alter()
        hashes.append(hashed("in-memory", model=model, tokenizer=tokenizer))
    assert len(set(hashes)) == 5, hashes


def test_the_command_on_a_usages_file(cli, tiny_bert):
    pd.DataFrame([{"Word": u.word, "Text": u.text, "Sense": u.sense} for u in labelled(25)]).to_csv("u.csv")
    assert "control" in cli("train", "lens", "u.csv", "--encoder", f"hf:{tiny_bert}", "--out", "t.lens").out
    assert (
        "t.lens ("
        in cli("senses", "u.csv", "--word", "w1", "--encoder", f"hf:{tiny_bert}", "--lens", "t.lens").out
    )


def test_the_shipped_lenses_are_small_and_saw_no_test_lemma(shared):
    sets = (
        probekit.build("corpus", name).component.usages() for name in ("monopoly:en", "usim", "wug:dwug_en")
    )
    tested = {usage.headword[0].lower() for usages in sets for usage in usages}
    paths = probekit.build("encoder", "bert").traits.lenses()
    assert {path.stem for path in paths} == {"bert", "mbert", "xlm-r", "xlm-r-large"}
    for path in paths:
        assert path.stat().st_size < 1e6 and not read_lens(path).lemmas & tested
        assert read_lens(path).to_definitions.model == defaults.SENTENCE_MODEL


@pytest.mark.parametrize("name", ["bert", pytest.param("xlm-r", marks=pytest.mark.paper)])
def test_a_real_model_finds_its_own(downloaded, name):
    assert lens_for(probekit.build("encoder", downloaded(name)), None).source.startswith(f"{name}.lens")


def test_another_encoder_s_lens_is_not_replaced(trained):
    other, first = Muddled("2"), Path("my.lens").read_bytes()
    with pytest.raises(ProbekitError, match="is there already, and was fitted on other weights"):
        probekit.train_lens(other, "my.lens", labelled())
    assert other.seen == 0 and Path("my.lens").read_bytes() == first


def test_a_run_calls_its_lens_s_encoder_by_its_own_label(trained):
    encoder = {"name": Muddled(), "label": "renamed"}
    run = probekit.senses(labelled(2, "new"), encoder=encoder, lens="my.lens")
    assert "For renamed, the lens is" in str(run) and "The lens of `renamed`" in run.record["methods"]


def test_the_benchmark_scores_what_senses_gives():
    probekit.train_lens(Muddled(), "my.lens", labelled())
    usages = labelled(15, "new")
    words = probekit.senses(usages, encoder=Muddled(), lens="my.lens").tables["words"]
    spaces = {"experiment.spaces": {"mine": ["lens:my.lens"]}}
    scores = probekit.benchmark(Muddled(), Given(usages), set=spaces).tables["benchmark"]
    assert list(scores[scores.measure == "ari"].score) == pytest.approx([words.ari.mean()])


class Glossary:
    """Each of a word's two senses has a definition that many words share."""

    def source(self, language):
        return "a glossary"

    def definitions(self, word, pos, language):
        return [
            [Definition(f"{word}-{topic}", f"the {topic} number {word[-1]}") for topic in ("river", "money")]
        ]


class ByTopic(Muddled):
    def _vector(self, usage):
        return super()._vector(replace(usage, sense=usage.text.split()[1]))


@pytest.fixture
def mapped(tiny_bert):
    settings = {"experiment.dictionary": Glossary(), "experiment.sentence_model": str(tiny_bert)}
    return probekit.train_lens(ByTopic(), "my.lens", labelled(), set=settings)


def test_its_map_tags_and_defines_new_words_from_definitions_alone(mapped, tiny_bert):
    assert "for 1.00" in str(mapped)
    usages, options = two_sense_word("new3", 8), {"encoder": ByTopic(), "lens": "my.lens"}
    (senses,) = Glossary().definitions("new3", None, "en")
    dictionary = pd.DataFrame(
        {"word": "new3", "sense": sense.key, "definition": sense.text} for sense in senses
    )
    run = probekit.tag(usages, dictionary[::-1], **options)
    assert list(run.tables["tags"].sense) == [
        usage.sense for usage in usages
    ] and f"{tiny_bert.name}." in str(run)
    clusters = probekit.senses(usages, set={"experiment.dictionary": Glossary()}, **options).tables[
        "clusters"
    ]
    assert [key.partition("-")[2] for key in clusters.definition_key] == [
        t.split()[1] for t in clusters.typical
    ]
    lens = read_lens(Path("my.lens"))
    write_lens(replace(lens, to_definitions=replace(lens.to_definitions, weights="old")), Path("my.lens"))
    with pytest.raises(ProbekitError, match="fitted on other weights than"):
        probekit.tag(usages, dictionary, **options)


def test_the_benchmark_disambiguates_through_the_map(mapped):
    corpus = Given(usages := [replace(usage, id=usage.word + usage.id) for usage in labelled(6, "new")])
    glossary = {usage.key: Glossary().definitions(usage.word, None, "en")[0] for usage in usages}
    first = {word: senses[0].key for word, senses in glossary.items()}
    corpus.answers = lambda: Answers(
        {usage.id: frozenset([usage.sense]) for usage in usages}, first, glossary
    )
    spaces = {"experiment.spaces": {"raw": [], "mine": ["lens:my.lens"]}}
    scores = (
        probekit.benchmark(ByTopic(), corpus, set=spaces).tables["benchmark"].groupby("space").score.max()
    )
    assert scores["mine"] == 1 > scores["raw"]


def test_without_a_dictionary_for_its_labels_it_says_that_it_has_no_map(trained):
    assert "no map" in str(trained) and not read_lens(Path("my.lens")).to_definitions
