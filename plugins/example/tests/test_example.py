import os

import pytest

import probekit
from probekit.testing import EncoderChecks
from probekit_example import MODEL, WindowEncoder


class TestWindowEncoder(EncoderChecks):
    @pytest.fixture(autouse=True)
    def with_its_model(self):
        try:
            probekit.build("encoder", f"hf:{MODEL}").component.prepare(download=True)
        except probekit.Unavailable as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
        self.component = WindowEncoder()
