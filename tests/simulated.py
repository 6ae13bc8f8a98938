"""Inputs whose truth is known, and how often a report makes a claim about them.

`PROBEKIT_SEEDS=10 pytest -s tests/claims` measures the rates on ten times as many seeds.
"""

import os
from collections import Counter

import numpy as np
from scipy.stats import binom

from support import marked, noise


def rates(claims, seeds):
    """`claims` takes a seed, and says of each claim by name whether it was made."""
    seeds *= int(os.environ.get("PROBEKIT_SEEDS", "1"))
    made = Counter()
    for seed in range(seeds):
        made.update({name: int(is_made) for name, is_made in claims(seed).items()})
    print(f"\n{claims.__qualname__.partition('.')[0]}: {dict(made)} of {seeds}")
    return Rates({name: count / seeds for name, count in made.items()}, seeds)


class Rates(dict):
    def __init__(self, by_claim, seeds):
        super().__init__(by_claim)
        self.seeds = seeds

    def are_chance(self, alpha=0.05):
        """Whether a test at this level would make each claim as often once in a hundred tries."""
        return max(self.values()) <= binom.ppf(0.99, self.seeds, alpha) / self.seeds


def said(findings, *phrases):
    text = " ".join(findings)
    return {phrase: phrase in text for phrase in phrases}


class Noisy:
    """Each layer has noise of its own, and as much of the sense as its strength says."""

    def __init__(self, key, strengths=(0, 0, 0, 0)):
        self.key, self.strengths = key, np.array(strengths, float)

    def layers(self):
        return list(range(len(self.strengths)))

    def untrained(self, seed):
        return Noisy((self.key, "untrained"), 0 * self.strengths)

    def encode(self, usages, runtime):
        shape = len(self.strengths), 16
        senses = np.array([noise((self.key, u.sense), 1, 16) for u in usages])
        noises = np.array([noise((self.key, u.text, u.start), *shape) for u in usages])
        return self.strengths[:, None] * senses + noises


def named(**encoders):
    return [{"name": encoder, "label": label} for label, encoder in encoders.items()]


def tagged(word, senses, usages):
    """A word whose senses take turns."""
    return [
        marked(f"A «{word}» number {n}.", word, id=f"{word}.{n}", sense=f"{word}-{n % senses}")
        for n in range(usages)
    ]
