"""Searching 100 MB of plain English text for 20 usages of each word, beside the baseline."""

import json
import random
from collections import Counter

import probekit
import texts
from baseline import Versions
from bench_streaming import write
from probekit.language.function_words import stop_list
from probekit.language.homographs import is_homograph

#: The rank at which a list of words starts. Most paragraphs have one of the commonest.
RANKS = {"commonest": 0, "ordinary": 500}
SEARCH = """
import json, pathlib, sys, probekit
corpus = probekit.build("corpus", "text:" + sys.argv[1], language="en", word_list=sys.argv[2])
found = corpus.component.search(None, 20, 0)
usages = [f"{word} {usage.start} {usage.text}" for word, hits in found.items() for usage in hits.usages]
count = sum(sum(hits.forms.values()) for hits in found.values())
(out := pathlib.Path(sys.argv[3])).mkdir()
(out / "found.json").write_text(json.dumps([count, usages]))
"""


def run(arguments, scratch):
    versions, size = Versions(arguments.baseline, scratch), arguments.megabytes
    usages = probekit.build("corpus", "semcor-sample").component.usages()
    sentences, draw = sorted({usage.text for usage in usages}), random.Random(0)
    counts = Counter(word for text in sentences for word in text.split() if word.isalpha() and word.islower())
    lemmas = (
        {usage.word for usage in usages} | {word for word in counts if word[-1] not in "sdg"}
    ) - stop_list("en")[0]
    words = [word for word, _ in counts.most_common() if word in lemmas and not is_homograph(word)]

    def search(label, text, count, kind):
        (word_list := scratch / "words.list").write_text("\n".join(words[RANKS[kind] :][:count]))
        versions.compare(f"{count} {kind} words, {label}", "-c", SEARCH, text, word_list, "OUT")
        (ours, sample), (theirs, their_sample) = (
            json.loads((versions.out(name) / "found.json").read_text()) for name in versions.names
        )
        shared = len(set(sample) & set(their_sample))
        print(f"  {ours:,} usages against {theirs:,}; {shared:,} of the {len(sample):,} drawn are the same")

    documents = [document for _, document in texts.documents(size)]
    (real := scratch / "real.txt").write_text("".join(documents), encoding="utf-8")
    for count, kind in ((20, "ordinary"), (20, "commonest"), (300, "ordinary")):
        search("real text", real, count, kind)
    (folder := scratch / "files").mkdir()
    for number, document in enumerate(documents):
        (folder / f"{number}.txt").write_text(document, encoding="utf-8")
    search(f"real text in {len(documents):,} files", folder, 20, "ordinary")

    def generated(number):
        # No two are the same, and every twentieth brings a spelling never seen before.
        sentence = f"Item {number % 997} {number // 997 % 997} x{number // 20} {draw.choice(sentences)}"
        return sentence + ("\n" if number % 5 == 0 else " ")

    write(text := scratch / "generated.txt", size * 1e6, generated)
    for count in (20, 300):
        search("generated text", text, count, "ordinary")
