"""The sieve must change nothing but the time: it is compared with the search that looks at every word."""

import random
import warnings

import pytest

import probekit
import treebanks
from probekit.language import Sieve, dictionary
from probekit.language.matching import Matcher
from probekit.language.targets import Target
from probekit.language.words import english_beginnings

#: Each word, with spellings that are or nearly are its forms.
SPELLINGS = {
    "go": "go went gone goes going",
    "mouse": "mice mouse's mouses",
    "leaf": "leaves leafs",
    "grind": "ground grinds",
    "bill": "Bill bills billed",
    "interest": "interesting interested interests",
    "will": "won't she'll wo",
    "can": "can't cannot",
    "not": "cannot don't isn’t",
    "be": "it's ain't I'm were 's",
    "have": "I'd we've he's",
    "café": "cafés cafe cafe\u0301 CAFÉS",
    "naive": "naïve naiver",
    "fish": "ﬁsh fiſh ｆｉｓｈ 𝐟𝐢𝐬𝐡 fishes",
    "kettle": "\u212aettle kettles",
    "e-mail": "e-mails email e‑mail",
    "test-drive": "test-drove test-driven",
    "blorfency": "blorfencies blor-fency b-lorfency",
    "zorbize": "zorbized zor-bize",
    "o'clock": "o’clock o'clock",
    "U.S.": "U.S. u.s",
    "covid-19": "COVID-19 covid19",
    "#tag": "#tag tag",
    "@user": "@user a@user",
    "www.bank.com": "www.bank.com seewww.bank.com",
    "银行": "银行 bank银行",
    "take ... into account": "took_it_into_account takes_into_account",
    "red herring": "red_herrings red_old_herring",
}
FILLERS = ["the", "Mr.", "quiet", "I", "very", "a", "window", "said", "12", "–", "£5"]
BEFORE = ["", "", "", "", "(", "“", "‘", "_", "so--", "and/", "so—", "well…", "re-", "x", "é", "\u200b", "3"]
AFTER = ["", "", "", "", ",", ".", "”", "’s", "_", "--so", "/or", "…", "-like", "x", ".The", "\u00a0"]
INSIDE = ["\u00ad", "\u200b", "\u2060", "-", "-\n", "¬\n", "\u0301"]


def disguised(form, draw):
    form = draw.choice([str, str, str.upper, str.title])(form.replace("_", " "))
    if draw.random() < 0.2:
        at = draw.randrange(len(form))
        form = form[:at] + draw.choice(INSIDE) + form[at:]
    return draw.choice(BEFORE) + form + draw.choice(AFTER)


def text_of(words, draw):
    forms = [form for word in words for form in SPELLINGS[word].split()]
    lines = []
    for _ in range(1500):
        line = draw.choices(FILLERS, k=draw.randrange(5))
        if draw.random() < 0.25:
            line.insert(draw.randint(0, len(line)), disguised(draw.choice(forms), draw))
        lines.append(" ".join(line) + draw.choice(["", ".", "?"]))
    return "\n".join(lines)


def everything(words, **options):
    corpus = probekit.build("corpus", "text:t.txt", language="en", **options).component
    with warnings.catch_warnings(action="ignore"):
        usages = [vars_of(usage) for usage in corpus.every_usage(words)]
    found = corpus.search(words, 5, 1)
    samples = {word: ([*map(vars_of, own.usages)], [*own.forms.items()]) for word, own in found.items()}
    return usages, samples, list(corpus.provenance().notes), corpus.background_texts()


def vars_of(usage):
    return usage.word, usage.text, usage.spans, usage.id, usage.source, usage.around


@pytest.fixture
def both(monkeypatch):
    """The results with the sieve from the first character on, and with none."""

    def search(words, **options):
        for least in (0, 10**12):
            monkeypatch.setattr("probekit.language.sieve._LEAST_CHARACTERS", least)
            yield everything(words, **options)

    return search


#: A word that makes every sentence pass would hide the others' faults, so those are searched for alone.
ALONE = ["not", "#tag", "@user", "www.bank.com", "银行", "be"]
OTHERS = [word for word in SPELLINGS if word not in ALONE]


@pytest.mark.parametrize("words", [OTHERS[0::3], OTHERS[1::3], OTHERS[2::3], *([word] for word in ALONE)])
def test_no_disguise_hides_a_form(tmp_path, both, words):
    (tmp_path / "t.txt").write_text(text_of(words, random.Random(words[0])), encoding="utf-8")
    sifted, plain = both(words)
    assert sifted == plain
    assert {usage[0] for usage in plain[0]} == {Target.of(word).word for word in words}


def test_a_treebank_s_text_gives_the_same(shared, tmp_path, both):
    sentences = treebanks.gold_sentences(shared / "data" / "ud" / "en_ewt-ud-dev.conllu")
    (tmp_path / "t.txt").write_text("\n".join(sentences), encoding="utf-8")
    lemmas = sorted({word[0] for own in sentences.values() for word in own if word[0].isalpha()})
    sifted, plain = both(random.Random(0).sample([lemma for lemma in lemmas if len(lemma) > 3], 60))
    assert sifted == plain and len(plain[0]) > 100


def test_the_guessed_lemma_of_an_unknown_word_is_foreseen(monkeypatch):
    """The rules are simplemma's, so a new version of it could break this."""
    draw, known = random.Random(0), [form for form in dictionary._entries("en") if form.isascii()]
    invented = [f"{draw.choice(['zq', 'un', 're', ''])}{form}" for form in draw.sample(known, 3000)]
    invented += [f"zq{ending}" for ending in {form[-4:] for form in known[::10]}]
    invented += [f"blorf{form[-5:]}" for form in draw.sample(known, 3000)]
    pairs = [(form.lower(), dictionary.lemmas_of(form, "en")[0][0]) for form in invented if form.isalpha()]
    listed = {*map(str.lower, known), *dictionary._english()}
    guessed = [(form, lemma) for form, lemma in pairs if form not in listed]
    # With an empty dictionary, only what is foreseen by rule is listed.
    monkeypatch.setattr(dictionary, "_entries", lambda language: {})
    monkeypatch.setattr(dictionary, "_english", dict)
    assert sum(form != lemma for form, lemma in guessed) > 50
    assert [pair for pair in guessed if not pair[0].startswith(tuple(english_beginnings({pair[1]})))] == []


def test_only_sentences_with_a_form_pass(monkeypatch):
    monkeypatch.setattr("probekit.language.sieve._LEAST_CHARACTERS", 0)
    sieve = Sieve(Matcher([Target("mouse")], "en").first_words)
    sentences = ["Mice ran", "It rained.", "", "“So…”", "a (mouse", "dormouse", "mouse", "No.", "Née", "x"]
    assert sieve(sentences).nonzero()[0].tolist() == [0, 4, 6, 8]


def test_neighbours_are_kept_across_batches_and_not_across_files(tmp_path, monkeypatch):
    monkeypatch.setattr("probekit.text.scan.stream._BLOCK_CHARACTERS", 10)
    monkeypatch.setattr("probekit.text.sentences._BLOCK_CHARACTERS", 60)
    lines = [f"The bank is number {number}." for number in range(20)]
    (tmp_path / "texts").mkdir()
    for name in "ab":
        (tmp_path / "texts" / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")
    usages = probekit.build("corpus", "text:texts", language="en").component.every_usage(["bank"])
    in_a_file = list(zip(["", *lines[:-1]], [*lines[1:], ""], strict=True))
    assert [usage.around for usage in usages] == 2 * in_a_file
