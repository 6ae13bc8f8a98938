"""Finding words in users' files. Nothing here knows an encoder, a sense or a report."""

from probekit.text.formats.passages import Passage, Reading
from probekit.text.formats.start import Start

__all__ = ["Passage", "Reading", "Start"]
