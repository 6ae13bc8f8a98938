"""Fits the lenses that ship. It needs SemCor, and the test sets whose lemmas are left out.

probekit data get semcor monopoly usim-means dwug_en
python scripts/make_lenses.py [ENCODER ...]
"""

import sys
from pathlib import Path

import probekit
from probekit_plugins.experiments.induction.word_sets import hashed_split

FOLDER = Path(__file__).parent.parent / "plugins/probekit_plugins/encoders/huggingface/lenses"
#: How many of SemCor's sentences each is fitted on.
TEXTS = {"bert": 10_000, "xlm-r": 10_000, "mbert": 10_000, "xlm-r-large": 5000}


def test_lemmas() -> list[str]:
    semcor, *others = (
        list(probekit.build("corpus", name).component.usages())
        for name in ("semcor", "monopoly:en", "usim", "wug:dwug_en")
    )
    split = hashed_split([usage for usage in semcor if len(usage.text.split()) <= 100], 80, 50, 10, 100, 0)
    return sorted({usage.headword[0] for usages in (*split.words.values(), *others) for usage in usages})


if __name__ == "__main__":
    without = test_lemmas()
    for name in sys.argv[1:] or TEXTS:
        print(probekit.train_lens(name, FOLDER / f"{name}.lens", texts=TEXTS[name], without=without))
