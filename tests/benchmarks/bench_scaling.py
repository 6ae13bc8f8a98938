"""mono-poly.toml on 17,000 and 170,000 usages, from a cold cache to the report."""

import shutil
import sys
from pathlib import Path

from measure import in_a_process

WORDS = 425


def run(arguments, scratch):
    import tiny_models

    narrow = {"num_hidden_layers": 12, "hidden_size": 32}
    for name, encoder in (
        ("a narrow BERT", f"hf:{tiny_models.transformer(scratch / 'model', **narrow)}"),
        ("13 by 768", "wide"),
    ):
        results = []
        for words in (WORDS, 10 * WORDS):
            results.append(in_a_process(__file__, words, encoder, scratch / "out"))
            shutil.rmtree(scratch / "cache")
            print(
                f"{name}, {40 * words:,} usages: {results[-1][0]:.0f} s, {results[-1][1]:,.0f} MB", flush=True
            )
        print(f"  ten times the usages take {results[1][0] / results[0][0]:.1f} times as long")


class Pools:
    def __init__(self, words):
        self.words = words

    def pools(self):
        from probekit import Usage

        def pool(name, word):
            texts = (
                f"the bank of the {name} river {word} {n} " + "and the old money " * (n % 5)
                for n in range(10)
            )
            return [Usage(word, text, 4, 8, sense="a") for text in texts]

        names = ("mono", "poly-same", "poly-rand", "poly-bal")
        return {
            name: {f"{name[0]}{n}": pool(name, f"{name[0]}{n}") for n in range(self.words)} for name in names
        }

    def bands(self):
        import probekit

        raise probekit.Unavailable("It has none.")

    def usages(self):
        return []


class Wide:
    """Holds a model of BERT base's size, but skips its products."""

    def layers(self):
        return range(13)

    def fingerprint(self):
        return "wide"

    def encode(self, usages, runtime):
        import numpy as np
        from transformers import BertConfig, BertModel

        self.model = getattr(self, "model", None) or BertModel(BertConfig())
        return np.random.default_rng(len(usages)).random((len(usages), 13, 768), np.float32)


if __name__ == "__main__":
    import probekit

    encoder = Wide() if sys.argv[2] == "wide" else sys.argv[2]
    probekit.run("mono-poly.toml", corpora=Pools(int(sys.argv[1])), encoders=encoder, out=Path(sys.argv[3]))
