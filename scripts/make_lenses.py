"""Fits the lenses that ship. It needs SemCor, and the test sets whose lemmas are left out.

probekit data get semcor wordnet monopoly usim-means dwug_en
python scripts/make_lenses.py [ENCODER ...]
"""

import sys
from pathlib import Path

import probekit
from probekit_plugins.experiments.induction.word_sets import hashed_split

FOLDER = Path(__file__).parent.parent / "plugins/probekit_plugins/encoders/huggingface/lenses"
#: How many of SemCor's sentences each is fitted on.
TEXTS = 10_000
#: By encoder, its layers if they are not the upper half. They were chosen on DWUG DE and NorDiaChange.
LAYERS = {"bert": None, "xlm-r": None, "mbert": None, "xlm-r-large": range(17, 25)}


def test_lemmas() -> list[str]:
    semcor, *others = (
        list(probekit.build("corpus", name).component.usages())
        for name in ("semcor", "monopoly:en", "usim", "wug:dwug_en")
    )
    split = hashed_split([usage for usage in semcor if len(usage.text.split()) <= 100], 80, 50, 10, 100, 0)
    return sorted({usage.headword.lemma for usages in (*split.words.values(), *others) for usage in usages})


if __name__ == "__main__":
    without = test_lemmas()
    for name in sys.argv[1:] or LAYERS:
        print(
            probekit.train_lens(
                name, FOLDER / f"{name}.lens", texts=TEXTS, without=without, layers=LAYERS[name]
            )
        )
