import pytest

import probekit
from probekit.engine.encoding.session import Session
from probekit.system.devices import processor_has_bfloat16


@pytest.fixture
def semcor(shared):
    corpus = probekit.build("corpus", "semcor")
    return corpus, [usage for usage in corpus.component.usages() if len(usage.text.split()) <= 100]


@pytest.fixture
def quickest_precision(monkeypatch):
    """The docs' figures are from bfloat16, which halves the time on a processor that has it."""
    precision, opening = "bfloat16" if processor_has_bfloat16() else "float32", Session.open
    monkeypatch.setattr(
        Session, "open", lambda device, _, *more, **options: opening(device, precision, *more, **options)
    )
