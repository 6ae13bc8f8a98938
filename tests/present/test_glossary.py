import pytest

from probekit.report.terms import Terms


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("cross-validated over words", "Cross-validation"),
        ("the controls", "Control"),
        ("the held-out words", "Held-out"),
        ("a permutation test", "Permutation test"),
        ("p-values", "p-value"),
        ("q = 0.01", "q-value"),
        ("a false discovery rate", "False discovery rate"),
        ("0.5 (95% CI 0.4 to 0.6)", "Confidence interval"),
        ("calibrated", "Calibration"),
        ("its collocates", "Collocate"),
    ],
)
def test_a_term_is_found_in_a_sentence(text, name):
    assert [term.name for _, term in Terms([]).marked(text) if term] == [name]
