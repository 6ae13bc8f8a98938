"""How long a report of 100 words of 100 usages takes to open in Chromium, and to show an edit."""

import shutil

from playwright.sync_api import sync_playwright

import probekit
from measure import timed
from support import Oracle, marked

FILLER = "as the committee had said of it in the report that went to the council late in the year before"
NEXT_FRAME = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def run(arguments, scratch):
    usages = [
        marked(
            f"{FILLER} «word{word}» {FILLER[:40]} {n}",
            sense=f"{word} {n % 3}",
            source=f"book.txt, sentence {n}",
        )
        for word in range(100)
        for n in range(100)
    ]
    report = probekit.senses(
        usages, encoder=Oracle(), set={"experiment.resamples": 0}, out=scratch / "out"
    ).report
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-quic"]
        ).new_page()
        opening = timed(lambda: (page.goto(report.as_uri()), page.evaluate(NEXT_FRAME)))[0]
        page.evaluate("document.querySelector('.word').open = true")
        page.evaluate(NEXT_FRAME)
        split = "[...document.querySelectorAll('.word button')].find(b => b.textContent === 'Split').click()"
        editing = timed(lambda: (page.evaluate(split), page.evaluate(NEXT_FRAME)))[0]
    print(
        f"{report.stat().st_size / 1e6:.1f} MB opens in {opening:.2f} s, and a split shows in "
        f"{editing * 1000:.0f} ms"
    )
