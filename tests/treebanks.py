"""Precision and recall of a search of raw sentences, against a treebank's gold lemmas.

Usage: python treebanks.py FOLDER [ANALYSER]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import probekit
from probekit.language.homographs import is_homograph
from probekit.language.particles import base_verb

TREEBANKS = ("en_ewt", "de_gsd", "fr_gsd", "zh_gsdsimp", "ja_gsd", "ko_gsd", "tr_imst")


def gold_sentences(path):
    """Each distinct sentence's lemmas, tags and forms. In Korean a lemma is its first morpheme."""
    sentences = {}
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        lines = block.split("\n")
        text = " ".join(next(line for line in lines if line.startswith("# text = "))[9:].split())
        rows = [line.split("\t") for line in lines if line.partition("\t")[0].isdigit()]
        # A German verb with its particle is another verb, as "sieht … aus" is "aussehen".
        particles = {row[6]: row[2] for row in rows if row[7] == "compound:prt" and path.name[:2] == "de"}
        sentences[text] = [
            (particles.get(row[0], "") + (row[2].partition("+")[0] or "+"), row[3], row[1]) for row in rows
        ]
    return sentences


def score(folder, treebank, ranks=slice(100), **options):
    """Over pairs of a lemma and a sentence. Also the pairs that are wrong, and those that are missed."""
    sentences = gold_sentences(Path(folder) / f"{treebank}-ud-dev.conllu")
    words = commonest(sentences)[ranks]
    gold = {(lemma, text) for text, own in sentences.items() for lemma, _, _ in own if lemma in words}
    return scored(gold, searched(sentences, words, treebank[:2], options))


def score_as_typed(folder, treebank, only=lambda word: True):
    """Likewise for every noun and verb, but only where the sentence has it just as it is asked for."""
    sentences = gold_sentences(Path(folder) / f"{treebank}-ud-dev.conllu")
    words = set(filter(only, commonest(sentences)))
    tokens = [(*token, text) for text, own in sentences.items() for token in own]
    spelled = {(form, text) for _, _, form, text in tokens if form in words}
    gold = {(lemma, text) for lemma, _, form, text in tokens if form == lemma and lemma in words}
    # A particle verb would call in a model of the grammar.
    words -= {word for word in words if base_verb(word, treebank[:2])}
    found = searched(sentences, sorted(words), treebank[:2], {})
    return scored({pair for pair in gold if pair[0] in words}, {p: found[p] for p in spelled & found.keys()})


def commonest(sentences):
    counts = Counter(lemma for own in sentences.values() for lemma, tag, _ in own if tag in ("NOUN", "VERB"))
    return [
        lemma for lemma, _ in counts.most_common() if lemma.replace(".", "").isalnum() or "-" in lemma[1:]
    ]


def searched(sentences, words, language, options):
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        # A file for each sentence, so that a usage is traced to it however it is split.
        texts = list(sentences)
        for index, text in enumerate(texts):
            (Path(scratch) / f"{index}.txt").write_text(text, encoding="utf-8")
        corpus = probekit.build("corpus", "text", path=[scratch], language=language, **options).component
        for usage in corpus.every_usage(words):
            found[usage.word, texts[int(usage.id.partition(".")[0])]] = usage.form
    return found


def scored(gold, found):
    right = len(gold & found.keys())
    wrong = Counter(f"{word}<{form}" for (word, text), form in found.items() if (word, text) not in gold)
    return (
        right / max(len(found), 1),
        right / len(gold),
        wrong,
        Counter(word for word, _ in gold - found.keys()),
    )


if __name__ == "__main__":
    chosen = {"analyser": sys.argv[2]} if sys.argv[2:] else {}
    for name in TREEBANKS:
        if not chosen or chosen["analyser"].startswith(f"spacy:{name[:2]}"):
            precision, recall, wrong, missed = score(sys.argv[1], name, **chosen)
            later = "{:.3f}, {:.3f}".format(*score(sys.argv[1], name, slice(100, 300), **chosen)[:2])
            print(f"{name}: precision {precision:.3f}, recall {recall:.3f}; on the next 200 lemmas {later}")
            print(f"  wrong: {wrong.most_common(8)}\n  missed: {missed.most_common(8)}")
        if not chosen:
            print("  as typed: {:.3f}, {:.3f}".format(*score_as_typed(sys.argv[1], name)[:2]))
    if not chosen:
        figures = score_as_typed(sys.argv[1], "en_ewt", is_homograph)[:2]
        print("English words such as 'thought', as typed: {:.3f}, {:.3f}".format(*figures))
