import os

import pytest
import torch


@pytest.fixture
def device():
    """The CPU in the ordinary tests. `python -m tests.gpu` asks for a card, and fails if there is none."""
    asked = os.environ.get("PROBEKIT_TEST_DEVICE") or "cpu"
    if asked.startswith("cuda") and not torch.cuda.is_available():
        pytest.fail(f"PyTorch {torch.__version__} finds no CUDA card.", pytrace=False)
    return asked
