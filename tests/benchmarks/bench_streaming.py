"""Reading a gigabyte: EuroSense into pools, and 300 words out of running text."""

import random

import probekit
from measure import in_a_process
from probekit_plugins.corpora.word_finder import content_words
from samples import eurosense_sentence

POOLS = """
import sys, probekit
from probekit.analysis.pools import PoolOptions
corpus = probekit.build("corpus", "eurosense:fr", path=sys.argv[1])
assert PoolOptions(attested=True).pools_of(corpus, 0).by_pool["mono"]
"""
SEARCH = """
import sys, probekit
corpus = probekit.build("corpus", "text:" + sys.argv[1], language="en", word_list=sys.argv[2])
found = corpus.component.search(None, 20, 0)
assert len(found) == 300 and all(len(hits.usages) == 20 for hits in found.values())
"""


def write(path, size, line):
    with path.open("w", encoding="utf-8") as stream:
        number = 0
        while stream.tell() < size:
            stream.writelines(line(number + step) for step in range(2000))
            number += 2000


def run(arguments, scratch):
    texts = sorted({usage.text for usage in probekit.build("corpus", "semcor-sample").component.usages()})
    plain, draw = [text.replace("&", "").replace("<", "") for text in texts], random.Random(0)

    def tagged(number):
        words = [draw.randrange(10_000) for _ in range(3)]
        annotations = [("fr", f"w{w}", f"w{w}", f"bn:{w:06}{draw.randrange(1 + w % 4):02}n") for w in words]
        others = [("de", "x", "x", "bn:00000001n")] * 6
        text = f"{' '.join(f'w{w}' for w in words)} {number} {draw.choice(plain)}"
        return ("" if number else "<corpus>") + eurosense_sentence(number, "fr", text, annotations + others)

    write(scratch / "e.xml", 1e9, tagged)
    with (scratch / "e.xml").open("a") as stream:
        stream.write("</corpus>")
    seconds, megabytes = in_a_process("-c", POOLS, scratch / "e.xml")
    print(f"EuroSense, 1 GB with 10,000 lemmas: {seconds:.0f} s, {megabytes:,.0f} MB", flush=True)
    (scratch / "e.xml").unlink()

    (scratch / "words.txt").write_text("\n".join(content_words(texts, "en", 300)))
    for size in (1e8, 1e9):
        # No two lines are the same, and every twentieth brings a spelling never seen before.
        write(
            scratch / "t.txt",
            size,
            lambda n: f"Item {n % 997} {n // 997 % 997} x{n // 20} {draw.choice(texts)}\n",
        )
        seconds, megabytes = in_a_process("-c", SEARCH, scratch / "t.txt", scratch / "words.txt")
        print(
            f"300 words in {size / 1e9} GB: {seconds:.0f} s, {size / 1e6 / seconds:.1f} MB/s, "
            f"{megabytes:,.0f} MB",
            flush=True,
        )
