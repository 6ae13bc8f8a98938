"""The user's running text, in any format."""

from dataclasses import dataclass

import probekit
from probekit import Named
from probekit.protocols import Analyser
from probekit.text import Scanner


@dataclass
class RunningText(Scanner):
    def __post_init__(self) -> None:
        if isinstance(self.analyser, str):
            self.analyser = probekit.build("analyser", self.analyser)
        self.set_up(probekit.build_all("format"), _parser_for)


def _parser_for(language: str) -> Named[Analyser]:
    return probekit.build("analyser", f"spacy:{language}")
