"""An inventory that is exported and read again is the same."""

import json
import random
from collections import defaultdict
from pathlib import Path

import pandas as pd
import pytest

import probekit
from probekit.analysis.frames import source_of
from probekit.usage import Gloss
from samples import MONEY, RIVER, bank_usages
from support import ROOT, Bag

pytestmark = pytest.mark.usefixtures("undrawn_figures")

EXPORTS = ["entries.dmlex.json", "entries.tei.xml"]
NAMES = ["1", "1.10", "2a", "e1.1", "money & <loans>", 'the "edge"', "rive droite", "岸", "rank 2"]
ODD = ["<b>&amp;", '"so"', "two  spaces", "a\nline", "a\r\nline", "tab\there", "😀", "é", "~"]


def random_example(draw, word):
    """The marked form may be unknown or gapped, and one text may hold two usages."""
    form = draw.choice([word, word.upper(), "bnk"])
    before = " ".join(draw.sample([*RIVER, *ODD], draw.randrange(4))) + " "
    middle = f" {draw.choice(ODD)} "
    text = f"So. {before}{form}{middle}{form} {draw.choice(MONEY)}{draw.randrange(10**6)}"
    start = len(f"So. {before}")
    first, second = ([at, at + len(form)] for at in (start, start + len(form + middle)))
    source = draw.choice(["Hardy 1880", "a & b.txt, row 3"])
    for spans in draw.choice([[[first]], [[second]], [[first, second]], [[first], [second]]]):
        rest = json.dumps(spans[1:]) if spans[1:] else None
        yield {"text": text, "start": spans[0][0], "end": spans[0][1], "rest": rest, "source": source}


def random_inventory(draw):
    """Only `bank` is in the corpus."""
    rows = []
    words = [("bank", pos) for pos in draw.choice([[None], ["n"], ["v", "n"]])]
    words += [("give up", "v"), ("zebra", None), ("B2", "n")]
    for word, pos in draw.sample(words, len(words)):
        for sense in draw.sample(NAMES, draw.randint(1, 4)):
            keys = {"word": word, "pos": pos, "sense": sense}
            if is_defined := draw.random() < 0.7:
                definition = " ".join([*draw.sample(RIVER + MONEY, 3), "<&>"])
                synonyms = ", ".join(draw.sample(["shore", "edge of land", "R&D"], draw.randrange(3)))
                rank = draw.choice([None, "1", "7"])
                rows.append(keys | {"definition": definition, "synonyms": synonyms, "rank": rank})
            for _ in range(draw.randint(0 if is_defined else 1, 5)):
                rows += [keys | example for example in random_example(draw, word)]
    return rows


def content(path):
    """Each word's senses in order, with all that the user gave them."""
    words = defaultdict(lambda: defaultdict(set))
    for row in probekit.open_senses(Path(path), None, "utf-8", "en").rows:
        is_a_gloss = isinstance(row, Gloss)
        given = (
            (row.definition, row.synonyms, row.rank) if is_a_gloss else (row.text, row.spans, source_of(row))
        )
        words[row.key][row.sense].add(given)
    return [(word, list(senses.items())) for word, senses in words.items()]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.filterwarnings("ignore::probekit.errors.ProbekitWarning")
def test_nothing_of_the_user_s_is_lost(seed):
    rows = random_inventory(random.Random(seed))
    Path("own.jsonl").write_text("\n".join(map(json.dumps, rows)))
    usages = pd.DataFrame(bank_usages(RIVER, 6) + bank_usages(MONEY, 6))
    probekit.tag(usages, "own.jsonl", encoder=Bag(), out="out")
    own = content("own.jsonl")
    assert sum(len(given) for _, senses in own for _, given in senses) == len(rows)
    for name in EXPORTS:
        assert content(f"out/{name}") == own


@pytest.mark.parametrize("name", EXPORTS)
def test_the_export_of_an_earlier_release_opens_whole(name):
    folder = ROOT / "tests/release/0.2-second"
    stored = json.loads((folder / EXPORTS[0]).read_text())["entries"]
    expected = [
        (entry["headword"], sense["indicator"], part["text"])
        for entry in stored
        for sense in entry["senses"]
        for part in sense["definitions"] + sense["examples"]
    ]
    found = [
        (word, sense, part[0])
        for word, senses in content(folder / name)
        for sense, parts in senses
        for part in parts
    ]
    assert sorted(found) == sorted(expected) and len(found) > 10
