import pytest

import probekit


@pytest.fixture
def semcor(shared):
    corpus = probekit.build("corpus", "semcor")
    return corpus, [usage for usage in corpus.component.usages() if len(usage.text.split()) <= 100]
