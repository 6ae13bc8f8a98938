"""Reading a gigabyte of EuroSense into pools."""

import random

import probekit
from measure import in_a_process
from samples import eurosense_sentence

POOLS = """
import sys, probekit
from probekit.analysis.pools import PoolOptions
corpus = probekit.build("corpus", "eurosense:fr", path=sys.argv[1])
assert PoolOptions(attested=True).pools_of(corpus, 0).by_pool["mono"]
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
