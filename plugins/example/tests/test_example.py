from probekit_example import WindowEncoder

from probekit.testing import EncoderChecks


class TestWindowEncoder(EncoderChecks):
    component = WindowEncoder()
