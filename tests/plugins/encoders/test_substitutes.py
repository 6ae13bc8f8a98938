import numpy as np

import probekit
from probekit import Runtime
from support import marked


def test_gold_vectors_count_annotators():
    given = [(("shore", 3), ("side", 1)), (("lender", 2),), None]
    usages = [marked("a «bank»", substitutes=own) for own in given]
    output = probekit.build("encoder", "gold-substitutes").component.encode(usages, Runtime())
    assert output.vectors[:2, 0].tolist() == [[0, 3, 1], [2, 0, 0]] and list(output.declined) == [2]


class Angles:
    """Each word is a direction, and a river in the text turns bank towards shore."""

    def layers(self):
        return [1]

    def encode(self, usages, runtime):
        degrees = {"bank": 80, "shore": 0, "coast": 20, "edge": 30, "lender": 90}
        angles = np.radians(
            [5 if u.form == "bank" and "river" in u.text else degrees[u.form] for u in usages]
        )
        return np.stack([np.cos(angles), np.sin(angles)], axis=1)[:, None]


def test_ranking_stops_at_the_first_unrelated_pair(tmp_path):
    pairs = [
        "bank shore",
        "bank coast",
        "edge bank",
        "bank lender",
        "shore coast",
        "edge shore",
        "bank two words",
    ]
    (tmp_path / "pairs.txt").write_text("\n".join(pair.replace(" ", "\t", 1) for pair in pairs))
    encoder = probekit.build(
        "encoder", "bert-substitutes", encoder=Angles(), candidates="ppdb:pairs.txt"
    ).component
    vectors = encoder.encode([marked("the river «bank»"), marked("my «bank»")], Runtime()).vectors[:, 0]
    # The dimensions are coast, lender and shore. Edge follows coast, which it is no paraphrase of.
    np.testing.assert_allclose(vectors, np.cos(np.radians([[15, 90, 5], [90, 10, 90]])), atol=1e-9)
