"""Numbers as the findings say them."""

import pytest

from probekit.present.wording import percent


@pytest.mark.parametrize(
    ("share", "said"), [(0, "0%"), (1 / 217, "<1%"), (0.333, "33%"), (216 / 217, ">99%"), (1, "100%")]
)
def test_a_share_is_never_rounded_to_none_or_all(share, said):
    assert percent(share) == said
