"""How large the reports of 100 words of 100 usages are, and how long they take to open in Chromium."""

import random
import shutil

import pandas as pd
from playwright.sync_api import sync_playwright

import probekit
from measure import timed
from support import Oracle, marked

NEXT_FRAME = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def run(arguments, scratch):
    # Real words, so that the page packs no better than it would with real sentences.
    texts = sorted({usage.text for usage in probekit.build("corpus", "semcor-sample").component.usages()})
    words, draw = " ".join(texts).split(), random.Random(0)
    usages = [
        marked(
            f"{' '.join(draw.choices(words, k=14))} «word{word}» {' '.join(draw.choices(words, k=12))}",
            sense=f"{word} {n % 3}",
            source=f"book.txt, sentence {n}",
            meta={"period": "early" if n < 50 else "late"},
        )
        for word in range(100)
        for n in range(100)
    ]
    rows = ((u.word, u.sense, u.text, u.start, u.end) for at, u in enumerate(usages) if at % 100 < 9)
    inventory = pd.DataFrame(rows, columns=["word", "sense", "text", "start", "end"])
    commands = {
        "senses": {"set": {"experiment.resamples": 0}},
        "tag": {"senses": inventory},
        "change": {"by": "period", "set": {"experiment.permutations": 99}},
    }
    for name, options in commands.items():
        report = getattr(probekit, name)(usages, encoder=Oracle(), out=scratch / name, **options).report
        print(f"{name}: {report.stat().st_size / 1e6:.1f} MB opens in {opening_seconds(report):.2f} s")


def opening_seconds(report):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-quic"]
        )
        page = browser.new_page()
        return timed(lambda: open_whole(page, report))[0]


def open_whole(page, report):
    page.goto(report.as_uri())
    page.locator("template[data-words]").wait_for(state="detached")
    page.evaluate(NEXT_FRAME)
