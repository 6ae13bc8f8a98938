"""The conformance suite. Subclass the checks for your kind, name your component, and run pytest:

    class TestMine(EncoderChecks):
        component = "my-encoder"  # or a table of options, or an object

To build the component from a fixture, set `self.component` in an autouse one. Without pytest,
`EncoderChecks.run(component)` raises on the first fault.
"""

from probekit.testing.analysers import AnalyserChecks
from probekit.testing.encoders import EncoderChecks
from probekit.testing.formats import FormatChecks
from probekit.testing.numeric import ClustererChecks, MetricChecks, TransformChecks
from probekit.testing.others import CorpusChecks, ExperimentChecks, LexiconChecks

__all__ = [
    "AnalyserChecks",
    "ClustererChecks",
    "CorpusChecks",
    "EncoderChecks",
    "ExperimentChecks",
    "FormatChecks",
    "LexiconChecks",
    "MetricChecks",
    "TransformChecks",
]
