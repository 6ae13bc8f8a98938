from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from probekit.analysis.sampling import background_of, by_word, choose
from support import two_sense_word

USAGES = two_sense_word("bank", 10) + two_sense_word("cell", 10)


def texts(usages):
    return [usage.text for usage in usages]


@given(st.permutations(USAGES), st.integers(0, 9))
def test_a_sample_depends_on_neither_order_nor_other_words(shuffled, seed):
    assert set(by_word(shuffled, 5, seed)["bank"]) == set(by_word(USAGES[:20], 5, seed)["bank"])
    assert set(background_of(texts(shuffled), seed)) == set(background_of(texts(USAGES), seed))


def test_every_item_is_as_likely_as_another():
    drawn = Counter(item for seed in range(1000) for item in choose(range(10), 3, seed))
    assert all(250 < count < 350 for count in drawn.values())
